# Reusable. Judges each member of a merge queue's group again, and posts the required status on the group.
name: Queue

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

permissions: {}

jobs:
  group:
    concurrency: kernel-queue-${{ github.event.workflow_run.head_sha }}
    runs-on: ${{ inputs.runs-on }}
    timeout-minutes: 80 # it may wait up to an hour for more requests
    permissions:
      actions: read
      contents: read
      issues: read
      pull-requests: read
      statuses: write
    steps:
      - id: judge
        uses: $/actions/judge
        with:
          wait: true
          team-token: ${{ secrets.team-token }}
        continue-on-error: true # the status carries the verdict
      - name: Fail if it could not judge
        if: steps.judge.outputs.outcome == 'error' || steps.judge.outputs.outcome == ''
        run: exit 1
