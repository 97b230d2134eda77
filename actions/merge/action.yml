name: Thin Kernel merge
description: Judge a pull request again, and merge that commit if every required check is green.

inputs:
  pull-request:
    description: Its number.
    required: true
  auto:
    description: "`true` merges only what the Profile and a writer have opted in."
    required: false
  token:
    description: Writes contents and pull requests. A merge with `github.token` starts no `push` workflow.
    required: false
    default: ${{ github.token }}
  team-token:
    description: Reads the organisation's members, for a team among the Profile's `approvers`.
    required: false

outputs:
  outcome:
    description: "`pass`, `blocked`, `error` or `waiting`. To read any but `pass`, set `continue-on-error`."
    value: ${{ steps.kernel.outputs.outcome }}
  merged:
    description: "`true` when it has merged."
    value: ${{ steps.kernel.outputs.merged }}
  queued:
    description: "`true` when it is in the merge queue."
    value: ${{ steps.kernel.outputs.queued }}
  commit:
    description: The commit that the merge made.
    value: ${{ steps.kernel.outputs.commit }}
  json-path:
    description: A file that holds the whole verdict, for `jq` or an upload.
    value: ${{ steps.kernel.outputs.json-path }}

runs:
  using: composite
  steps:
    - name: Merge the pull request
      id: kernel
      shell: bash
      env:
        KERNEL_PULL_REQUEST: ${{ inputs.pull-request }}
        KERNEL_AUTO: ${{ inputs.auto }}
        KERNEL_TOKEN: ${{ inputs.token }}
        KERNEL_TEAM_TOKEN: ${{ inputs.team-token }}
      run: exec "$GITHUB_ACTION_PATH/../../scripts/kernel" merge --step
