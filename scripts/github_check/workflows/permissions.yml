# Two jobs of one run make the same request, with different rights.
on: push
permissions: {}
env:
  TOKEN: ${{ github.token }}
  POST: >-
    curl -sS -o reply -w '%{http_code}' -H "Authorization: Bearer $TOKEN" -H 'X-GitHub-Api-Version: 2022-11-28'
    -d '{"state": "success", "description": "A probe"}' "$GITHUB_API_URL/repos/$GITHUB_REPOSITORY/statuses/$GITHUB_SHA"
jobs:
  writer:
    runs-on: ubuntu-latest
    permissions: { statuses: write }
    steps:
      - run: status=$(bash -c "$POST") && echo "$status $(cat reply)" && test "$status" = 201
  reader:
    runs-on: ubuntu-latest
    permissions: { statuses: read }
    steps:
      - run: status=$(bash -c "$POST") && echo "$status $(cat reply)" && test "$status" = 403
