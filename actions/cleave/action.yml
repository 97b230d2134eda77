name: Thin Kernel cleave
description: Build one child of a plan and push its branch, or join the children's branches.

inputs:
  change:
    description: An OpenSpec change's name, or the path of a tasks.md or a JSON plan, in the checkout.
    required: true
  max-children:
    description: Groups are merged down to this many. By default 4.
    required: false
  child:
    description: The id of the child to build.
    required: false
  join:
    description: "`true` joins the children instead."
    required: false
  agent:
    description: "`claude`, `codex`, `opencode` or `pi`, which an earlier step has installed."
    required: false
  command:
    description: Or any shell command that reads a prompt on stdin.
    required: false
  review:
    description: "`true` reviews and fixes the child before it is pushed."
    required: false
  token:
    description: Pushes the branches. The agent does not get it.
    required: false
    default: ${{ github.token }}

outputs:
  outcome:
    description: "`pass`, `blocked`, `error` or `waiting`. To read any but `pass`, set `continue-on-error`."
    value: ${{ steps.kernel.outputs.outcome }}
  branch:
    description: After a join, the branch that holds the result.
    value: ${{ steps.kernel.outputs.branch }}
  json-path:
    description: A file that holds the whole verdict, for `jq` or an upload.
    value: ${{ steps.kernel.outputs.json-path }}

runs:
  using: composite
  steps:
    - name: Cleave the change
      id: kernel
      shell: bash
      env:
        KERNEL_CHANGE: ${{ inputs.change }}
        KERNEL_MAX_CHILDREN: ${{ inputs.max-children }}
        KERNEL_CLEAVE_CHILD: ${{ inputs.child }}
        KERNEL_JOIN: ${{ inputs.join }}
        KERNEL_HOST: ${{ inputs.agent }}
        KERNEL_COMMAND: ${{ inputs.command }}
        KERNEL_REVIEW: ${{ inputs.review }}
        KERNEL_TOKEN: ${{ inputs.token }}
      run: exec "$GITHUB_ACTION_PATH/../../scripts/kernel" cleave --step
