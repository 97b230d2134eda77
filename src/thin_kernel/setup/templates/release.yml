# Dispatch this to release. It opens the release PR; once a person has approved and merged that, it tags the commit and
# follows the release workflow. Any run may be repeated.
name: Kernel release

on: # zizmor: ignore[dangerous-triggers]
  workflow_dispatch:
    inputs:
      dry-run:
        description: Only show the proposal
        type: boolean
        default: false
      version:
        description: A version other than the proposed one, such as 2.0.0-rc.1
        type: string
      prerelease:
        description: A kind of prerelease, such as rc
        type: string
      branch:
        description: A maintenance branch to release, such as 2.x
        type: string
      classify:
        description: Types for unclassified commits, such as 1a2b3c4=fix *=chore
        type: string
  pull_request:
    types: [closed]
  workflow_run: # for a release that outlasts the run that followed it
    workflows: %workflows
    types: [completed]
  schedule: # the end of a run that the kernel dispatched wakes nothing
    - cron: "23 */6 * * *"

permissions: {}

jobs:
  release:
    if: >-
      github.event_name == 'workflow_dispatch' || github.event_name == 'schedule' ||
      (github.event.pull_request.merged && startsWith(github.event.pull_request.head.ref, 'release/') &&
      github.event.pull_request.head.repo.full_name == github.repository) ||
      (github.event_name == 'workflow_run' && !startsWith(github.event.workflow_run.event, 'pull_request') &&
      github.event.workflow_run.head_branch != github.event.repository.default_branch)
    permissions:
      actions: write
      checks: read
      contents: write
      issues: write
      pull-requests: write
      statuses: read
    uses: %release
    with:
      command: ${{ github.event_name == 'workflow_dispatch' && 'prepare' || 'finish' }}
      dry-run: ${{ format('{0}', inputs.dry-run) == 'true' }}
      version: ${{ inputs.version }}
      prerelease: ${{ inputs.prerelease }}
      branch: ${{ inputs.branch }}
      classify: ${{ inputs.classify }}
      tag: ${{ github.event.pull_request.head.ref || github.event.workflow_run.head_branch }}
