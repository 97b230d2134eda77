# The kernel starts this at each release's tag. It creates the GitHub release, and moves the floating major tag, such
# as v1, that callers may use.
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

  announce:
    needs: verify-tag
    runs-on: ubuntu-latest
    timeout-minutes: 10
    permissions:
      contents: write
    steps:
      - name: Create the GitHub release
        env:
          GH_TOKEN: ${{ github.token }}
          GH_REPO: ${{ github.repository }}
          TAG: ${{ needs.verify-tag.outputs.tag }}
          PRERELEASE: ${{ needs.verify-tag.outputs.prerelease }}
          LATEST: ${{ needs.verify-tag.outputs.latest }}
          NOTES: ${{ needs.verify-tag.outputs.notes }}
        run: >-
          gh release view "$TAG" ||
          gh release create "$TAG" --verify-tag --prerelease="$PRERELEASE" --latest="$LATEST" --notes "$NOTES"

  major-tag:
    needs: verify-tag
    if: needs.verify-tag.outputs.floating-tags != '[]'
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
          WIDEST: ${{ fromJSON(needs.verify-tag.outputs.floating-tags)[0] }}
        run: |
          major="refs/tags/$WIDEST"
          if [[ $WIDEST != *.* ]] && ! git merge-base --is-ancestor HEAD "$major" 2>/dev/null; then
            git push --force origin "HEAD:$major"
          fi
