name: cache stand-in
description: Keeps nothing, and says what was asked for.
inputs:
  key:
    description: Ignored.
  path:
    description: Only printed.
runs:
  using: composite
  steps:
    - shell: bash
      env:
        PATHS: ${{ inputs.path }}
      run: while read -r path; do echo "Asked to cache $path"; done <<< "$PATHS"
