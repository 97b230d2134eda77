# Reusable. Runs the TDD proof of a pull request, and uploads the evidence for the judge.
name: Evidence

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
        description: Whether to cache downloaded packages. A fork's pull request never does.
        type: boolean
        default: true

permissions: {}

jobs:
  evidence:
    runs-on: ${{ inputs.runs-on }}
    permissions:
      contents: read
    steps:
      - uses: actions/checkout@3d3c42e5aac5ba805825da76410c181273ba90b1 # v7.0.1
        with:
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
      - name: Prove red, then green
        id: tdd
        uses: $/actions/tdd
        continue-on-error: true # the judge decides
      - uses: actions/upload-artifact@043fb46d1a93c77aae656e7c1c64a875d1fc6a0a # v7.0.1
        with:
          name: kernel-evidence-${{ github.run_attempt }}
          path: ${{ steps.tdd.outputs.evidence-path }}
          if-no-files-found: error
