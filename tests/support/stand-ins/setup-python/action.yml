name: setup-python stand-in
description: Leaves the machine's own Python on PATH, and says what was asked for.
inputs:
  python-version:
    description: Only printed.
runs:
  using: composite
  steps:
    - shell: bash
      env:
        VERSION: ${{ inputs.python-version }}
      run: echo "Asked for Python $VERSION"
