# The kernel starts this at each release's tag. It moves the floating major tag, such as v1, that callers may use.
name: Publish

on:
  push:
    tags: ["v[0-9]+.[0-9]+.[0-9]+*"]
  workflow_dispatch:

permissions: {}

jobs:
  verify-tag:
    permissions:
      contents: read
      pull-requests: read
    uses: $/.github/workflows/verify-tag.yml

  major-tag:
    needs: verify-tag
    if: needs.verify-tag.outputs.prerelease == 'false'
    concurrency: major-tag
    runs-on: ubuntu-latest
    timeout-minutes: 10
    permissions:
      contents: write
    steps:
      - uses: actions/checkout@3d3c42e5aac5ba805825da76410c181273ba90b1 # v7.0.1
        with:
          persist-credentials: true # to push the tag
          fetch-depth: 0
      - name: Move it, unless a later release has it already
        env:
          VERSION: ${{ needs.verify-tag.outputs.version }}
        run: |
          major="refs/tags/v${VERSION%%.*}"
          if ! git merge-base --is-ancestor HEAD "$major" 2>/dev/null; then
            git push --force origin "HEAD:$major"
          fi
