# Reusable. Posts a pull request's required status and its comment. It checks nothing out.
name: Judge

on:
  workflow_call:
    inputs:
      pull-request:
        description: Its number. By default, the pull requests that the event is about.
        type: string
        default: ""
      runs-on:
        description: The runner's label.
        type: string
        default: ubuntu-latest
    secrets:
      team-token:
        description: Reads the organisation's members, for a team among the Profile's `approvers`.
        required: false
    outputs:
      pull-requests:
        description: The numbers that were judged, as a JSON list.
        value: ${{ jobs.find.outputs.pull-requests }}
      auto-merge:
        description: "`true` when one of them passed, under a Profile that turns `auto merge` on."
        value: ${{ jobs.verdict.outputs.auto-merge }}

permissions: {}

jobs:
  # A concurrency group needs the number, which the run of a fork's pull request does not give.
  find:
    runs-on: ${{ inputs.runs-on }}
    timeout-minutes: 70 # it may wait up to an hour for more requests
    permissions:
      pull-requests: read
      statuses: write # to void an old success if it fails
    outputs:
      pull-requests: ${{ steps.find.outputs.pull-requests }}
    steps:
      - id: find
        uses: $/actions/judge
        with:
          pull-request: ${{ inputs.pull-request }}
          find: true
          wait: true

  verdict:
    needs: find
    if: needs.find.outputs.pull-requests != '[]'
    strategy:
      fail-fast: false
      matrix:
        number: ${{ fromJSON(needs.find.outputs.pull-requests) }}
    concurrency: kernel-judge-${{ matrix.number }}
    runs-on: ${{ inputs.runs-on }}
    timeout-minutes: 80
    permissions:
      actions: read
      contents: read
      issues: write
      pull-requests: write
      statuses: write
    outputs:
      auto-merge: ${{ steps.judge.outputs.outcome == 'pass' && steps.judge.outputs.auto-merge == 'true' && 'true' || '' }}
    steps:
      - id: judge
        uses: $/actions/judge
        with:
          pull-request: ${{ matrix.number }}
          wait: true
          team-token: ${{ secrets.team-token }}
        continue-on-error: true # the status carries the verdict
      - name: Fail if it could not judge
        if: steps.judge.outputs.outcome == 'error' || steps.judge.outputs.outcome == ''
        run: exit 1
