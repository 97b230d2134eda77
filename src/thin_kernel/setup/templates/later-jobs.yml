
  queue:
    if: github.event.workflow_run.event == 'merge_group' && github.event.workflow_run.name == '%name'
    permissions:
      actions: read
      contents: read
      issues: read
      pull-requests: read
      statuses: write
    uses: %queue
%{queue_settings}
  after-merge:
    needs: merge
    if: needs.merge.outputs.merged == 'true'
    concurrency: kernel-after-merge
    permissions:
      contents: read
    uses: ./%suite

  repair:
    needs: after-merge
    if: needs.after-merge.outputs.failure != ''
    permissions:
      issues: write
    uses: %repair
    with:
      commit: ${{ needs.after-merge.outputs.commit }}
      failure: ${{ needs.after-merge.outputs.failure }}%repair_settings
