queue:
  if: github.event.workflow_run.event == 'merge_group' && github.event.workflow_run.name == '%name'
  permissions:
    actions: read
    contents: read
    issues: read
    pull-requests: read
    statuses: write
  uses: %queue
%settings
