# Runs a pull request's tests for Thin Kernel: read-only, and with no secrets. The judge decides.
name: Kernel evidence
run-name: >-
  ${{ (%proves) && 'Prove the change' || 'Wake the judge' }}

on:
  pull_request:
    types: [opened, synchronize, reopened, edited, ready_for_review, labeled, unlabeled]
  pull_request_review:
    types: [submitted, dismissed]

permissions: {}

jobs:
  proof:
    if: >-
      %proves
    concurrency:
      group: kernel-evidence-${{ github.event.pull_request.number }}
      cancel-in-progress: true
    permissions:
      contents: read
%proof
  %wake:
    if: >-
      !(%proves)
    runs-on: ubuntu-latest
    steps:
      - run: echo "The end of this run wakes the judge."
