# Runs the whole suite for Thin Kernel, read-only and with no secrets: on a merge queue's group, and on the default
# branch after an automatic merge. Its job needs whatever the proof's job needs.
name: %name

on:
  merge_group:
  workflow_call:

permissions: {}

jobs:
  suite:
    permissions:
      contents: read
%job

  repair:
    needs: suite
    if: >-
      !cancelled() && github.event_name != 'merge_group' &&
      (needs.suite.outputs.failure != '' || needs.suite.result == 'failure')
    permissions:
      issues: write
    uses: %repair
    with:
      commit: ${{ needs.suite.outputs.commit || github.sha }}
      failure: ${{ needs.suite.outputs.failure }}%repair_settings
