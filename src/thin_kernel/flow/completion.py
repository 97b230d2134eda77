"""Closing a Flow: its work is finished, its worktrees are gone, and each criterion was seen to hold."""

from collections.abc import Sequence
from dataclasses import replace

from thin_kernel.findings import Outcome, blocked, catalogue, listed
from thin_kernel.flow import rules
from thin_kernel.flow.closing import strays, tidy_tasks
from thin_kernel.flow.context import FlowContext
from thin_kernel.flow.model import Flow
from thin_kernel.flow.planning import tidy_plan
from thin_kernel.flow.reading import with_tasks
from thin_kernel.flow.verification import read_observations, verify
from thin_kernel.github import issues
from thin_kernel.results.flow import FlowCompleteResult


def complete(
    context: FlowContext, number: int | None, holds: Sequence[str], fails: Sequence[str], commit: str
) -> FlowCompleteResult:
    """Close a Flow whose criteria hold.

    `holds` and `fails` come from goal-verify, each as `N: what was seen`, and `commit` is where goal-verify looked.
    The tests may take long, so they run outside the lock that other commands wait for.
    """
    flow = _finished_flow(context, number)
    result = FlowCompleteResult(flow=flow.number, stage=flow.stage)
    if flow.issue.is_open:
        for task in flow.tasks:
            issues.close_issue(context.client, task.issue, completed=True)  # a person's merge may have left it open
        observed = read_observations(context, flow, holds, fails, commit) if holds or fails else None
        if (result := verify(context, flow, observed)).outcome is not Outcome.PASS:
            return result
    with context.turn():
        flow = _finished_flow(context, flow.number)
        if left := (*tidy_plan(context, flow), *tidy_tasks(context, [task for task in flow.tasks if task.is_finished])):
            return replace(result, findings=left)
        issues.close_issue(context.client, flow.issue, completed=True)
        rules.let_go(context, flow)
    return replace(result, stage="done", url=flow.issue.html_url)


def _finished_flow(context: FlowContext, number: int | None) -> Flow:
    """Read a Flow that is complete, or whose Tasks are all finished."""
    flow = with_tasks(context, rules.driven_flow(context, number, closed_too=True))
    if flow.issue.is_completed:
        return flow
    if not flow.issue.is_open:
        raise blocked(catalogue.FLOW_CLOSED, f"Flow #{flow.number} was cancelled.", "Open a new Flow.")
    rules.require_confirmation(context, flow)
    rules.require_baseline(flow)
    if unfinished := [f"#{task.number}" for task in (*flow.tasks, *strays(context, flow)) if not task.is_finished]:
        message = f"Neither merged nor cancelled: {listed(unfinished)}."
        raise blocked(catalogue.FLOW_UNFINISHED, message, f"Run `kernel flow status {flow.number}`.")
    return flow
