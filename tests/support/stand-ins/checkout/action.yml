name: Checkout stand-in
description: What actions/checkout leaves by default, a detached and shallow checkout of the event's commit.
inputs:
  ref:
    description: A branch or a commit, in place of the event's.
  persist-credentials:
    description: With `true`, git keeps the token.
  fetch-depth:
    description: With 0, all of history and every tag.
runs:
  using: composite
  steps:
    - shell: bash
      env:
        TOKEN: ${{ github.token }}
        REF: ${{ inputs.ref }}
        DEPTH: ${{ inputs.fetch-depth }}
        PERSIST: ${{ inputs.persist-credentials }}
      run: |
        git init --quiet
        git remote add origin "$GITHUB_SERVER_URL/$GITHUB_REPOSITORY"
        header="Authorization: Basic $(printf 'x-access-token:%s' "$TOKEN" | base64 -w0)"
        git -c "http.extraHeader=$header" fetch --quiet --depth=1 --no-tags origin "${REF:-$GITHUB_SHA}"
        git checkout --quiet --detach FETCH_HEAD
        if [ "$DEPTH" = 0 ]; then git -c "http.extraHeader=$header" fetch --quiet --unshallow --tags origin; fi
        if [ "$PERSIST" = true ]; then git config http.extraHeader "$header"; fi
