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
        description: For a project that has Python files.
        type: string
        default: 3.x
      node-version:
        description: For a project that has a package.json.
        type: string
        default: lts/*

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
      - if: hashFiles('**/*.py') != ''
        uses: actions/setup-python@5fda3b95a4ea91299a34e894583c3862153e4b97 # v7.0.0
        with:
          python-version: ${{ inputs.python-version }}
      - name: Provide uv
        if: hashFiles('**/uv.lock') != ''
        run: python -m pip install uv
      - name: Provide Poetry
        if: hashFiles('**/poetry.lock') != ''
        run: python -m pip install poetry
      - if: hashFiles('**/package.json') != ''
        uses: actions/setup-node@820762786026740c76f36085b0efc47a31fe5020 # v7.0.0
        with:
          node-version: ${{ inputs.node-version }}
          package-manager-cache: false
      - name: Provide pnpm and Yarn
        if: hashFiles('**/pnpm-lock.yaml', '**/pnpm-workspace.yaml', '**/yarn.lock') != ''
        run: npm install --global --force corepack@0.34.0 && corepack enable # zizmor: ignore[adhoc-packages]
      - name: Prove red, then green
        id: tdd
        uses: $/actions/tdd
        continue-on-error: true # the judge decides
      - uses: actions/upload-artifact@043fb46d1a93c77aae656e7c1c64a875d1fc6a0a # v7.0.1
        with:
          name: kernel-evidence-${{ github.run_attempt }}
          path: ${{ steps.tdd.outputs.evidence-path }}
          if-no-files-found: error
