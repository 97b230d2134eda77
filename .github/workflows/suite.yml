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
        description: Use this Python, whatever the project says.
        type: string
        default: ""
      node-version:
        description: Use this Node, whatever the project says.
        type: string
        default: ""
      go-version:
        description: Use this Go, whatever the project says.
        type: string
        default: ""
      rust-version:
        description: Use this Rust toolchain, whatever the project says.
        type: string
        default: ""
      java-version:
        description: Use this Temurin JDK, whatever the project says.
        type: string
        default: ""
      cache:
        description: Whether to cache downloaded packages, which only a push to a branch does here.
        type: boolean
        default: true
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
      - name: Set up the project's toolchain
        uses: $/actions/toolchain
        with:
          python-version: ${{ inputs.python-version }}
          node-version: ${{ inputs.node-version }}
          go-version: ${{ inputs.go-version }}
          rust-version: ${{ inputs.rust-version }}
          java-version: ${{ inputs.java-version }}
          cache: ${{ inputs.cache }}
      - name: Run the whole suite
        id: suite
        uses: $/actions/suite
        continue-on-error: true # the next step decides
      - name: Fail, unless a Corrective Flow is to report it
        if: steps.suite.outcome != 'success' && (github.event_name == 'merge_group' || steps.suite.outputs.failure == '')
        run: exit 1
