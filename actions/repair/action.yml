name: Thin Kernel repair
description: Open one Corrective Flow for a suite that fails on the default branch.

inputs:
  commit:
    description: The commit at which the suite fails.
    required: true
  failure:
    description: What failed.
    required: false
  token:
    description: Writes issues.
    required: false
    default: ${{ github.token }}

outputs:
  outcome:
    description: "`pass` or `error`."
    value: ${{ steps.kernel.outputs.outcome }}
  url:
    description: The Flow's issue, whether it is new or was there already.
    value: ${{ steps.kernel.outputs.url }}
  json-path:
    description: A file that holds the whole verdict, for `jq` or an upload.
    value: ${{ steps.kernel.outputs.json-path }}

runs:
  using: composite
  steps:
    - name: Open a Corrective Flow
      id: kernel
      shell: bash
      env:
        KERNEL_COMMIT: ${{ inputs.commit }}
        KERNEL_FAILURE: ${{ inputs.failure }}
        KERNEL_TOKEN: ${{ inputs.token }}
      run: exec "$GITHUB_ACTION_PATH/../../scripts/kernel" flow repair --step
