"""Starting a Task, when it is its turn."""

from thin_kernel.findings import blocked, catalogue, listed
from thin_kernel.flow import rules
from thin_kernel.flow.context import FlowContext
from thin_kernel.flow.model import Flow
from thin_kernel.flow.reading import read_task, with_tasks
from thin_kernel.flow.status import task_details
from thin_kernel.flow.task import Task
from thin_kernel.flow.task_steps import task_steps, work_on
from thin_kernel.flow.worktree import earlier_work, open_worktree
from thin_kernel.git import refs
from thin_kernel.results.flow import TaskResult


def start(context: FlowContext, number: int | None) -> TaskResult:
    """Start a Task. A Task that has started already gets its worktree back, in this clone or another."""
    with context.turn():
        flow, task = rules.driven_task(context, number)
        rules.require_unfinished(task)
        if why := task.why_stuck(context.profile):
            if not context.answered(task.issue, "retry", f"Task #{task.number} waits: {why}. May it go on?"):
                raise rules.stuck(task, why)
        elif task.log.baseline is None:
            rules.require_confirmation(context, flow)
            _require_startable(context, with_tasks(context, flow), task)
        inside = open_worktree(context, task.slug, task.branch, task.issue)
        baseline = refs.merge_base(inside, context.tip, refs.resolve(inside, "HEAD"))
        context.write_log(task.issue, lambda log: setattr(log, "baseline", log.baseline or baseline))
    notes = earlier_work(inside, baseline) if task.log.baseline is None else ()
    task = read_task(context, task.number)
    step = next(task_steps(context, flow, task), None) or work_on(context, task)
    return TaskResult(notes, task_details(context, flow, task), next=step.told_to(context.caller.role).text)


def _require_startable(context: FlowContext, flow: Flow, task: Task) -> None:
    if not flow.task_with(task.issue.id):
        remedy = "Run the `kernel task create` that made it again, or cancel it."
        raise blocked(catalogue.TASK_BAD_LINK, f"#{task.number} is not a sub-issue of Flow #{flow.number}.", remedy)
    rules.require_baseline(flow)
    if unmet := flow.unmet(task):
        message = f"Task #{task.number} waits for {listed(f'#{issue.number}' for issue in unmet)} to merge."
        closed = next((issue.number for issue in unmet if not issue.is_open), None)
        remedy = (
            f"#{closed} was closed unmerged. Create its replacement, or run `kernel task cancel {closed} --unblock`."
        )
        raise blocked(
            catalogue.TASK_PREREQUISITES, message, remedy if closed else f"Run `kernel task next --flow {flow.number}`."
        )
    if not flow.free_slots(context.profile):
        message = (
            f"{context.profile.max_parallel_tasks} Tasks are running, which is the Profile's `max parallel tasks`."
        )
        raise blocked(catalogue.TASK_LIMIT, message, f"Finish one first: run `kernel flow status {flow.number}`.")
