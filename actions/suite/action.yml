name: Thin Kernel suite
description: Run the whole suite on a merge queue's group or, for any other event, on the default branch as it is now.

inputs:
  token:
    description: Fetches the commit. Read access is enough, and the tests never get it.
    required: false
    default: ${{ github.token }}

outputs:
  outcome:
    description: "`pass`, `blocked` or `error`. To read any but `pass`, set `continue-on-error`."
    value: ${{ steps.kernel.outputs.outcome }}
  commit:
    description: The commit that was tested.
    value: ${{ steps.kernel.outputs.commit }}
  failure:
    description: What failed, on one line. It is empty when the outcome is `pass`.
    value: ${{ steps.kernel.outputs.failure }}
  json-path:
    description: A file that holds the whole verdict, for `jq` or an upload.
    value: ${{ steps.kernel.outputs.json-path }}

runs:
  using: composite
  steps:
    - name: Run the whole suite
      id: kernel
      shell: bash
      env:
        KERNEL_TOKEN: ${{ inputs.token }}
      run: exec "$GITHUB_ACTION_PATH/../../scripts/kernel" suite --step
