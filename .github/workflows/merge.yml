# Reusable. Judges again, and merges what the Profile and a writer have opted in.
name: Merge

on:
  workflow_call:
    inputs:
      pull-requests:
        description: Their numbers, as a JSON list.
        type: string
        required: true
      runs-on:
        description: The runner's label.
        type: string
        default: ubuntu-latest
      client-id:
        description: Of a GitHub App to merge as, so that the merge starts `push` workflows.
        type: string
        default: ""
    secrets:
      team-token:
        description: Reads the organisation's members, for a team among the Profile's `approvers`.
        required: false
      private-key:
        description: That App's key.
        required: false
    outputs:
      merged:
        description: "`true` when one of them has merged."
        value: ${{ jobs.squash.outputs.merged }}

permissions: {}

jobs:
  squash:
    strategy:
      fail-fast: false
      matrix:
        number: ${{ fromJSON(inputs.pull-requests) }}
    concurrency: kernel-merge-${{ matrix.number }}
    runs-on: ${{ inputs.runs-on }}
    timeout-minutes: 20
    permissions:
      actions: read
      checks: read
      contents: write
      issues: write
      pull-requests: write
      statuses: read
    outputs:
      merged: ${{ steps.merge.outputs.merged == 'true' && 'true' || '' }}
    steps:
      - id: app
        if: inputs.client-id != ''
        uses: actions/create-github-app-token@bcd2ba49218906704ab6c1aa796996da409d3eb1 # v3.2.0
        with:
          client-id: ${{ inputs.client-id }}
          private-key: ${{ secrets.private-key }}
          permission-actions: read
          permission-checks: read
          permission-contents: write
          permission-issues: write
          permission-pull-requests: write
          permission-statuses: read
      - id: merge
        uses: $/actions/merge
        with:
          pull-request: ${{ matrix.number }}
          auto: true
          token: ${{ steps.app.outputs.token || github.token }}
          team-token: ${{ secrets.team-token }}
        continue-on-error: true # a pull request that is not ready is no fault
      - name: Fail if it could not decide
        if: steps.merge.outputs.outcome == 'error' || steps.merge.outputs.outcome == ''
        run: exit 1
