name: Thin Kernel verify-tag
description: Fail unless a tag is on the default branch, agrees with the version files, and comes from an approved release PR.

inputs:
  tag:
    description: By default, the one that this run is for.
    required: false
  token:
    description: Reads contents and pull requests.
    required: false
    default: ${{ github.token }}
  team-token:
    description: Reads the organisation's members, for a team among the Profile's `approvers`.
    required: false

outputs:
  outcome:
    description: "`pass`, `blocked` or `error`."
    value: ${{ steps.kernel.outputs.outcome }}
  version:
    description: The version, with no prefix.
    value: ${{ steps.kernel.outputs.version }}
  tag:
    description: The tag.
    value: ${{ steps.kernel.outputs.tag }}
  commit:
    description: The commit that it is on.
    value: ${{ steps.kernel.outputs.commit }}
  prerelease:
    description: "`true` for a version such as `2.0.0-rc.1`."
    value: ${{ steps.kernel.outputs.prerelease }}
  latest:
    description: "`true` unless it is a prerelease, or a higher version has been released."
    value: ${{ steps.kernel.outputs.latest }}
  floating-tags:
    description: "A JSON list of the tags, such as `v2` and `v2.1`, that may move to this release."
    value: ${{ steps.kernel.outputs.floating-tags }}
  package:
    description: "The package that the tag is for. It is empty in a repository with one version."
    value: ${{ steps.kernel.outputs.package }}
  folder:
    description: "That package's folder."
    value: ${{ steps.kernel.outputs.folder }}
  notes:
    description: The tagged commit's section of the changelog, as Markdown. Pass it to a script through `env`.
    value: ${{ steps.kernel.outputs.notes }}
  json-path:
    description: A file that holds the whole verdict, for `jq` or an upload.
    value: ${{ steps.kernel.outputs.json-path }}

runs:
  using: composite
  steps:
    - name: Verify the tag
      id: kernel
      shell: bash
      env:
        KERNEL_TAG: ${{ inputs.tag }}
        KERNEL_TOKEN: ${{ inputs.token }}
        KERNEL_TEAM_TOKEN: ${{ inputs.team-token }}
      run: exec "$GITHUB_ACTION_PATH/../../scripts/kernel" release verify-tag --step
