# Runs the whole suite for Thin Kernel, read-only and with no secrets: on a merge queue's group, and on the default
# branch after an automatic merge. Its job needs whatever the proof's job needs.
name: %name

on:
  merge_group:
  workflow_call:
    outputs:
      commit:
        value: ${{ jobs.suite.outputs.commit }}
      failure:
        value: ${{ jobs.suite.outputs.failure }}

permissions: {}

jobs:
  suite:
    permissions:
      contents: read
%job
