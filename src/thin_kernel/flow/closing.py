"""Giving up a Task or a Flow, and clearing away what is finished."""

from functools import partial

from thin_kernel.findings import Finding, blocked, catalogue
from thin_kernel.flow import rules
from thin_kernel.flow.board import draw_graph, links_in
from thin_kernel.flow.desk import Desk, needs_a_person
from thin_kernel.flow.model import Flow
from thin_kernel.flow.reading import read_flow, read_task, with_tasks
from thin_kernel.flow.task import Task
from thin_kernel.flow.workplace import retire, tidying
from thin_kernel.github import issues
from thin_kernel.github.pulls import close_pull
from thin_kernel.pulls.tasks import open_tasks
from thin_kernel.records.thread import Thread
from thin_kernel.results.flow import FlowStageResult, TaskCancelResult, TaskState


def cancel_task(desk: Desk, number: int | None, *, unblock: bool) -> TaskCancelResult:
    """One that has not started needs nobody's consent. `unblock` lets its dependants go on without it."""
    with desk.turn():
        flow, task = rules.driven_task(desk, number, closed_too=True)
        if not task.is_finished and (task.log.baseline or task.pull):
            _confirm_cancel(desk, task)
        _close(desk, task)
        for other in links_in(desk, flow).tasks if unblock and not task.is_merged else ():
            if other.issue.is_open and any(
                each.id == task.issue.id for each in issues.blockers(desk.client, other.issue)
            ):
                issues.remove_blocker(desk.client, other.issue, task.issue)
        draw_graph(desk, links_in(desk, flow))
        left = tidy_tasks(desk, [task])
    state: TaskState = "merged" if task.is_merged else "cancelled"
    return TaskCancelResult(left, task.number, state, next=f"Run `kernel flow status {flow.number}`.")


def cancel_flow(desk: Desk, number: int | None) -> FlowStageResult:
    """Any agent may carry out what a person has decided, so this asks for no lease."""
    with desk.turn():
        flow = with_tasks(desk, read_flow(desk, number))
        if flow.issue.is_completed and all(task.is_finished for task in flow.tasks):
            raise blocked(catalogue.FLOW_CLOSED, f"Flow #{flow.number} is complete.", "Nothing is left to cancel.")
        question = (
            f"Cancel Flow #{flow.number}, and close its Tasks and pull requests? Their branches are pushed and kept."
        )
        if not (flow.thread.answers("cancel") or desk.answered(flow.issue, "cancel", question)):
            raise needs_a_person(
                catalogue.CANCEL_UNCONFIRMED, f"No person has agreed to cancel #{flow.number}.", flow.issue
            )
        tasks = [*flow.tasks, *strays(desk, flow)]
        for task in tasks:
            _close(desk, task)
        if flow.plan:
            close_pull(desk.client, flow.plan)
        issues.close_issue(desk.client, flow.issue, completed=False)
        rules.let_go(desk, flow)
        places = [(task.slug, task.branch, task.pull) for task in own_places(desk, tasks)]
        left: list[Finding] = []
        for place in (*places, (flow.plan_slug, flow.plan_branch, flow.plan)):
            left += tidying(partial(retire, desk, *place, lambda: None), f"kernel flow cancel {flow.number}")
    return FlowStageResult(tuple(left), flow.number, "cancelled")


def tidy_tasks(desk: Desk, tasks: list[Task]) -> tuple[Finding, ...]:
    left: list[Finding] = []
    for task in own_places(desk, tasks):
        work = partial(retire, desk, task.slug, task.branch, task.pull, partial(_confirm_cancel, desk, task))
        left += tidying(work, f"kernel task {'merge' if task.is_merged else 'cancel'} {task.number}")
    return tuple(left)


def own_places(desk: Desk, tasks: list[Task]) -> list[Task]:
    """Those of these finished Tasks whose name, and so whose worktree, no later Task has taken."""
    latest = {task.slug: task for task in sorted(tasks, key=lambda task: task.number) if task.record}
    taken = {record.slug for issue, record in open_tasks(desk.client) if all(issue.id != t.issue.id for t in tasks)}
    return [task for slug, task in latest.items() if slug not in taken]


def strays(desk: Desk, flow: Flow) -> list[Task]:
    """Open Tasks of the Flow that are not among its sub-issues, as after a create that was cut short."""
    own = (issue for issue, record in open_tasks(desk.client) if record.flow == flow.number)
    return [read_task(desk, issue.number) for issue in own if not flow.task_with(issue.id)]


def _close(desk: Desk, task: Task) -> None:
    """A sub-issue that a person made is left to them."""
    if task.record:
        if task.open_pull:
            close_pull(desk.client, task.open_pull)
        issues.close_issue(desk.client, task.issue, completed=task.is_merged)


def _confirm_cancel(desk: Desk, task: Task) -> None:
    question = (
        f"Give up what Task #{task.number} has not merged, and remove its worktree? Its branch is pushed and kept."
    )
    if not (Thread.read(desk.client, task.issue).answers("cancel") or desk.answered(task.issue, "cancel", question)):
        message = f"Task #{task.number} has work that has not merged, and no person has agreed to give it up."
        raise needs_a_person(catalogue.CANCEL_UNCONFIRMED, message, task.issue)
