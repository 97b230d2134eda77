after-merge:
  needs: merge
  if: ${{ !cancelled() && needs.merge.outputs.merged == 'true' }}
  concurrency: kernel-after-merge
  permissions:
    contents: read
    issues: write # for its job `repair` alone
  uses: ./%suite
