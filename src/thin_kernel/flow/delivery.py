"""From a Task's worktree to the default branch: submit and merge."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import partial

from thin_kernel.findings import Finding, Outcome, blocked, catalogue, listed
from thin_kernel.flow import rules
from thin_kernel.flow.closing import tidy_tasks
from thin_kernel.flow.context import FlowContext
from thin_kernel.flow.reading import read_task
from thin_kernel.flow.task import Task
from thin_kernel.flow.worktree import clone_in
from thin_kernel.git import refs
from thin_kernel.git.merges import is_ancestor
from thin_kernel.git.trees import Tree
from thin_kernel.pulls.merge import merge as merge_pull
from thin_kernel.pulls.submit import FlowLink
from thin_kernel.pulls.submit import submit as submit_branch
from thin_kernel.records.brief import short_digest
from thin_kernel.records.log import Cycle, TaskLog
from thin_kernel.records.task import PullRecord
from thin_kernel.results.flow import TaskMergeResult, TaskSubmitResult
from thin_kernel.results.gate import GateSummary, TddResult


@dataclass(frozen=True)
class _Submission:
    """These facts decide whether a Task's head may be pushed. `red` holds the digests of its red tests."""

    head: str
    tree: str
    blocked_trees: frozenset[str | None]
    tdd_result: TddResult
    red: frozenset[str]
    log: TaskLog


def submit(context: FlowContext, number: int | None) -> TaskSubmitResult:
    flow, task = rules.driven_task(context, number)
    rules.require_under_way(context, task)
    clone = clone_in(context, task.slug, task.branch)
    if clone is None:
        raise rules.not_started(task)
    if task.open_pull and task.checks == "failed":  # before the push hides it
        failed = task.open_pull.head.sha
        context.write_log(task.issue, lambda log: setattr(log, "failed_heads", sorted({*log.failed_heads, failed})))
    flow_link = FlowLink(PullRecord(flow=flow.number, task=task.number), partial(_objections, context, task))
    verdict = submit_branch(clone, base=None, title=task.issue.title, progress=context.progress, flow_link=flow_link)
    refused = [each.id for each in verdict.findings if _is_the_authors(each)]

    def record(log: TaskLog) -> None:
        if verdict.url and verdict.gate:
            log.submitted, log.refused = verdict.gate.head, None
        elif refused:
            log.refusals, log.refused = log.refusals + 1, listed(dict.fromkeys(refused))

    context.write_log(task.issue, record)
    next = f"Once CI is done, have the reviewer agent run `kernel task review {task.number}`."
    return TaskSubmitResult(**vars(verdict), task=task.number, next=next if verdict.url else None)


def merge(context: FlowContext, number: int | None) -> TaskMergeResult:
    """Merge a reviewed Task.

    A Task that has merged already, by itself or by a person's hand, is closed and cleared away.
    """
    with context.turn():
        flow, task = rules.driven_task(context, number, closed_too=True)
        pull = task.pull if task.pull and task.is_merged else None
        if pull is None:
            rules.require_unfinished(task)
            rules.require_confirmation(context, flow)
            _require_all_submitted(context, task)
        verdict = merge_pull(context.client, (pull or rules.open_pull_of(task)).number, automatic=False)
        result = TaskMergeResult(**vars(verdict), task=task.number)
        if not result.merged:
            return result
        left = tidy_tasks(context, [read_task(context, task.number)])
    return replace(result, next="Run `kernel task next`.").with_findings(*left)


def _require_all_submitted(context: FlowContext, task: Task) -> None:
    local, submitted = refs.find_commit(context.repo, f"refs/heads/{task.branch}"), task.log.submitted
    if local and submitted and local != submitted and is_ancestor(context.repo, submitted, local):
        remedy = f"Run `kernel tdd regression` and `kernel task submit {task.number}` in its worktree, or undo them."
        raise blocked(catalogue.TASK_NOT_SUBMITTED, f"{task.branch} has commits that were not submitted.", remedy)


def _unchanged(task: Task, submission: _Submission) -> Iterator[Finding]:
    """An empty commit may start CI again, and mends nothing that a review has named."""
    pull = task.open_pull
    has_failed = pull and pull.head.sha == submission.head and task.checks in ("failed", "behind")
    if submission.tree in submission.blocked_trees or has_failed:
        message = f"Nothing has changed, and {task.trouble or 'a review has blocked these very files'}."
        yield Finding(
            catalogue.TASK_UNCHANGED, Outcome.BLOCKED, message, "Mend that, commit, and run `kernel tdd regression`."
        )


def _is_the_authors(finding: Finding) -> bool:
    """A fault of GitHub's, or of the machine, costs no retry."""
    return finding.outcome is Outcome.BLOCKED or (finding.outcome is Outcome.ERROR and finding.id in catalogue.TDD_AREA)


def _objections(context: FlowContext, task: Task, gate: GateSummary) -> list[Finding]:
    """Return what stops the push, and drop from the Task's log the cycles that no longer stand."""
    submission = _read_submission(context, task, gate)
    standing = _standing_cycles(submission)
    findings = [*_unchanged(task, submission), *_missing_evidence(task, submission, standing)]
    if standing != submission.log.cycles:
        context.write_log(task.issue, lambda log: setattr(log, "cycles", standing))
    return findings


def _read_submission(context: FlowContext, task: Task, gate: GateSummary) -> _Submission:
    assert gate.tdd, "a submit objects only to a change that passed the whole gate"
    blocked_trees = (
        context.repo.answer("rev-parse", "--verify", "--quiet", f"{each}^{{tree}}") for each in task.log.blocked_heads
    )
    return _Submission(
        head=gate.head,
        tree=Tree.of(context.repo, gate.head).id,
        blocked_trees=frozenset(blocked_trees),
        tdd_result=gate.tdd.result,
        red=frozenset(short_digest(each.id, 6) for each in gate.tdd.red),
        log=read_task(context, task.number).log,
    )


def _standing_cycles(submission: _Submission) -> list[Cycle]:
    """Give the cycles that still stand.

    A cycle falls when the proof shows that its tests are gone, or no longer fail without the change.
    """
    if submission.tdd_result != "proven":
        return submission.log.cycles
    return [cycle for cycle in submission.log.cycles if not cycle.red or submission.red.intersection(cycle.red)]


def _missing_evidence(task: Task, submission: _Submission, standing: list[Cycle]) -> Iterator[Finding]:
    log, brief = submission.log.model_copy(update={"cycles": standing}), task.brief
    if not brief.criteria:
        remedy = "Have a person put them back."
        yield Finding(
            catalogue.BRIEF_INVALID, Outcome.BLOCKED, f"Task #{task.number} has no acceptance criterion.", remedy
        )
    uncovered = [position for position, key in enumerate(brief.keys, 1) if not log.covers(key)]
    if uncovered and submission.tdd_result == "proven":
        names = listed(f"{position} ({brief.criteria[position - 1]})" for position in uncovered)
        remedy = f"Run `kernel tdd red --criterion {uncovered[0]}`, then `kernel tdd green`."
        yield Finding(catalogue.TASK_UNCOVERED, Outcome.BLOCKED, f"No cycle covers criterion {names}.", remedy)
    # With a waiver, a suite that cannot be run here is for a person to decide on.
    if log.regression != submission.tree and submission.tdd_result != "inconclusive":
        message = "No regression has passed on the tree of this commit."
        yield Finding(
            catalogue.TASK_NO_REGRESSION, Outcome.BLOCKED, message, "Commit all, then run `kernel tdd regression`."
        )
