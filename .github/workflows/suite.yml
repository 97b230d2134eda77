# Reusable. Runs the whole suite on a merge queue's group, or on the default branch after an automatic merge.
name: Suite

on:
  workflow_call:
    inputs:
      runs-on:
        description: The runner's label.
        type: string
        default: ubuntu-latest
      python-version:
        description: By default, the project's own.
        type: string
        default: ""
      node-version:
        description: By default, the project's own.
        type: string
        default: ""
    outputs:
      commit:
        description: The commit that was tested.
        value: ${{ jobs.tests.outputs.commit }}
      failure:
        description: What failed on the default branch, or nothing. On a group, a failure fails the job.
        value: ${{ jobs.tests.outputs.failure }}

permissions: {}

jobs:
  tests:
    runs-on: ${{ inputs.runs-on }}
    permissions:
      contents: read
    outputs:
      commit: ${{ steps.suite.outputs.commit }}
      failure: ${{ steps.suite.outputs.failure }}
    steps:
      - uses: actions/checkout@3d3c42e5aac5ba805825da76410c181273ba90b1 # v7.0.1
        with:
          ref: ${{ github.event.merge_group.head_sha || github.event.repository.default_branch }}
          persist-credentials: false
      - name: Run the whole suite
        id: suite
        uses: $/actions/suite
        continue-on-error: true # the next step decides
      - name: Fail, unless a Corrective Flow is to report it
        if: steps.suite.outcome != 'success' && (github.event_name == 'merge_group' || steps.suite.outputs.failure == '')
        run: exit 1
