# The check appends the drafted release workflow's `announce` job. The real `verify-tag` would need an approved release.
on:
  push:
    tags: [probe-release]
permissions: {}
jobs:
  verify-tag:
    runs-on: ubuntu-latest
    outputs: { tag: probe-release, prerelease: "false", latest: "true", notes: "- A probe" }
    steps:
      - run: "true"
