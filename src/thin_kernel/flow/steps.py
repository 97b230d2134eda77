"""What to do next about a Flow or a Task."""

import shlex
from collections.abc import Iterable, Iterator
from typing import NamedTuple

from thin_kernel.findings import catalogue, listed
from thin_kernel.flow.context import FlowContext
from thin_kernel.flow.model import Flow
from thin_kernel.flow.task import Task
from thin_kernel.git import refs


class Step(NamedTuple):
    """A step says what to do next. `command` is None when there is nothing to do but wait, for CI or for a person."""

    command: str | None
    text: str


def first_of(steps: Iterable[Step]) -> Step:
    """Choose the first step that has a command, or else the first step."""
    return min(steps, key=lambda step: step.command is None)


def work_on(context: FlowContext, task: Task) -> Step:
    """Give the next checkpoint of a Task whose worktree is here."""
    log, where = task.log, f"In {context.worktree(task.slug)},"
    again = f"Task #{task.number} needs more work: {task.why_again}. " if task.why_again else ""
    if task.checks == "behind" and _head_of(context, task) == task.log.submitted:
        return _run(f"kernel sync --repo {shlex.quote(str(context.worktree(task.slug)))}", f"{again}Run")
    if log.cycles and not log.cycles[-1].green:
        return _run(f"kernel tdd green --task {task.number}", f"{again}{where} write the code, then run")
    if position := next((at for at, key in enumerate(task.brief.keys, 1) if not log.covers(key)), None):
        command = f"kernel tdd red --task {task.number} --criterion {position}"
        step = _run(command, f"{again}{where} write a test of criterion {position}, then run")
        if not log.regression or log.cycles or catalogue.TASK_UNCOVERED in (log.refused or ""):
            hint = "If it holds on the baseline already, name it together with a criterion whose test does fail."
            hint = hint if log.cycles else "A change with no new behaviour needs only `kernel tdd regression`."
            return step._replace(text=f"{step.text} {hint}")
    if again or not log.regression:
        command = f"kernel tdd regression --task {task.number}"
        lead = f"{again}{where} {'mend that, ' if again else ''}commit all"
        return Step(command, f"{lead}, then run `{command}` and `kernel task submit {task.number}`.")
    return _run(f"kernel task submit {task.number}", f"{where} commit all, then run")


def _head_of(context: FlowContext, task: Task) -> str | None:
    return refs.find_commit(context.repo, f"refs/heads/{task.branch}")


def _run(command: str, lead: str = "Run") -> Step:
    return Step(command, f"{lead} `{command}`.")


def _person(what: str) -> Step:
    return Step(None, f"Stop and tell a person: {what}.")


def flow_steps(context: FlowContext, flow: Flow) -> Iterator[Step]:
    """Give a Flow's next steps, of which there is at least one."""
    number, plan = flow.number, flow.plan
    if not flow.issue.is_open:
        yield Step(None, "Nothing to do.")
    elif flow.thread.answers("cancel"):
        yield _run(f"kernel flow cancel {number}", "A person has called it off. Run")
    elif not flow.confirmation:
        yield _person(f"the requirements at {flow.issue.html_url} need their confirmation")
    elif not flow.has_baseline and plan and plan.state == "open":
        yield _run(f"kernel flow plan merge {number}", "Once the Planning PR's checks have passed, run")
    elif context.has_worktree(flow.plan_slug, flow.plan_branch):
        if plan and plan.merged_at:
            yield _run(f"kernel flow plan merge {number}", "To clear the planning worktree away, run")
        elif not context.is_ready(flow.plan_slug):
            yield _run(f"kernel flow plan start {number}")
        else:
            yield _run(
                f"kernel flow plan submit {number}", f"Commit the plan in {context.worktree(flow.plan_slug)}, then run"
            )
    elif not flow.has_baseline:
        yield _run(f"kernel flow plan start {number}")
    else:
        yield from _work_steps(context, flow)


def _work_steps(context: FlowContext, flow: Flow) -> Iterator[Step]:
    order = ("merged", "reviewed", "review", "retry", "ready", "running", "stuck", "checking", "pending", "manual")
    steps = [
        step
        for state in order
        for task in flow.in_state(context.profile, state)
        for step in task_steps(context, flow, task)
    ]
    yield from steps
    if unfinished := [f"#{task.number}" for task in flow.tasks if not task.is_finished]:
        yield Step(None, f"Wait for {listed(unfinished)}.")
    elif flow.is_verified:
        yield _run(f"kernel flow complete {flow.number}")
    elif flow.stage == "tasks" or flow.verification:
        yield _run(f"kernel task create TITLE --flow {flow.number} --criterion TEXT", "For each piece of work, run")
    else:
        command = f"kernel flow complete {flow.number} --holds 'N: what was seen'"
        yield _run(command, "Have the goal-verify agent try each criterion on the default branch, and run")


def task_steps(context: FlowContext, flow: Flow, task: Task) -> Iterator[Step]:
    number, state, pull = task.number, flow.state_of(task, context.profile), task.open_pull
    is_last_of_its_name = all(other.slug != task.slug or other.number <= number for other in flow.tasks)
    is_here = bool(task.record) and is_last_of_its_name and context.has_worktree(task.slug, task.branch)
    if state == "merged" and task.record and (is_here or task.issue.is_open):
        yield _run(f"kernel task merge {number}", f"Task #{number} has merged. To clear it away, run")
    elif task.is_called_off and not task.is_finished:
        yield _run(f"kernel task cancel {number}", f"A person has called Task #{number} off. Run")
    elif state == "reviewed" and pull:
        waits = _person(f"{pull.html_url} needs their approval")
        yield waits if task.checks == "approval" else _run(f"kernel task merge {number}")
    elif state == "review" and pull:
        command = f"kernel task review {number} --head {pull.head.sha} --specification pass|block --quality pass|block"
        yield _run(command, f"Have the reviewer agent read {pull.html_url}, and run")
    elif state in ("running", "retry"):
        yield (
            work_on(context, task) if is_here and context.is_ready(task.slug) else _run(f"kernel task start {number}")
        )
    elif state == "ready" and flow.free_slots(context.profile):
        yield _run(f"kernel task start {number}")
    else:
        yield from _obstacles(context, flow, task, state)


def _obstacles(context: FlowContext, flow: Flow, task: Task, state: str) -> Iterator[Step]:
    if state == "stuck":
        yield _person(f"{task.issue.html_url} waits, since {task.why_stuck(context.profile)}")
    elif state == "checking":
        yield Step(None, f"Wait for the checks of Task #{task.number}, then run `kernel flow status {flow.number}`.")
    elif state == "manual":
        yield _person(f"{task.issue.html_url} is a sub-issue that the kernel did not make, so it is theirs to close")
    elif state == "pending" and (closed := next((each.number for each in flow.unmet(task) if not each.is_open), None)):
        command = f"kernel task create TITLE --flow {flow.number} --replaces {closed} --criterion TEXT"
        unblock = f"`kernel task cancel {closed} --unblock`"
        yield Step(command, f"Task #{task.number} needs #{closed}, which is cancelled. Run `{command}`, or {unblock}.")
