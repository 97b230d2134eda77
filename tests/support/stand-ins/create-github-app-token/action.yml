name: create-github-app-token stand-in
description: Gives back the private key as the token, so a test passes in a token of the fake GitHub as the key.
inputs:
  private-key:
    description: Becomes the token.
outputs:
  token:
    description: The key.
    value: ${{ inputs.private-key }}
runs:
  using: composite
  steps:
    - shell: bash
      run: "true"
