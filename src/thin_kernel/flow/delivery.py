"""From a Task's worktree to the default branch: submit and merge."""

from collections.abc import Iterator, Mapping
from dataclasses import replace
from functools import partial
from typing import Any

from thin_kernel.findings import Finding, Outcome, Verdict, blocked, listed
from thin_kernel.flow import rules
from thin_kernel.flow.closing import tidy_tasks
from thin_kernel.flow.desk import Desk
from thin_kernel.flow.reading import read_task
from thin_kernel.flow.task import Task
from thin_kernel.flow.workplace import clone_in
from thin_kernel.git import refs
from thin_kernel.git.merges import is_ancestor
from thin_kernel.git.trees import Tree
from thin_kernel.pulls.merge import merge as merge_pull
from thin_kernel.pulls.submit import Belonging
from thin_kernel.pulls.submit import submit as submit_branch
from thin_kernel.records.brief import short_digest
from thin_kernel.records.log import TaskLog
from thin_kernel.records.task import PullRecord


def submit(desk: Desk, number: int | None) -> Verdict:
    flow, task = rules.driven_task(desk, number)
    rules.require_under_way(desk, task)
    clone = clone_in(desk, task.slug, task.branch)
    if clone is None:
        raise rules.not_started(task)
    if task.open_pull and task.checks == "failed":  # before the push hides it
        failed = task.open_pull.head.sha
        desk.write_log(task.issue, lambda log: setattr(log, "failed_heads", sorted({*log.failed_heads, failed})))
    belonging = Belonging(PullRecord(flow=flow.number, task=task.number), partial(_missing_evidence, desk, task))
    verdict = submit_branch(clone, base=None, title=task.issue.title, progress=desk.progress, belonging=belonging)
    refused = [each.id for each in verdict.findings if _is_the_authors(each)]

    def record(log: TaskLog) -> None:
        if verdict.fields.get("url"):
            log.submitted, log.refused = str(verdict.fields["head"]), None
        elif refused:
            log.refusals, log.refused = log.refusals + 1, listed(dict.fromkeys(refused))

    desk.write_log(task.issue, record)
    next = f"Once CI is done, have the reviewer agent run `kernel task review {task.number}`."
    return replace(verdict, fields={**verdict.fields, "task": task.number, "next": verdict.fields.get("url") and next})


def merge(desk: Desk, number: int | None) -> Verdict:
    """One that has merged already, by itself or by a person's hand, is closed and cleared away."""
    with desk.turn():
        flow, task = rules.driven_task(desk, number, closed_too=True)
        pull = task.pull if task.pull and task.is_merged else None
        if pull is None:
            rules.require_unfinished(task)
            rules.require_confirmation(desk, flow)
            _require_all_submitted(desk, task)
        verdict = merge_pull(desk.client, (pull or rules.open_pull_of(task)).number, automatic=False)
        fields = {**verdict.fields, "task": task.number}
        if not verdict.fields["merged"]:
            return replace(verdict, fields=fields)
        left = tidy_tasks(desk, [read_task(desk, task.number)])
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
        log = desk.write_log(task.issue, lambda log: setattr(log, "cycles", standing))
    uncovered = [position for position, key in enumerate(brief.keys, 1) if not log.covers(key)]
    if uncovered and fields["tdd"]["result"] == "proven":
        names = listed(f"{position} ({brief.criteria[position - 1]})" for position in uncovered)
        remedy = f"Run `kernel tdd red --criterion {uncovered[0]}`, then `kernel tdd green`."
        yield Finding("task-uncovered", Outcome.BLOCKED, f"No cycle covers criterion {names}.", remedy)
    # With a waiver, a suite that cannot be run here is for a person to decide on.
    if log.regression != Tree.of(desk.repo, fields["head"]).id and fields["tdd"]["result"] != "inconclusive":
        message = "No regression has passed on the tree of this commit."
        yield Finding("task-no-regression", Outcome.BLOCKED, message, "Commit all, then run `kernel tdd regression`.")
