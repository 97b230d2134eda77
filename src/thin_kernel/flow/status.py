"""Where a Flow or a Task stands. Nothing here writes to GitHub."""

from thin_kernel.findings import Verdict
from thin_kernel.flow.desk import Desk
from thin_kernel.flow.model import Flow
from thin_kernel.flow.reading import read_flow, read_task, with_tasks
from thin_kernel.flow.steps import Step, first_of, flow_steps, task_steps
from thin_kernel.flow.task import Task


def status(desk: Desk, number: int | None) -> Verdict:
    flow = with_tasks(desk, read_flow(desk, number), thorough=False)
    answer, plan = flow.confirmation, flow.plan
    fields = {
        "flow": flow.number,
        "title": flow.issue.title,
        "url": flow.issue.html_url,
        "stage": flow.stage,
        "goal": flow.brief.goal,
        "criteria": list(flow.brief.criteria),
        "confirmation": answer and {"how": answer.record.how, "by": answer.record.by},
        "plan": plan and {"pull_request": plan.number, "state": "merged" if plan.merged_at else plan.state},
        "tasks": [described(desk, flow, task) for task in flow.tasks],
        **first_of(flow_steps(desk, flow)),
    }
    return Verdict(fields=fields)


def task_status(desk: Desk, number: int | None) -> Verdict:
    task = read_task(desk, number)
    assert task.record
    flow = with_tasks(desk, read_flow(desk, task.record.flow))
    step = next(task_steps(desk, flow, task), Step(None, f"Run `kernel flow status {flow.number}`."))
    return Verdict(fields={**described(desk, flow, task), **first_of([step])})


def next_tasks(desk: Desk, number: int | None) -> Verdict:
    """Those that are to be tried again, then as many new ones as there is room for."""
    flow, profile = with_tasks(desk, read_flow(desk, number)), desk.profile
    may_start = flow.stage in ("tasks", "code", "review")
    ready = flow.in_state(profile, "ready")[: flow.free_slots(profile)] if may_start else []
    offered = [*flow.in_state(profile, "retry"), *ready]
    steps = [step for task in offered for step in task_steps(desk, flow, task)] or list(flow_steps(desk, flow))
    fields = {
        "flow": flow.number,
        "tasks": [described(desk, flow, task) for task in offered],
        "stuck": [task.number for task in flow.in_state(profile, "stuck")],
    }
    return Verdict(fields={**fields, **first_of(steps)})


def described(desk: Desk, flow: Flow, task: Task) -> dict[str, object]:
    state, log = flow.state_of(task, desk.profile), task.log
    is_here = task.record and desk.has_worktree(task.slug, task.branch)
    return {
        "task": task.number,
        "title": task.issue.title,
        "url": task.issue.html_url,
        "state": state,
        "reason": task.why_stuck(desk.profile) if state == "stuck" else task.why_again if state == "retry" else None,
        "criteria": list(task.brief.criteria),
        "after": flow.prerequisites(task),
        "branch": task.branch or None,
        "worktree": str(desk.worktree(task.slug)) if is_here else None,
        "baseline": log.baseline,
        "pull_request": task.pull and task.pull.number,
        "head": task.pull and task.pull.head.sha,
        "checks": task.checks,
        "review": log.review and log.review.model_dump(),
        "failures": task.failures,
        "checkpoints": len(log.checkpoints) + log.dropped,
    }
