name: upload-artifact stand-in
description: Zips one file into the folder UPLOADS, from which the fake GitHub takes it. A missing file is an error.
inputs:
  name:
    description: The artifact's.
  path:
    description: One file.
  if-no-files-found:
    description: Taken to be `error`.
runs:
  using: composite
  steps:
    - shell: bash
      env:
        NAME: ${{ inputs.name }}
        FILE: ${{ inputs.path }}
      run: test -f "$FILE" && python3 -m zipfile --create "$UPLOADS/$NAME" "$FILE"
