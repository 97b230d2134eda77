# Reusable. Takes a release one step on: to its pull request, or from that one's merge to its end. It checks nothing out.
name: Release

on:
  workflow_call:
    inputs:
      command:
        description: "`prepare`, which also resumes an unfinished release, or `finish`."
        type: string
        default: prepare
      version:
        description: A version other than the proposed one.
        type: string
        default: ""
      prerelease:
        description: A kind of prerelease, such as `rc`, whose next number is then proposed.
        type: string
        default: ""
      branch:
        description: A maintenance branch to release. By default, the branch that the workflow runs on.
        type: string
        default: ""
      classify:
        description: "`SHA=TYPE` for each unclassified commit."
        type: string
        default: ""
      dry-run:
        description: Shows the proposal and writes nothing.
        type: boolean
        default: false
      tag:
        description: For `finish`, the tag or its release branch.
        type: string
        default: ""
      runs-on:
        description: The runner's label.
        type: string
        default: ubuntu-latest
      client-id:
        description: Of a GitHub App to act as, so that the release PR's CI needs no click.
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
      step:
        description: "`planned`, `pull-request`, `merged`, `tagged`, `failed` or `released`."
        value: ${{ jobs.step.outputs.step }}
      version:
        description: The version, with no prefix.
        value: ${{ jobs.step.outputs.version }}
      tag:
        description: Its tag.
        value: ${{ jobs.step.outputs.tag }}

permissions: {}

jobs:
  step:
    # A group keeps one waiting run, so a dry run must not take a release's place in it.
    concurrency: kernel-release${{ inputs.dry-run && '-dry-run' || '' }}
    runs-on: ${{ inputs.runs-on }}
    timeout-minutes: 70
    permissions:
      actions: write
      checks: read
      contents: write
      issues: write
      pull-requests: write
      statuses: read
    outputs:
      step: ${{ steps.release.outputs.step }}
      version: ${{ steps.release.outputs.version }}
      tag: ${{ steps.release.outputs.tag }}
    steps:
      - id: app
        if: inputs.client-id != ''
        uses: actions/create-github-app-token@bcd2ba49218906704ab6c1aa796996da409d3eb1 # v3.2.0
        with:
          client-id: ${{ inputs.client-id }}
          private-key: ${{ secrets.private-key }}
          permission-actions: write
          permission-checks: read
          permission-contents: write
          permission-issues: write
          permission-pull-requests: write
          permission-statuses: read
      - id: release
        uses: $/actions/release
        with:
          command: ${{ inputs.command }}
          version: ${{ inputs.version }}
          prerelease: ${{ inputs.prerelease }}
          branch: ${{ inputs.branch }}
          all: ${{ github.event_name == 'schedule' }}
          classify: ${{ inputs.classify }}
          dry-run: ${{ inputs.dry-run }}
          tag: ${{ inputs.tag }}
          wait: 3300 # an App's token lasts an hour
          token: ${{ steps.app.outputs.token || github.token }}
          team-token: ${{ secrets.team-token }}
        continue-on-error: true # waiting for a person is no fault
      - name: Fail unless it passed or waits
        if: steps.release.outputs.outcome != 'pass' && steps.release.outputs.outcome != 'waiting'
        run: exit 1
