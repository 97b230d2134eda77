on: push
permissions: { contents: read }
jobs:
  poetry:
    runs-on: ubuntu-latest
    steps:
      - uses: actions/checkout@3d3c42e5aac5ba805825da76410c181273ba90b1 # v7.0.1
        with: { persist-credentials: false }
      - uses: OWNER/thin-kernel/actions/toolchain@COMMIT
      - run: |
          command -v poetry | grep thin-kernel-tools
          rm poetry.lock # It is empty, and only there to ask for Poetry.
          poetry add six==1.17.0
          poetry run python -c 'import six, sys; assert six.__file__.startswith(sys.prefix), six.__file__'
