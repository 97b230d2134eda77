"""What being a Task's means for a pull request. Its records can hold the status and a merge back, and do no more."""

from collections.abc import Iterable, Iterator
from contextlib import suppress
from dataclasses import replace

from thin_kernel.findings import Finding, Outcome, Refusal, catalogue
from thin_kernel.gate.slug import worktree_path
from thin_kernel.github import issues
from thin_kernel.github.client import Client
from thin_kernel.github.errors import GitHubError
from thin_kernel.github.model import Issue, PullRequest, Status
from thin_kernel.pulls.inputs import JudgeInputs
from thin_kernel.pulls.judgement import Judgement
from thin_kernel.records.log import Judged, TaskLog, log_in, update_log
from thin_kernel.records.task import TASK_LABEL, PullRecord, TaskRecord
from thin_kernel.records.thread import Thread


def record_of(pull: PullRequest) -> PullRecord | None:
    return None if pull.from_fork else PullRecord.read(pull.body or "")


def open_tasks(client: Client) -> list[tuple[Issue, TaskRecord]]:
    return list(_with_records(issues.labelled(client, TASK_LABEL, "open")))


def _with_records(labelled: Iterable[Issue]) -> Iterator[tuple[Issue, TaskRecord]]:
    return ((issue, record) for issue in labelled if (record := TaskRecord.read(issue.body or "")))


def task_on(client: Client, branch: str, folder: str = "") -> Issue | None:
    """`folder` is where the work is done: a Task's worktree stays its own on any branch."""
    found = _with_records(issues.open_if_visible(client, TASK_LABEL))
    return next((issue for issue, record in found if _is_its_place(record, branch, folder)), None)


def _is_its_place(record: TaskRecord, branch: str, folder: str) -> bool:
    return record.branch == branch or folder.endswith(f"/{worktree_path(record.slug)}")


def task_of(client: Client, pull: PullRequest) -> Issue | None:
    """By its branch too, so that an edit to the pull request does not free it from its Task."""
    if issue := _named_task(client, pull):
        return issue
    issue = None if pull.from_fork else task_on(client, pull.head.ref)
    return issue if issue and issue.number < pull.number else None


def holds(client: Client, task: Issue, head: str) -> Iterator[Finding]:
    if not task.is_open:
        remedy = f"Close the pull request, or have a person reopen #{task.number}."
        yield Finding(catalogue.TASK_FINISHED, Outcome.BLOCKED, f"Its Task, #{task.number}, is closed.", remedy)
    elif (thread := Thread.read(client, task)).answers("cancel"):
        yield called_off("task", task.number)
    else:
        yield from _unreviewed(task.number, log_in(thread), head)


def called_off(kind: str, number: int) -> Finding:
    message = f"A person has called #{number} off."
    return Finding(catalogue.CALLED_OFF, Outcome.BLOCKED, message, f"Run `kernel {kind} cancel {number}`.")


def own_task(inputs: JudgeInputs) -> Issue | None:
    """Give the Task whose branch the pull request comes from, whatever its body says."""
    if issue := _open_task_of(inputs, inputs.pull):
        return issue
    try:
        return _named_task(inputs.client, inputs.pull)
    except GitHubError as error:
        if not (error.is_denial or error.status == 410):
            raise
        return None


def status_holds(inputs: JudgeInputs, own: Issue | None) -> Iterator[Finding]:
    """Say why the status must stay pending, for the pull request's `own` Task and any other whose commits it holds."""
    if own:
        yield from _as_pending(holds(inputs.client, own, inputs.pull.head.sha))
    for other in inputs.siblings:
        task = None if other.merged_at else _open_task_of(inputs, other)
        if task and not (own and own.number == task.number):
            yield from _as_pending(holds(inputs.client, task, other.head.sha))


def _as_pending(findings: Iterator[Finding]) -> Iterator[Finding]:
    return (replace(finding, outcome=Outcome.WAITING) for finding in findings)


def _open_task_of(inputs: JudgeInputs, pull: PullRequest) -> Issue | None:
    found = _with_records(() if pull.from_fork else inputs.open_tasks)
    own = (issue for issue, record in found if record.branch == pull.head.ref)
    return next((issue for issue in own if issue.number < pull.number), None)


def is_held_for_review(status: Status) -> bool:
    """Say whether the kernel's status is pending for nothing but a Task's rules."""
    return status.state == "pending" and (status.description or "").startswith(catalogue.TASK_HOLDS)


def note_judgement(client: Client, judgement: Judgement, task: Issue) -> None:
    """Add a verdict to the Task's log. A fault here must not change the status."""
    pull, proof = judgement.activity.pull, judgement.checked.proof
    judged = Judged(head=pull.head.sha, outcome=judgement.verdict.outcome, tdd=proof.result if proof else None)
    with suppress(Refusal):
        update_log(client, task, lambda log: setattr(log, "judged", judged), read_back=False)


def _named_task(client: Client, pull: PullRequest) -> Issue | None:
    named = record_of(pull)
    if not (named and named.task):
        return None
    issue = issues.get_issue(client, named.task)
    record = TaskRecord.read(issue.body or "")
    return issue if record and record.branch == pull.head.ref else None


def not_submitted(number: int) -> Finding:
    message = f"The latest commit has not been submitted for Task #{number}."
    remedy = f"In its worktree, run `kernel sync`, then `kernel task submit {number}`."
    return Finding(catalogue.TASK_NOT_SUBMITTED, Outcome.BLOCKED, message, remedy)


def review_command(number: int, head: str) -> str:
    return f"kernel task review {number} --head {head} --specification pass --quality pass"


def _unreviewed(number: int, log: TaskLog, head: str) -> Iterator[Finding]:
    if log.submitted != head:
        yield not_submitted(number)
    elif log.review is None or log.review.head != head:
        remedy = f"Hand it to the reviewer agent, which reads it and runs `{review_command(number, head)}`."
        yield Finding(
            catalogue.TASK_UNREVIEWED, Outcome.BLOCKED, f"Task #{number} has no review of {head[:12]}.", remedy
        )
    elif not log.review.passes:
        message = f"The review of {head[:12]} blocks it: {log.review.notes}"
        remedy = f"Mend that, commit, and run `kernel task submit {number}`."
        yield Finding(catalogue.TASK_REVIEW_BLOCKS, Outcome.BLOCKED, message, remedy)
