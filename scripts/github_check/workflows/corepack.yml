on: push
permissions: { contents: read }
jobs:
  corepack:
    runs-on: ubuntu-latest
    steps:
      - uses: actions/checkout@3d3c42e5aac5ba805825da76410c181273ba90b1 # v7.0.1
        with: { persist-credentials: false }
      - uses: OWNER/thin-kernel/actions/toolchain@COMMIT
      - run: |
          command -v pnpm | grep thin-kernel-tools
          grep -F "\"pnpm@$(pnpm --version)\"" package.json
