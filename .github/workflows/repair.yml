# Reusable. Opens one Corrective Flow for a suite that fails on the default branch. It checks nothing out.
name: Repair

on:
  workflow_call:
    inputs:
      commit:
        description: The commit at which the suite fails.
        type: string
        required: true
      failure:
        description: What failed.
        type: string
        default: ""
      runs-on:
        description: The runner's label.
        type: string
        default: ubuntu-latest

permissions: {}

jobs:
  flow:
    concurrency: kernel-repair
    runs-on: ${{ inputs.runs-on }}
    timeout-minutes: 10
    permissions:
      issues: write
    steps:
      - uses: $/actions/repair
        with:
          commit: ${{ inputs.commit }}
          failure: ${{ inputs.failure }}
