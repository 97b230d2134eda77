"""The reviewer's verdict on one head of a Task."""

from thin_kernel.findings import Refusal, blocked, cannot_judge, catalogue, waiting
from thin_kernel.flow import rules
from thin_kernel.flow.context import FlowContext
from thin_kernel.flow.reading import read_task
from thin_kernel.flow.task import Task
from thin_kernel.github import issues
from thin_kernel.github.model import PullRequest
from thin_kernel.github.runs import runs_at
from thin_kernel.pulls.tasks import not_submitted, review_command
from thin_kernel.records.log import TaskLog
from thin_kernel.render.text import block
from thin_kernel.results.flow import TaskReviewResult
from thin_kernel.results.review import Axis, ReviewVerdict
from thin_kernel.roles import REPORT_BACK

LONGEST_NOTES, _KEPT_NOTES = 8000, 1000
_SHORTEST_SHA = 7
_OPENING = "/kernel review of"


def review(
    context: FlowContext, number: int | None, head: str, specification: Axis, quality: Axis, notes: str
) -> TaskReviewResult:
    """Record a reviewer's verdict.

    `head` is the commit that the reviewer read. A verdict that blocks is recorded as well as one that passes.
    """
    task = read_task(context, number)
    rules.require_unfinished(task)
    pull = rules.open_pull_of(task)
    given = ReviewVerdict(
        head=pull.head.sha, specification=specification, quality=quality, notes=notes.strip()[:_KEPT_NOTES]
    )
    if len(head) < _SHORTEST_SHA or not pull.head.sha.startswith(head.lower()):
        message = f"The pull request is at {pull.head.sha[:12]}, and the review is of '{head[:64]}'."
        remedy = f"Read that commit, then run `{review_command(task.number, pull.head.sha)}`, or with block."
        raise blocked(catalogue.REVIEW_STALE, message, remedy)
    if len(notes) > LONGEST_NOTES or not (given.passes or given.notes):
        remedy = f"Say in --notes what must change, within {LONGEST_NOTES:,} characters."
        raise cannot_judge(
            catalogue.USAGE, "The notes are too long." if notes.strip() else "It blocks, with no notes.", remedy
        )
    if given != task.log.review or not (given.passes or given.head in task.log.blocked_heads):
        _require_reviewable(context, task, pull, given)

    def record(log: TaskLog) -> None:
        log.review = given
        log.blocked_heads = sorted({*log.blocked_heads, *([] if given.passes else [given.head])})

    context.write_log(task.issue, record)
    _tell_the_pull_request(context, pull, given, notes)
    return TaskReviewResult(task=task.number, pull_request=pull.number, review=given, next=REPORT_BACK)


def _require_reviewable(context: FlowContext, task: Task, pull: PullRequest, given: ReviewVerdict) -> None:
    rules.require_under_way(context, task)
    if task.log.submitted != pull.head.sha:
        raise Refusal(not_submitted(task.number))
    running = (run for run in runs_at(context.client, pull.head.sha) if run.status != "completed")
    if task.checks == "pending" or any(not run.is_the_kernels for run in running):
        remedy = "Run this again once it is. If it will not run by itself, tell a person."
        raise waiting(catalogue.REVIEW_TOO_EARLY, f"CI is not done for {pull.head.sha[:12]}.", remedy)
    if given.passes and given.head in task.log.blocked_heads:
        remedy = "Have the developer mend what it names, and submit. If that review was wrong, tell a person."
        raise blocked(
            catalogue.TASK_REVIEW_BLOCKS, "A review has blocked this head, and nothing has changed since.", remedy
        )


def _tell_the_pull_request(context: FlowContext, pull: PullRequest, given: ReviewVerdict, notes: str) -> None:
    """Comment on the pull request. A comment that starts with `/kernel` wakes the judge, and so auto-merge."""
    body = f"{_OPENING} {given.head}: specification {given.specification}, quality {given.quality}."
    body += f"\n\n{block(notes)}" if notes.strip() else ""
    reviews = [each.body for each in issues.comments_on(context.client, pull.number) if each.body.startswith(_OPENING)]
    if reviews[-1:] != [body]:
        issues.add_comment(context.client, pull.number, body)
