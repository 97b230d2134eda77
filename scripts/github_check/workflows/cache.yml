on: push
permissions: { contents: read }
jobs:
  fill:
    runs-on: ubuntu-latest
    steps:
      - uses: actions/checkout@3d3c42e5aac5ba805825da76410c181273ba90b1 # v7.0.1
        with: { persist-credentials: false }
      - uses: OWNER/thin-kernel/actions/toolchain@COMMIT
      - run: mkdir -p ~/.npm/_cacache && echo "$GITHUB_RUN_ID" > ~/.npm/_cacache/probe
  hit:
    needs: fill
    runs-on: ubuntu-latest
    steps:
      - uses: actions/checkout@3d3c42e5aac5ba805825da76410c181273ba90b1 # v7.0.1
        with: { persist-credentials: false }
      - uses: OWNER/thin-kernel/actions/toolchain@COMMIT
      - run: grep -x "$GITHUB_RUN_ID" ~/.npm/_cacache/probe
