# Thin Kernel starts this at each release's tag. The release is done when it succeeds.
name: %name

on:
  push:
    tags: [%tags]
  workflow_dispatch:

permissions: {}

jobs:
  verify-tag:
    permissions:
      contents: read
      pull-requests: read
    uses: %verify

  # Add a job here for each package that you build and publish, with `needs: verify-tag`.

  announce:
    needs: verify-tag
    runs-on: ubuntu-latest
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
