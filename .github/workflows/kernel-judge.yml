# Posts Thin Kernel's required status, and merges what is opted in. GitHub runs the default branch's copy of this
# file. It runs no code that has not merged.
name: Kernel judge

on: # zizmor: ignore[dangerous-triggers]
  workflow_run:
    workflows: ["Kernel suite", "Kernel evidence", "CI"]
    types: [completed]
  push:
    branches: ["main"]
  issue_comment:
    types: [created, edited, deleted]
  workflow_dispatch:
    inputs:
      pull-request:
        description: The number of the pull request to judge
        required: true

permissions: {}

jobs:
  judge:
    if: >-
      github.event_name == 'workflow_dispatch' || github.event_name == 'push' ||
      startsWith(github.event.workflow_run.event, 'pull_request') ||
      (github.event.workflow_run.event == 'push' &&
      github.event.workflow_run.head_branch != github.event.repository.default_branch) ||
      (github.event.issue.pull_request &&
      (startsWith(github.event.comment.body, '/kernel') || startsWith(github.event.changes.body.from, '/kernel')))
    permissions:
      actions: read
      contents: read
      issues: write
      pull-requests: write
      statuses: write
    uses: $/.github/workflows/judge.yml
    with:
      pull-request: ${{ inputs.pull-request }}

  merge:
    needs: judge
    if: needs.judge.outputs.auto-merge == 'true'
    permissions:
      actions: read
      checks: read
      contents: write
      issues: write
      pull-requests: write
      statuses: read
    uses: $/.github/workflows/merge.yml
    with:
      pull-requests: ${{ needs.judge.outputs.pull-requests }}

  queue:
    if: github.event.workflow_run.event == 'merge_group' && github.event.workflow_run.name == 'Kernel suite'
    permissions:
      actions: read
      contents: read
      issues: read
      pull-requests: read
      statuses: write
    uses: $/.github/workflows/queue.yml

  after-merge:
    needs: merge
    if: ${{ !cancelled() && needs.merge.outputs.merged == 'true' }}
    concurrency: kernel-after-merge
    permissions:
      contents: read
      issues: write # for its job `repair` alone
    uses: $/.github/workflows/kernel-suite.yml
