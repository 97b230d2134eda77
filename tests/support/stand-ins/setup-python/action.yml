name: setup-python stand-in
description: Leaves the machine's own Python on PATH, and says what was asked for. Like a runner, it has no 3.9.7.
inputs:
  python-version:
    description: Only printed.
  allow-prereleases:
    description: Ignored.
runs:
  using: composite
  steps:
    - shell: bash
      env:
        VERSION: ${{ inputs.python-version }}
      run: echo "Asked for Python $VERSION" && [[ $VERSION != 3.9.7 ]]
