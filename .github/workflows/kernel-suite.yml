# Runs the whole suite for Thin Kernel, read-only and with no secrets: on a merge queue's group, and on the default
# branch after an automatic merge. Its job needs whatever the proof's job needs.
name: Kernel suite

on:
  merge_group:
  workflow_call:

permissions: {}

jobs:
  suite:
    permissions:
      contents: read
    runs-on: ubuntu-latest
    timeout-minutes: 90
    steps:
    - uses: actions/checkout@3d3c42e5aac5ba805825da76410c181273ba90b1 # v7.0.1
      with:
        persist-credentials: false
        ref: ${{ github.event.merge_group.head_sha || github.event.repository.default_branch }}
    - name: Allow the network namespace that act runs in
      run: sudo sysctl --write kernel.apparmor_restrict_unprivileged_userns=0
    - name: Run the whole suite
      id: suite
      uses: $/actions/suite
      continue-on-error: true # the next step decides
    - name: Fail, unless a Corrective Flow is to report it
      if: steps.suite.outcome != 'success' && (github.event_name == 'merge_group' || steps.suite.outputs.failure == '')
      run: exit 1
    outputs:
      commit: ${{ steps.suite.outputs.commit }}
      failure: ${{ steps.suite.outputs.failure }}

  repair:
    needs: suite
    if: >-
      !cancelled() && github.event_name != 'merge_group' &&
      (needs.suite.outputs.failure != '' || needs.suite.result == 'failure')
    permissions:
      issues: write
    uses: $/.github/workflows/repair.yml
    with:
      commit: ${{ needs.suite.outputs.commit || github.sha }}
      failure: ${{ needs.suite.outputs.failure }}
