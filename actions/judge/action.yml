name: Thin Kernel judge
description: Judge a pull request from git, its evidence and its approvals, and post its status and its comment.

inputs:
  pull-request:
    description: Its number. By default, the pull requests that the event is about.
    required: false
  find:
    description: "`true` only lists them, and posts nothing."
    required: false
  wait:
    description: "`true` waits up to an hour when GitHub's requests run out, and then judges."
    required: false
  token:
    description: Reads actions and contents, and writes statuses, issues and pull requests.
    required: false
    default: ${{ github.token }}
  team-token:
    description: Reads the organisation's members, for a team among the Profile's `approvers`.
    required: false

outputs:
  outcome:
    description: "`pass`, `blocked`, `error` or `waiting`. To read any but `pass`, set `continue-on-error`."
    value: ${{ steps.kernel.outputs.outcome }}
  pull-requests:
    description: The numbers as a JSON list, for a matrix.
    value: ${{ steps.kernel.outputs.pull-requests }}
  auto-merge:
    description: "`true` when the Profile turns `auto merge` on."
    value: ${{ steps.kernel.outputs.auto-merge }}
  json-path:
    description: A file that holds the whole verdict, for `jq` or an upload.
    value: ${{ steps.kernel.outputs.json-path }}

runs:
  using: composite
  steps:
    - name: Judge the pull request
      id: kernel
      shell: bash
      env:
        KERNEL_PULL_REQUEST: ${{ inputs.pull-request }}
        KERNEL_FIND: ${{ inputs.find }}
        KERNEL_WAIT: ${{ inputs.wait }}
        KERNEL_TOKEN: ${{ inputs.token }}
        KERNEL_TEAM_TOKEN: ${{ inputs.team-token }}
      run: exec "$GITHUB_ACTION_PATH/../../scripts/kernel" judge --step
