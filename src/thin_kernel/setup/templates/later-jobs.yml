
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
      issues: write # for its job `repair` alone
    uses: ./%suite
