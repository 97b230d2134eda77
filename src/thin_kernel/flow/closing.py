"""Giving up a Task or a Flow, and clearing away what is finished."""

from functools import partial

from thin_kernel.findings import Finding, blocked, catalogue, listed
from thin_kernel.flow import rules
from thin_kernel.flow.context import FlowContext, needs_a_person
from thin_kernel.flow.model import Flow
from thin_kernel.flow.reading import read_flow, read_task, with_tasks
from thin_kernel.flow.status import next_in_flow
from thin_kernel.flow.task import Task
from thin_kernel.flow.task_graph import draw_graph, links_in
from thin_kernel.flow.worktree import retire, tidying
from thin_kernel.github import issues
from thin_kernel.github.pulls import close_pull
from thin_kernel.pulls.tasks import open_tasks
from thin_kernel.records.thread import Thread
from thin_kernel.results.flow import FlowStageResult, TaskCancelResult, TaskState


def cancel_task(context: FlowContext, number: int | None, *, unblock: bool) -> TaskCancelResult:
    """Give a Task up, with a person's consent if it has started or is the last to serve a criterion.

    `unblock` lets its dependants go on without it.
    """
    with context.turn():
        flow, task = rules.driven_task(context, number, closed_too=True)
        if not task.is_finished and (task.log.baseline or task.pull):
            _confirm_cancel(context, task)
        elif not task.is_finished and flow.issue.is_open:
            _confirm_if_the_last(context, with_tasks(context, flow), task)
        _close(context, task)
        for other in links_in(context, flow).tasks if unblock and not task.is_merged else ():
            if other.issue.is_open and any(
                each.id == task.issue.id for each in issues.blockers(context.client, other.issue)
            ):
                issues.remove_blocker(context.client, other.issue, task.issue)
        draw_graph(context, links_in(context, flow))
        left = tidy_tasks(context, [task])
    state: TaskState = "merged" if task.is_merged else "cancelled"
    return TaskCancelResult(left, task.number, state, next=next_in_flow(context, flow.number))


def cancel_flow(context: FlowContext, number: int | None) -> FlowStageResult:
    """Close a Flow with its Tasks. Any agent may carry out what a person has decided, so this asks for no lease."""
    with context.turn():
        flow = with_tasks(context, read_flow(context, number))
        if flow.issue.is_completed and all(task.is_finished for task in flow.tasks):
            raise blocked(catalogue.FLOW_CLOSED, f"Flow #{flow.number} is complete.", "Nothing is left to cancel.")
        question = (
            f"Cancel Flow #{flow.number}, and close its Tasks and pull requests? Their branches are pushed and kept."
        )
        if not (flow.thread.answers("cancel") or context.answered(flow.issue, "cancel", question)):
            raise needs_a_person(
                catalogue.CANCEL_UNCONFIRMED, f"No person has agreed to cancel #{flow.number}.", flow.issue
            )
        tasks = [*flow.tasks, *strays(context, flow)]
        for task in tasks:
            _close(context, task)
        if flow.plan:
            close_pull(context.client, flow.plan)
        issues.close_issue(context.client, flow.issue, completed=False)
        rules.let_go(context, flow)
        places = [(task.slug, task.branch, task.pull) for task in own_places(context, tasks)]
        left: list[Finding] = []
        for place in (*places, (flow.plan_slug, flow.plan_branch, flow.plan)):
            left += tidying(partial(retire, context, *place, lambda: None), f"kernel flow cancel {flow.number}")
    return FlowStageResult(tuple(left), flow.number, "cancelled")


def tidy_tasks(context: FlowContext, tasks: list[Task]) -> tuple[Finding, ...]:
    left: list[Finding] = []
    for task in own_places(context, tasks):
        work = partial(retire, context, task.slug, task.branch, task.pull, partial(_confirm_cancel, context, task))
        left += tidying(work, f"kernel task {'merge' if task.is_merged else 'cancel'} {task.number}")
    return tuple(left)


def own_places(context: FlowContext, tasks: list[Task]) -> list[Task]:
    """Give the slug and branch of each finished Task whose name, and so whose worktree, no later Task has taken."""
    latest = {task.slug: task for task in sorted(tasks, key=lambda task: task.number) if task.record}
    taken = {record.slug for issue, record in open_tasks(context.client) if all(issue.id != t.issue.id for t in tasks)}
    return [task for slug, task in latest.items() if slug not in taken]


def strays(context: FlowContext, flow: Flow) -> list[Task]:
    """List the open Tasks of the Flow that are not among its sub-issues, as after a create that was cut short."""
    own = (issue for issue, record in open_tasks(context.client) if record.flow == flow.number)
    return [read_task(context, issue.number) for issue in own if not flow.task_with(issue.id)]


def _close(context: FlowContext, task: Task) -> None:
    """Close a Flow's Task. A sub-issue that a person made is left to that person."""
    if task.record:
        if task.open_pull:
            close_pull(context.client, task.open_pull)
        issues.close_issue(context.client, task.issue, completed=task.is_merged)


def _confirm_cancel(context: FlowContext, task: Task) -> None:
    question = (
        f"Give up what Task #{task.number} has not merged, and remove its worktree? Its branch is pushed and kept."
    )
    _require_consent(context, task, question, f"Task #{task.number} has work that has not merged")


def _confirm_if_the_last(context: FlowContext, flow: Flow, task: Task) -> None:
    served = flow.served_by(task)
    if alone := [str(at) for at in served if [each.number for each in flow.tasks_for(at)] == [task.number]]:
        why = f"No Task but #{task.number} serves criterion {listed(alone)} of Flow #{flow.number}"
        _require_consent(context, task, f"{why}. Cancel it?", why)


def _require_consent(context: FlowContext, task: Task, question: str, why: str) -> None:
    thread = Thread.read(context.client, task.issue)
    if not (thread.answers("cancel") or context.answered(task.issue, "cancel", question)):
        raise needs_a_person(
            catalogue.CANCEL_UNCONFIRMED, f"{why}, and no person has agreed to give it up.", task.issue
        )
