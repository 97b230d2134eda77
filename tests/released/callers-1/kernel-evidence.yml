# Runs a pull request's tests for Thin Kernel: read-only, and with no secrets. The judge decides.
name: Kernel evidence
run-name: >-
  ${{ (github.event_name == 'pull_request' && (contains(fromJSON('["opened", "synchronize", "reopened"]'), github.event.action) || github.event.changes.base)) && 'Prove the change' || 'Wake the judge' }}

on:
  pull_request:
    types: [opened, synchronize, reopened, edited, ready_for_review, labeled, unlabeled]
  pull_request_review:
    types: [submitted, dismissed]

permissions: {}

jobs:
  proof:
    if: >-
      github.event_name == 'pull_request' && (contains(fromJSON('["opened", "synchronize", "reopened"]'), github.event.action) || github.event.changes.base)
    concurrency:
      group: kernel-evidence-${{ github.event.pull_request.number }}
      cancel-in-progress: true
    permissions:
      contents: read
    uses: OWNER/thin-kernel/.github/workflows/evidence.yml@v1

  wake:
    if: >-
      !(github.event_name == 'pull_request' && (contains(fromJSON('["opened", "synchronize", "reopened"]'), github.event.action) || github.event.changes.base))
    runs-on: ubuntu-latest
    steps:
      - run: echo "The end of this run wakes the judge."
