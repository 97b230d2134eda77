"""What belonging to a Flow means for a pull request. Its records can hold a merge back, and do no more."""

from collections.abc import Iterator
from contextlib import suppress

from thin_kernel.findings import Finding, Outcome, Refusal, listed
from thin_kernel.github import issues
from thin_kernel.github.client import Client, GitHubError
from thin_kernel.github.model import Issue, PullRequest
from thin_kernel.profile.kinds import Kind
from thin_kernel.pulls.judgement import Judgement
from thin_kernel.records.log import Judged, TaskLog, log_in, update_log
from thin_kernel.records.task import TASK_LABEL, PullRecord, TaskRecord
from thin_kernel.records.thread import Thread
from thin_kernel.tdd.change import Change


def record_of(pull: PullRequest) -> PullRecord | None:
    return None if pull.from_fork else PullRecord.read(pull.body or "")


def open_tasks(client: Client) -> list[tuple[Issue, TaskRecord]]:
    found = ((issue, TaskRecord.read(issue.body or "")) for issue in issues.labelled(client, TASK_LABEL, "open"))
    return [(issue, record) for issue, record in found if record]


def task_on(client: Client, branch: str) -> Issue | None:
    """None too where issues are turned off, or the token has no right to them."""
    try:
        return next((issue for issue, record in open_tasks(client) if record.branch == branch), None)
    except GitHubError as error:
        if error.is_denial or error.status == 410:
            return None
        raise


def task_of(client: Client, pull: PullRequest) -> Issue | None:
    """By its branch too, so that an edit to the pull request does not free it from its Task."""
    if issue := _named_task(client, pull):
        return issue
    issue = None if pull.from_fork else task_on(client, pull.head.ref)
    return issue if issue and issue.number < pull.number else None


def holds(client: Client, judgement: Judgement, task: Issue | None) -> Iterator[Finding]:
    pull, record = judgement.activity.pull, record_of(judgement.activity.pull)
    if task and not task.is_open:
        remedy = f"Close the pull request, or have a person reopen #{task.number}."
        yield Finding("task-finished", Outcome.BLOCKED, f"Its Task, #{task.number}, is closed.", remedy)
    elif task:
        yield from _unreviewed(task.number, log_in(Thread.read(client, task)), pull.head.sha)
    elif record and record.task is None and judgement.checked.change:
        yield from beyond_documents(judgement.checked.change)


def beyond_documents(change: Change) -> Iterator[Finding]:
    if paths := [file.path for file in change.unmasked(change.files).files if file.kind is not Kind.DOCUMENTATION]:
        message = f"A plan changes documents only, and this one changes {listed(paths)}."
        yield Finding("plan-not-documents", Outcome.BLOCKED, message, "Undo that, and leave it to a Task.", paths[0])


def note_judgement(client: Client, judgement: Judgement) -> None:
    """A fault here must not change the status, which the log has no part in."""
    pull, proof = judgement.activity.pull, judgement.checked.proof
    judged = Judged(head=pull.head.sha, outcome=judgement.verdict.outcome, tdd=proof.result if proof else None)
    with suppress(Refusal):
        if task := _named_task(client, pull):
            update_log(client, task, lambda log: setattr(log, "judged", judged), read_back=False)


def _named_task(client: Client, pull: PullRequest) -> Issue | None:
    if (named := record_of(pull)) and named.task:
        issue = issues.get_issue(client, named.task)
        if (record := TaskRecord.read(issue.body or "")) and record.branch == pull.head.ref:
            return issue
    return None


def not_submitted(number: int, head: str) -> Finding:
    message = f"{head[:12]} was pushed without the checkpoints of Task #{number}."
    remedy = f"In its worktree, run `kernel sync`, `kernel tdd regression`, then `kernel task submit {number}`."
    return Finding("task-not-submitted", Outcome.BLOCKED, message, remedy)


def _unreviewed(number: int, log: TaskLog, head: str) -> Iterator[Finding]:
    if log.submitted != head:
        yield not_submitted(number, head)
    elif log.review is None or log.review.head != head:
        remedy = f"Have the reviewer agent read it and run `kernel task review {number}`."
        yield Finding("task-unreviewed", Outcome.BLOCKED, f"Task #{number} has no review of {head[:12]}.", remedy)
    elif not log.review.passes:
        message = f"The review of {head[:12]} blocks it: {log.review.notes}"
        remedy = f"Mend that, commit, run `kernel tdd regression`, then `kernel task submit {number}`."
        yield Finding("task-review-blocks", Outcome.BLOCKED, message, remedy)
