name: setup-node stand-in
description: Leaves the machine's own Node on PATH, and says what was asked for.
inputs:
  node-version:
    description: Only printed.
  package-manager-cache:
    description: Ignored.
runs:
  using: composite
  steps:
    - shell: bash
      env:
        VERSION: ${{ inputs.node-version }}
      run: echo "Asked for Node $VERSION"
