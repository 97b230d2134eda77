"""Where a Flow or a Task stands. Nothing here writes to GitHub."""

from thin_kernel.flow.context import FlowContext
from thin_kernel.flow.model import Flow
from thin_kernel.flow.reading import read_flow, read_task, with_tasks
from thin_kernel.flow.steps import Step, first_of, flow_steps, task_steps
from thin_kernel.flow.task import Task
from thin_kernel.results.flow import (
    Confirmation,
    FlowStatusResult,
    FlowSummary,
    NextTasksResult,
    PlanningPull,
    TaskStatusResult,
    TaskSummary,
)


def status(context: FlowContext, number: int | None) -> FlowStatusResult:
    return FlowStatusResult(summary=flow_summary(context, number))


def flow_summary(context: FlowContext, number: int | None) -> FlowSummary:
    flow = with_tasks(context, read_flow(context, number), thorough=False)
    answer, step = flow.confirmation, first_of(flow_steps(context, flow))
    plan = None
    if flow.plan:
        plan = PlanningPull(flow.plan.number, "merged" if flow.plan.merged_at else flow.plan.state)
    return FlowSummary(
        flow=flow.number,
        title=flow.issue.title,
        url=flow.issue.html_url,
        stage=flow.stage,
        goal=flow.brief.goal,
        criteria=flow.brief.criteria,
        confirmation=Confirmation(answer.record.how, answer.record.by) if answer else None,
        plan=plan,
        tasks=[task_summary(context, flow, task) for task in flow.tasks],
        command=step.command,
        next=step.text,
    )


def task_status(context: FlowContext, number: int | None) -> TaskStatusResult:
    task = read_task(context, number)
    assert task.record
    flow = with_tasks(context, read_flow(context, task.record.flow))
    step = next(task_steps(context, flow, task), Step(None, f"Run `kernel flow status {flow.number}`."))
    return TaskStatusResult(summary=task_summary(context, flow, task), next=step.text, command=step.command)


def next_tasks(context: FlowContext, number: int | None) -> NextTasksResult:
    """List the Tasks that are to be tried again, then as many new ones as there is room for."""
    flow, profile = with_tasks(context, read_flow(context, number)), context.profile
    may_start = flow.stage in ("tasks", "code", "review")
    ready = flow.in_state(profile, "ready")[: flow.free_slots(profile)] if may_start else []
    offered = [*flow.in_state(profile, "retry"), *ready]
    steps = [step for task in offered for step in task_steps(context, flow, task)] or list(flow_steps(context, flow))
    step = first_of(steps)
    return NextTasksResult(
        flow=flow.number,
        tasks=[task_summary(context, flow, task) for task in offered],
        stuck=[task.number for task in flow.in_state(profile, "stuck")],
        command=step.command,
        next=step.text,
    )


def task_summary(context: FlowContext, flow: Flow, task: Task) -> TaskSummary:
    state, log = flow.state_of(task, context.profile), task.log
    is_here = task.record and context.has_worktree(task.slug, task.branch)
    reasons = {"stuck": task.why_stuck(context.profile), "retry": task.why_again}
    return TaskSummary(
        task=task.number,
        title=task.issue.title,
        url=task.issue.html_url,
        state=state,
        reason=reasons.get(state),
        criteria=task.brief.criteria,
        after=flow.prerequisites(task),
        branch=task.branch or None,
        worktree=str(context.worktree(task.slug)) if is_here else None,
        baseline=log.baseline,
        pull_request=task.pull.number if task.pull else None,
        head=task.pull.head.sha if task.pull else None,
        checks=task.checks,
        review=log.review,
        failures=task.failures,
        checkpoints=len(log.checkpoints) + log.dropped,
    )
