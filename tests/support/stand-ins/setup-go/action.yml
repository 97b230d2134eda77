name: setup-go stand-in
description: Leaves the machine's own Go on PATH, and says what was asked for.
inputs:
  go-version:
    description: Only printed.
  cache:
    description: Ignored.
runs:
  using: composite
  steps:
    - shell: bash
      env:
        VERSION: ${{ inputs.go-version }}
      run: echo "Asked for Go $VERSION"
