name: Thin Kernel
description: Judge a change by its branch name, its risk, and whether its tests were red and then green.
branding:
  icon: check-circle
  color: green

inputs:
  base:
    description: The branch, tag or commit that the change is for. By default, the pull request's base branch.
    required: false
  head:
    description: The commit to judge. By default, the pull request's head.
    required: false
  branch:
    description: The branch name to check. By default, the pull request's.
    required: false
  token:
    description: Fetches the commits. Read access is enough, and the tests never get it.
    required: false
    default: ${{ github.token }}

outputs:
  outcome:
    description: "`pass`, `blocked`, `error` or `waiting`. To read any but `pass`, set `continue-on-error`."
    value: ${{ steps.kernel.outputs.outcome }}
  risk:
    description: "`low` or `high`; empty when risk was not rated."
    value: ${{ steps.kernel.outputs.risk }}
  tdd:
    description: The result of the TDD proof, such as `proven`; empty when there was none.
    value: ${{ steps.kernel.outputs.tdd }}
  json-path:
    description: A file that holds the whole verdict, for `jq` or an upload.
    value: ${{ steps.kernel.outputs.json-path }}
  evidence-path:
    description: A file that holds the evidence. Upload it as `kernel-evidence-<run attempt>` for the judge.
    value: ${{ steps.kernel.outputs.evidence-path }}

runs:
  using: composite
  steps:
    - name: Judge the change
      id: kernel
      shell: bash
      env:
        KERNEL_BASE: ${{ inputs.base }}
        KERNEL_HEAD: ${{ inputs.head }}
        KERNEL_BRANCH: ${{ inputs.branch }}
        KERNEL_TOKEN: ${{ inputs.token }}
      run: exec "$GITHUB_ACTION_PATH/scripts/kernel" check --pull-request
