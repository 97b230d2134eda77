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
    steps:
      - id: verify
        uses: $/actions/verify-tag
        with:
          team-token: ${{ secrets.team-token }}
