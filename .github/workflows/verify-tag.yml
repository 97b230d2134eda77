# Reusable. The first job of a project's release workflow: it fails unless the run's tag is an approved release.
name: Verify tag

on:
  workflow_call:
    inputs:
      runs-on:
        description: The runner's label.
        type: string
        default: ubuntu-latest
    secrets:
      team-token:
        description: Reads the organisation's members, for a team among the Profile's `approvers`.
        required: false
    outputs:
      version:
        description: The version, with no prefix.
        value: ${{ jobs.verify.outputs.version }}
      tag:
        description: The tag.
        value: ${{ jobs.verify.outputs.tag }}
      prerelease:
        description: "`true` for a version such as `2.0.0-rc.1`."
        value: ${{ jobs.verify.outputs.prerelease }}
      latest:
        description: "`true` unless it is a prerelease, or a higher version has been released."
        value: ${{ jobs.verify.outputs.latest }}
      floating-tags:
        description: "A JSON list of the tags, such as `v2` and `v2.1`, that may move to this release."
        value: ${{ jobs.verify.outputs.floating-tags }}
      package:
        description: "The package that the tag is for. It is empty in a repository with one version."
        value: ${{ jobs.verify.outputs.package }}
      folder:
        description: "That package's folder."
        value: ${{ jobs.verify.outputs.folder }}
      notes:
        description: The tagged commit's section of the changelog, as Markdown. Pass it to a script through `env`.
        value: ${{ jobs.verify.outputs.notes }}

permissions: {}

jobs:
  verify:
    runs-on: ${{ inputs.runs-on }}
    timeout-minutes: 10
    permissions:
      contents: read
      pull-requests: read
    outputs:
      version: ${{ steps.verify.outputs.version }}
      tag: ${{ steps.verify.outputs.tag }}
      prerelease: ${{ steps.verify.outputs.prerelease }}
      latest: ${{ steps.verify.outputs.latest }}
      floating-tags: ${{ steps.verify.outputs.floating-tags }}
      package: ${{ steps.verify.outputs.package }}
      folder: ${{ steps.verify.outputs.folder }}
      notes: ${{ steps.verify.outputs.notes }}
    steps:
      - id: verify
        uses: $/actions/verify-tag
        with:
          team-token: ${{ secrets.team-token }}
