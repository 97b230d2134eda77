name: Thin Kernel release
description: Open or refresh the release PR; or verify its merge, tag it and follow the project's release workflow.

inputs:
  command:
    description: "`prepare`, which also resumes an unfinished release, or `finish`."
    required: false
    default: prepare
  version:
    description: For `prepare`, a version other than the proposed one, such as `2.0.0-rc.1`.
    required: false
  prerelease:
    description: For `prepare`, a kind of prerelease, such as `rc`, whose next number is then proposed.
    required: false
  branch:
    description: For `prepare`, a maintenance branch to release. By default, the branch that the workflow runs on.
    required: false
  classify:
    description: For `prepare`, `SHA=TYPE` for each unclassified commit, between spaces or commas. SHA may be `*`.
    required: false
  dry-run:
    description: For `prepare`, `true` shows the proposal and writes nothing.
    required: false
  tag:
    description: For `finish`, the tag or its release branch. By default, the latest release PR that merged.
    required: false
  all:
    description: For `finish`, `true` takes up whatever is unfinished, on any branch.
    required: false
  wait:
    description: Seconds to follow CI and the release workflow. By default, an hour.
    required: false
  token:
    description: Writes actions, contents, issues and pull requests, and reads checks and statuses.
    required: false
    default: ${{ github.token }}
  team-token:
    description: Reads the organisation's members, for a team among the Profile's `approvers`.
    required: false

outputs:
  outcome:
    description: "`pass`, `blocked`, `error` or `waiting`. To read any but `pass`, set `continue-on-error`."
    value: ${{ steps.kernel.outputs.outcome }}
  step:
    description: "`planned`, `pull-request`, `merged`, `tagged`, `failed` or `released`."
    value: ${{ steps.kernel.outputs.step }}
  version:
    description: The version, with no prefix.
    value: ${{ steps.kernel.outputs.version }}
  tag:
    description: Its tag.
    value: ${{ steps.kernel.outputs.tag }}
  url:
    description: The release PR.
    value: ${{ steps.kernel.outputs.url }}
  json-path:
    description: A file that holds the whole verdict, for `jq` or an upload.
    value: ${{ steps.kernel.outputs.json-path }}

runs:
  using: composite
  steps:
    - name: Take the release's next step
      id: kernel
      shell: bash
      env:
        KERNEL_COMMAND: ${{ inputs.command }}
        KERNEL_VERSION: ${{ inputs.version }}
        KERNEL_PRERELEASE: ${{ inputs.prerelease }}
        KERNEL_BRANCH: ${{ inputs.branch }}
        KERNEL_ALL: ${{ inputs.all }}
        KERNEL_CLASSIFY: ${{ inputs.classify }}
        KERNEL_DRY_RUN: ${{ inputs.dry-run }}
        KERNEL_TAG: ${{ inputs.tag }}
        KERNEL_WAIT: ${{ inputs.wait }}
        KERNEL_TOKEN: ${{ inputs.token }}
        KERNEL_TEAM_TOKEN: ${{ inputs.team-token }}
        KERNEL_WORKFLOW_TOKEN: ${{ inputs.token == github.token }}
      run: exec "$GITHUB_ACTION_PATH/../../scripts/kernel" release "$KERNEL_COMMAND" --step
