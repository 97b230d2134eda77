"""Where a Flow or a Task stands. Nothing here writes to GitHub."""

from dataclasses import replace

from thin_kernel.flow.advice import Step, first_of
from thin_kernel.flow.context import FlowContext
from thin_kernel.flow.feedback import feedback_on
from thin_kernel.flow.model import Flow
from thin_kernel.flow.reading import read_flow, read_task, with_tasks
from thin_kernel.flow.steps import flow_steps
from thin_kernel.flow.task import Task
from thin_kernel.flow.task_steps import task_steps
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


def next_in_flow(context: FlowContext, number: int) -> str:
    """Say what to do next about a Flow that a command has just moved on."""
    flow = with_tasks(context, read_flow(context, number), thorough=False)
    return first_of(flow_steps(context, flow), context.caller.role).text


def flow_summary(context: FlowContext, number: int | None) -> FlowSummary:
    """Sum a Flow up. Feedback costs requests, so only the first Task that has any gets it."""
    flow = with_tasks(context, read_flow(context, number), thorough=False)
    answer, advice = flow.confirmation, first_of(flow_steps(context, flow), context.caller.role)
    plan = None
    if flow.plan:
        state = "merged" if flow.plan.merged_at else flow.plan.state
        plan = PlanningPull(flow.plan.number, state, feedback_on(context.client, flow.plan_progress))
    troubled = next((task for task in flow.tasks if task.pull_progress and task.pull_progress.trouble), None)
    return FlowSummary(
        flow=flow.number,
        title=flow.issue.title,
        url=flow.issue.html_url,
        stage=flow.stage,
        goal=flow.brief.goal,
        criteria=flow.brief.criteria,
        uncovered=flow.uncovered,
        confirmation=Confirmation(answer.record.how, answer.record.by) if answer else None,
        plan=plan,
        tasks=[(task_details if task is troubled else task_summary)(context, flow, task) for task in flow.tasks],
        command=advice.command,
        role=advice.role,
        next=advice.text,
    )


def task_status(context: FlowContext, number: int | None) -> TaskStatusResult:
    task = read_task(context, number)
    assert task.record
    flow = with_tasks(context, read_flow(context, task.record.flow))
    step = next(task_steps(context, flow, task), Step(None, f"Run `kernel flow status {flow.number}`."))
    command, role, text = step.told_to(context.caller.role)
    return TaskStatusResult(summary=task_details(context, flow, task), next=text, command=command, role=role)


def next_tasks(context: FlowContext, number: int | None) -> NextTasksResult:
    """List the Tasks that are to be tried again, then as many new ones as there is room for."""
    flow, profile = with_tasks(context, read_flow(context, number)), context.profile
    may_start = flow.stage in ("tasks", "code", "review")
    ready = flow.in_state(profile, "ready")[: flow.free_slots(profile)] if may_start else []
    offered = [*flow.in_state(profile, "retry"), *ready]
    steps = [] if flow.uncovered else [step for task in offered for step in task_steps(context, flow, task)]
    advice = first_of(steps or flow_steps(context, flow), context.caller.role)
    return NextTasksResult(
        flow=flow.number,
        tasks=[task_details(context, flow, task) for task in offered],
        stuck=[task.number for task in flow.in_state(profile, "stuck")],
        command=advice.command,
        role=advice.role,
        next=advice.text,
    )


def task_details(context: FlowContext, flow: Flow, task: Task) -> TaskSummary:
    """Sum a Task up, with what people and CI have said against its pull request."""
    return replace(task_summary(context, flow, task), feedback=feedback_on(context.client, task.pull_progress))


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
        serves=flow.served_by(task),
        kept=[position for position, key in enumerate(task.brief.keys, 1) if log.keeps(key)],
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
