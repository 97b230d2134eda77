name: Thin Kernel plan
description: Split a change into children, as a matrix.

inputs:
  change:
    description: An OpenSpec change's name, or the path of a tasks.md or a JSON plan, in the checkout.
    required: true
  max-children:
    description: Groups are merged down to this many. By default 4.
    required: false

outputs:
  outcome:
    description: "`pass`, `blocked`, `error` or `waiting`. To read any but `pass`, set `continue-on-error`."
    value: ${{ steps.kernel.outputs.outcome }}
  matrix:
    description: For `strategy.matrix`, with `child` and `wave`. It suits children that do not depend on each other.
    value: ${{ steps.kernel.outputs.matrix }}
  waves:
    description: The children's ids, as a JSON list of lists. Give each list a job that needs the one before.
    value: ${{ steps.kernel.outputs.waves }}
  json-path:
    description: A file that holds the whole verdict, for `jq` or an upload.
    value: ${{ steps.kernel.outputs.json-path }}

runs:
  using: composite
  steps:
    - name: Plan the change
      id: kernel
      shell: bash
      env:
        KERNEL_CHANGE: ${{ inputs.change }}
        KERNEL_MAX_CHILDREN: ${{ inputs.max-children }}
      run: exec "$GITHUB_ACTION_PATH/../../scripts/kernel" plan --step
