name: setup-java stand-in
description: Leaves the machine's own Java on PATH, and says what was asked for.
inputs:
  java-version:
    description: Only printed.
  distribution:
    description: Ignored.
  overwrite-settings:
    description: Ignored.
runs:
  using: composite
  steps:
    - shell: bash
      env:
        VERSION: ${{ inputs.java-version }}
      run: echo "Asked for Java $VERSION"
