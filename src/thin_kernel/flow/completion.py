"""Closing a Flow: its work is finished, its worktrees are gone, and each criterion was seen to hold."""

import re
from collections.abc import Sequence

from thin_kernel.findings import Finding, Outcome, blocked, cannot_judge, catalogue, listed
from thin_kernel.flow import rules
from thin_kernel.flow.closing import strays, tidy_tasks
from thin_kernel.flow.context import FlowContext
from thin_kernel.flow.model import Flow
from thin_kernel.flow.planning import tidy_plan
from thin_kernel.flow.reading import with_tasks
from thin_kernel.git import refs
from thin_kernel.git.merges import is_ancestor
from thin_kernel.github import issues
from thin_kernel.records.flow import VerificationRecord
from thin_kernel.render.text import prose
from thin_kernel.results.flow import FlowCompleteResult

_OBSERVATION = re.compile(r"\s*#?(\d{1,4})\s*[:=.)-]\s*(\S.*)", re.DOTALL)
_LONGEST_TEXT = 200


def complete(
    context: FlowContext, number: int | None, holds: Sequence[str], fails: Sequence[str], commit: str
) -> FlowCompleteResult:
    """Close a Flow whose criteria hold.

    `holds` and `fails` come from goal-verify, each as `N: what was seen`, and `commit` is where goal-verify looked.
    """
    with context.turn():
        flow = with_tasks(context, rules.driven_flow(context, number, closed_too=True))
        if flow.issue.is_open:
            _require_finished(context, flow)
            for task in flow.tasks:
                issues.close_issue(context.client, task.issue, completed=True)  # a person's merge may have left it open
            if (
                failing := _record(context, flow, holds, fails, commit)
                if holds or fails
                else _unverified(context, flow)
            ):
                return FlowCompleteResult((failing,), flow.number, flow.stage)
        elif not flow.issue.is_completed:
            raise blocked(catalogue.FLOW_CLOSED, f"Flow #{flow.number} was cancelled.", "Open a new Flow.")
        left = (*tidy_plan(context, flow), *tidy_tasks(context, [task for task in flow.tasks if task.is_finished]))
        if left:
            return FlowCompleteResult(left, flow.number, flow.stage)
        issues.close_issue(context.client, flow.issue, completed=True)
        rules.let_go(context, flow)
    return FlowCompleteResult(flow=flow.number, stage="done", url=flow.issue.html_url)


def _require_finished(context: FlowContext, flow: Flow) -> None:
    rules.require_confirmation(context, flow)
    rules.require_baseline(flow)
    if unfinished := [f"#{task.number}" for task in (*flow.tasks, *strays(context, flow)) if not task.is_finished]:
        message = f"Neither merged nor cancelled: {listed(unfinished)}."
        raise blocked(catalogue.FLOW_UNFINISHED, message, f"Run `kernel flow status {flow.number}`.")


def _unverified(context: FlowContext, flow: Flow) -> Finding | None:
    question = f"{flow.brief.numbered}\nHave you seen each of these hold on {context.clone.default_branch}?"
    if flow.is_verified or context.answered(flow.issue, "verify", question, flow.brief.digest):
        return None
    message = f"Nobody has recorded that each criterion of Flow #{flow.number} holds on the default branch."
    remedy = f"Have the goal-verify agent try each, and run `kernel flow complete {flow.number} --holds 'N: seen'`."
    return Finding(catalogue.FLOW_UNVERIFIED, Outcome.BLOCKED, message, remedy)


def _record(context: FlowContext, flow: Flow, holds: Sequence[str], fails: Sequence[str], ref: str) -> Finding | None:
    criteria = flow.brief.criteria
    seen, failed = _observations([*holds, *fails], len(criteria)), _observations(fails, len(criteria))
    if missing := [str(at) for at in range(1, len(criteria) + 1) if at not in seen]:
        remedy = "Try each, and give it as `--holds 'N: what was seen'` or `--fails 'N: what was seen'`."
        raise blocked(catalogue.FLOW_UNVERIFIED, f"Nothing is said of criterion {listed(missing)}.", remedy)
    record = VerificationRecord(
        digest=flow.brief.digest,
        commit=_verified_commit(context, flow, ref),
        tasks=[task.number for task in flow.tasks],
        holds=[at not in failed for at in sorted(seen)],
    )
    rows = (
        f"{at}. **{'Fails' if at in failed else 'Holds'}:** {prose(text[:_LONGEST_TEXT])} {prose(f'({seen[at]})')}"
        for at, text in enumerate(criteria, 1)
    )
    if record != flow.verification:
        body = "\n".join([record.as_comment(), f"### Verified at {record.commit}", "", *rows])
        issues.add_comment(context.client, flow.number, body)
    if not failed:
        return None
    message = f"On the default branch, criterion {listed(f'{at} ({text})' for at, text in failed.items())} fails."
    return Finding(
        catalogue.FLOW_CRITERION_FAILS, Outcome.BLOCKED, message, "Have the primary agent create a Task for it."
    )


def _observations(given: Sequence[str], count: int) -> dict[int, str]:
    found = {}
    for text in given:
        parts = _OBSERVATION.fullmatch(text)
        if not (parts and 1 <= int(parts[1]) <= count):
            remedy = f"Write `N: what was seen`, where N is from 1 to {count}."
            raise cannot_judge(
                catalogue.USAGE, f"'{text[:100]}' does not name a criterion and what was seen of it.", remedy
            )
        found[int(parts[1])] = " ".join(parts[2].split())[: 2 * _LONGEST_TEXT]
    return found


def _verified_commit(context: FlowContext, flow: Flow, ref: str) -> str:
    tip, commit = context.tip, refs.resolve(context.repo, ref)
    merges = [task.pull.merge_commit_sha for task in flow.tasks if task.pull and task.is_merged]
    if not is_ancestor(context.repo, commit, tip) or not all(
        is_ancestor(context.repo, each or "", commit) for each in merges
    ):
        message = f"{commit[:12]} is not a commit of the default branch that holds all of the Flow's work."
        remedy = "Run `git pull --ff-only` on the default branch and try the criteria there, or name it with --commit."
        raise blocked(catalogue.FLOW_WRONG_COMMIT, message, remedy)
    return commit
