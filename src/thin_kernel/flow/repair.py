"""The Corrective Flow of a default branch whose suite fails after a merge."""

from thin_kernel.github import issues
from thin_kernel.github.client import Client
from thin_kernel.github.event import own_run_url
from thin_kernel.records.flow import FLOW_LABEL, FlowRecord
from thin_kernel.render.text import block
from thin_kernel.results.flow import RepairResult

_LONGEST_FAILURE = 4000


def open_repair(client: Client, commit: str, failure: str) -> RepairResult:
    """Open the Flow, unless one is open for an earlier commit, or there has been one for this commit."""
    for issue in issues.labelled(client, FLOW_LABEL):
        record = FlowRecord.read(issue.body or "")
        if record and record.corrects_commit and (issue.is_open or record.corrects_commit == commit):
            return RepairResult(flow=issue.number, url=issue.html_url, opened=False)
    run = own_run_url(client.access)
    goal = f"The suite fails or cannot run on the default branch, at {commit}. Mend the cause, or revert it."
    seen = ["## What failed", block(failure[:_LONGEST_FAILURE])] if failure else []
    body = FlowRecord(version=2, corrects_commit=commit).as_issue(
        goal, ["The suite passes on the default branch"], *seen, *([f"[The run]({run})"] if run else [])
    )
    issue = issues.open_issue(client, f"Repair the suite that fails at {commit[:12]}", body, [FLOW_LABEL])
    return RepairResult(flow=issue.number, url=issue.html_url, opened=True)
