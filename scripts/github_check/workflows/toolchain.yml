on: push
permissions: { contents: read }
jobs:
  toolchain:
    runs-on: ubuntu-latest
    steps:
      - uses: actions/checkout@3d3c42e5aac5ba805825da76410c181273ba90b1 # v7.0.1
        with: { persist-credentials: false }
      - name: See that the runner lacks both versions
        run: test ! -e "$RUNNER_TOOL_CACHE/node/$(cat .nvmrc)" && test ! -e "$RUNNER_TOOL_CACHE/go/$(cat .go-version)"
      - uses: OWNER/thin-kernel/actions/toolchain@COMMIT
      - run: |
          node --version && go version
          test "$(node --version) $(go env GOVERSION)" = "v$(cat .nvmrc) go$(cat .go-version)"
