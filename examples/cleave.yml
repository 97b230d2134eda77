# Builds each child of a change on its own runner, and joins them. Three children need at most three waves.
# Pin the kernel to a commit. Before each cleave step, install your tools and your agent, and give it its key.
name: Cleave

on:
  workflow_dispatch:
    inputs:
      change:
        description: An OpenSpec change, or the path of a tasks.md or a JSON plan
        required: true

permissions: {}

jobs:
  plan:
    runs-on: ubuntu-latest
    permissions:
      contents: read
    outputs:
      waves: ${{ steps.plan.outputs.waves }}
    steps:
      - uses: actions/checkout@3d3c42e5aac5ba805825da76410c181273ba90b1 # v7.0.1
        with:
          persist-credentials: false
      - id: plan
        uses: OWNER/thin-kernel/actions/plan@v1
        with:
          change: ${{ inputs.change }}
          max-children: 3

  wave-1:
    needs: [plan]
    if: ${{ !cancelled() && !failure() && fromJSON(needs.plan.outputs.waves)[0] }}
    strategy:
      fail-fast: false
      matrix:
        child: ${{ fromJSON(needs.plan.outputs.waves)[0] || fromJSON('[""]') }}
    runs-on: ubuntu-latest
    permissions:
      contents: write
    steps:
      - uses: actions/checkout@3d3c42e5aac5ba805825da76410c181273ba90b1 # v7.0.1
        with:
          persist-credentials: false
          fetch-depth: 0
      - uses: OWNER/thin-kernel/actions/cleave@v1
        with:
          change: ${{ inputs.change }}
          max-children: 3
          child: ${{ matrix.child }}
          command: scripts/agent

  wave-2:
    needs: [plan, wave-1]
    if: ${{ !cancelled() && !failure() && fromJSON(needs.plan.outputs.waves)[1] }}
    strategy:
      fail-fast: false
      matrix:
        child: ${{ fromJSON(needs.plan.outputs.waves)[1] || fromJSON('[""]') }}
    runs-on: ubuntu-latest
    permissions:
      contents: write
    steps:
      - uses: actions/checkout@3d3c42e5aac5ba805825da76410c181273ba90b1 # v7.0.1
        with:
          persist-credentials: false
          fetch-depth: 0
      - uses: OWNER/thin-kernel/actions/cleave@v1
        with:
          change: ${{ inputs.change }}
          max-children: 3
          child: ${{ matrix.child }}
          command: scripts/agent

  wave-3:
    needs: [plan, wave-1, wave-2]
    if: ${{ !cancelled() && !failure() && fromJSON(needs.plan.outputs.waves)[2] }}
    strategy:
      fail-fast: false
      matrix:
        child: ${{ fromJSON(needs.plan.outputs.waves)[2] || fromJSON('[""]') }}
    runs-on: ubuntu-latest
    permissions:
      contents: write
    steps:
      - uses: actions/checkout@3d3c42e5aac5ba805825da76410c181273ba90b1 # v7.0.1
        with:
          persist-credentials: false
          fetch-depth: 0
      - uses: OWNER/thin-kernel/actions/cleave@v1
        with:
          change: ${{ inputs.change }}
          max-children: 3
          child: ${{ matrix.child }}
          command: scripts/agent

  join:
    needs: [plan, wave-1, wave-2, wave-3]
    if: ${{ !cancelled() && !failure() }}
    runs-on: ubuntu-latest
    permissions:
      contents: write
    steps:
      - uses: actions/checkout@3d3c42e5aac5ba805825da76410c181273ba90b1 # v7.0.1
        with:
          persist-credentials: false
          fetch-depth: 0
      - uses: OWNER/thin-kernel/actions/cleave@v1
        with:
          change: ${{ inputs.change }}
          max-children: 3
          join: true
