"""From a Task's worktree to the default branch: submit, review, merge."""

from collections.abc import Iterator, Mapping
from dataclasses import replace
from functools import partial
from typing import Any

from thin_kernel.findings import Finding, Outcome, Refusal, Verdict, blocked, cannot_judge, listed, waiting
from thin_kernel.flow import rules
from thin_kernel.flow.closing import tidy_task
from thin_kernel.flow.desk import Desk
from thin_kernel.flow.model import Task
from thin_kernel.flow.reading import read_task
from thin_kernel.flow.tasks import write_log
from thin_kernel.flow.workplace import clone_in
from thin_kernel.git import refs
from thin_kernel.git.merges import is_ancestor
from thin_kernel.git.trees import Tree
from thin_kernel.github import issues
from thin_kernel.github.model import PullRequest
from thin_kernel.github.runs import runs_at
from thin_kernel.pulls.merge import merge as merge_pull
from thin_kernel.pulls.submit import Belonging
from thin_kernel.pulls.submit import submit as submit_branch
from thin_kernel.pulls.tasks import not_submitted
from thin_kernel.records.brief import short_digest
from thin_kernel.records.log import Axis, Review, TaskLog
from thin_kernel.records.task import PullRecord
from thin_kernel.render.text import block

LONGEST_NOTES, _KEPT_NOTES = 8000, 1000
_SHORTEST_SHA = 7


def submit(desk: Desk, number: int | None) -> Verdict:
    flow, task = rules.driven_task(desk, number)
    rules.require_under_way(desk, task)
    clone = clone_in(desk, task.slug, task.branch)
    if clone is None:
        raise rules.not_started(task)
    if task.open_pull and task.checks == "failed":  # before the push hides it
        failed = task.open_pull.head.sha
        write_log(desk, task, lambda log: setattr(log, "failed_heads", sorted({*log.failed_heads, failed})))
    belonging = Belonging(PullRecord(flow=flow.number, task=task.number), partial(_missing_evidence, desk, task))
    verdict = submit_branch(clone, base=None, title=task.issue.title, progress=desk.progress, belonging=belonging)
    refused = [each.id for each in verdict.findings if _is_the_authors(each)]

    def record(log: TaskLog) -> None:
        if verdict.fields.get("url"):
            log.submitted, log.refused = str(verdict.fields["head"]), None
        elif refused:
            log.refusals, log.refused = log.refusals + 1, listed(dict.fromkeys(refused))

    write_log(desk, task, record)
    next = f"Once CI is done, have the reviewer agent run `kernel task review {task.number}`."
    return replace(verdict, fields={**verdict.fields, "task": task.number, "next": verdict.fields.get("url") and next})


def review(desk: Desk, number: int | None, head: str, specification: Axis, quality: Axis, notes: str) -> Verdict:
    """`head` is the commit that the reviewer read. A verdict that blocks is recorded as well as one that passes."""
    task = read_task(desk, number)
    rules.require_unfinished(task)
    pull = _pull_of(task)
    given = Review(head=pull.head.sha, specification=specification, quality=quality, notes=notes.strip()[:_KEPT_NOTES])
    if len(head) < _SHORTEST_SHA or not pull.head.sha.startswith(head.lower()):
        message = f"The pull request is at {pull.head.sha[:12]}, and the review is of '{head[:64]}'."
        raise blocked("review-stale", message, "Read that commit, and give its SHA as --head.")
    if len(notes) > LONGEST_NOTES or not (given.passes or given.notes):
        remedy = f"Say in --notes what must change, within {LONGEST_NOTES:,} characters."
        raise cannot_judge("usage", "The notes are too long." if notes.strip() else "It blocks, with no notes.", remedy)
    if given != task.log.review or not (given.passes or given.head in task.log.blocked_heads):
        _require_reviewable(desk, task, pull, given)

    def record(log: TaskLog) -> None:
        log.review = given
        log.blocked_heads = sorted({*log.blocked_heads, *([] if given.passes else [given.head])})

    write_log(desk, task, record)
    _tell_the_pull_request(desk, pull, given, notes)
    next = f"Report back. The primary agent runs `kernel task {'merge' if given.passes else 'start'} {task.number}`."
    return Verdict(
        fields={"task": task.number, "pull_request": pull.number, "review": given.model_dump(), "next": next}
    )


def merge(desk: Desk, number: int | None) -> Verdict:
    """One that has merged already, by itself or by a person's hand, is closed and cleared away."""
    with desk.turn():
        flow, task = rules.driven_task(desk, number, closed_too=True)
        pull = task.pull if task.pull and task.is_merged else None
        if pull is None:
            rules.require_unfinished(task)
            rules.require_confirmation(desk, flow)
            _require_all_submitted(desk, task)
        verdict = merge_pull(desk.client, (pull or _pull_of(task)).number, automatic=False)
        fields = {**verdict.fields, "task": task.number}
        if not verdict.fields["merged"]:
            return replace(verdict, fields=fields)
        left = tidy_task(desk, read_task(desk, task.number))
    return Verdict((*verdict.findings, *left), {**fields, "next": "Run `kernel task next`."})


def _require_all_submitted(desk: Desk, task: Task) -> None:
    local, submitted = refs.find_commit(desk.repo, f"refs/heads/{task.branch}"), task.log.submitted
    if local and submitted and local != submitted and is_ancestor(desk.repo, submitted, local):
        remedy = f"Run `kernel tdd regression` and `kernel task submit {task.number}` in its worktree, or undo them."
        raise blocked("task-not-submitted", f"{task.branch} has commits that were not submitted.", remedy)


def _unchanged(desk: Desk, task: Task, head: str) -> Iterator[Finding]:
    """An empty commit may start CI again, and mends nothing that a review has named."""
    pull, tree = task.open_pull, Tree.of(desk.repo, head).id
    reviewed = [
        desk.repo.answer("rev-parse", "--verify", "--quiet", f"{each}^{{tree}}") for each in task.log.blocked_heads
    ]
    if tree in reviewed or (pull and pull.head.sha == head and task.checks in ("failed", "behind")):
        message = f"Nothing has changed, and {task.trouble or 'a review has blocked these very files'}."
        yield Finding("task-unchanged", Outcome.BLOCKED, message, "Mend that, commit, and run `kernel tdd regression`.")


def _is_the_authors(finding: Finding) -> bool:
    """A fault of GitHub's, or of the machine, costs no retry."""
    return finding.outcome is Outcome.BLOCKED or (finding.outcome is Outcome.ERROR and finding.id.startswith("tdd-"))


def _missing_evidence(desk: Desk, task: Task, verdict: Verdict) -> Iterator[Finding]:
    fields: Mapping[str, Any] = verdict.fields
    log, brief = read_task(desk, task.number).log, task.brief
    yield from _unchanged(desk, task, fields["head"])
    if not brief.criteria:
        remedy = "Have a person put them back."
        yield Finding("brief-invalid", Outcome.BLOCKED, f"Task #{task.number} has no acceptance criterion.", remedy)
    red = {short_digest(each["id"], 6) for each in fields["tdd"]["red"]}
    if fields["tdd"]["result"] == "proven" and any(cycle.red and red.isdisjoint(cycle.red) for cycle in log.cycles):
        # Their tests are gone, or no longer fail without the change.
        standing = [cycle for cycle in log.cycles if not cycle.red or red.intersection(cycle.red)]
        log = write_log(desk, task, lambda log: setattr(log, "cycles", standing))
    uncovered = [position for position, key in enumerate(brief.keys, 1) if not log.covers(key)]
    if uncovered and fields["tdd"]["result"] == "proven":
        names = listed(f"{position} ({brief.criteria[position - 1]})" for position in uncovered)
        remedy = f"Run `kernel tdd red --criterion {uncovered[0]}`, then `kernel tdd green`."
        yield Finding("task-uncovered", Outcome.BLOCKED, f"No cycle covers criterion {names}.", remedy)
    # With a waiver, a suite that cannot be run here is for a person to decide on.
    if log.regression != Tree.of(desk.repo, fields["head"]).id and fields["tdd"]["result"] != "inconclusive":
        message = "No regression has passed on the tree of this commit."
        yield Finding("task-no-regression", Outcome.BLOCKED, message, "Commit all, then run `kernel tdd regression`.")


def _pull_of(task: Task) -> PullRequest:
    if task.open_pull is None:
        message = f"Task #{task.number} has no open pull request."
        raise blocked("no-pull-request", message, f"Run `kernel task submit {task.number}`.")
    return task.open_pull


def _require_reviewable(desk: Desk, task: Task, pull: PullRequest, given: Review) -> None:
    rules.require_under_way(desk, task)
    if task.log.submitted != pull.head.sha:
        raise Refusal(not_submitted(task.number, pull.head.sha))
    running = (run for run in runs_at(desk.client, pull.head.sha) if run.status != "completed")
    if task.checks == "pending" or any(not run.is_the_kernels for run in running):
        remedy = "Run this again once it is. If it will not run by itself, tell a person."
        raise waiting("review-too-early", f"CI is not done for {pull.head.sha[:12]}.", remedy)
    if given.passes and given.head in task.log.blocked_heads:
        remedy = "Have the developer mend what it names, and submit. If that review was wrong, tell a person."
        raise blocked("task-review-blocks", "A review has blocked this head, and nothing has changed since.", remedy)


def _tell_the_pull_request(desk: Desk, pull: PullRequest, given: Review, notes: str) -> None:
    """A comment that starts with `/kernel` wakes the judge, and so auto-merge."""
    body = f"/kernel review of {given.head}: specification {given.specification}, quality {given.quality}."
    body += f"\n\n{block(notes)}" if notes.strip() else ""
    if all(comment.body != body for comment in issues.comments_on(desk.client, pull.number)):
        issues.add_comment(desk.client, pull.number, body)
