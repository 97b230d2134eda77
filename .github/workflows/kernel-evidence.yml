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
    runs-on: ubuntu-latest
    timeout-minutes: 90
    steps:
      - uses: actions/checkout@3d3c42e5aac5ba805825da76410c181273ba90b1 # v7.0.1
        with:
          persist-credentials: false
      - name: Allow the network namespace that act runs in
        run: sudo sysctl --write kernel.apparmor_restrict_unprivileged_userns=0
      - name: Prove red, then green
        id: tdd
        uses: $/actions/tdd
        continue-on-error: true # the judge decides
      - uses: actions/upload-artifact@043fb46d1a93c77aae656e7c1c64a875d1fc6a0a # v7.0.1
        with:
          name: kernel-evidence-${{ github.run_attempt }}
          path: ${{ steps.tdd.outputs.evidence-path }}
          if-no-files-found: error

  wake:
    if: >-
      !(github.event_name == 'pull_request' && (contains(fromJSON('["opened", "synchronize", "reopened"]'), github.event.action) || github.event.changes.base))
    runs-on: ubuntu-latest
    steps:
      - run: echo "The end of this run wakes the judge."
