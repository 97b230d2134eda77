"""The result of a `flow`, `task` or `tdd` command, as lines of text."""

from collections.abc import Iterator, Mapping, Sequence

from thin_kernel.findings import Verdict, listed
from thin_kernel.render.gate import gate_facts
from thin_kernel.render.terminal import fact_lines, verdict_line
from thin_kernel.render.text import lines
from thin_kernel.results import flow as results
from thin_kernel.results.flow import Checkpoint, FlowSummary, TaskSummary
from thin_kernel.results.gate import GateSummary, RedTest
from thin_kernel.results.review import ReviewVerdict

Facts = Iterator[tuple[str, str]]
_KEPT = "kept behaviour"


def flow_lines(result: Verdict) -> Iterator[str]:
    yield from fact_lines([*_flow_facts(result), *_task_facts(result)])
    yield verdict_line(result)
    if next := _next_step(result):
        yield from fact_lines([("Next", next)])


def _next_step(result: Verdict) -> str | None:
    if isinstance(result, results.FlowStatusResult):
        return result.summary.next if result.summary else None
    return result.next if isinstance(result, results.GuidedResult) else None


def _flow_facts(result: Verdict) -> Facts:
    match result:
        case results.FlowStatusResult() if result.summary:
            yield from _flow(result.summary)
        case results.FlowCompleteResult():
            yield from _known(flow=_number(result.flow), stage=result.stage, url=result.url)
            yield from map(_checked_criterion, result.criteria or ())
        case results.FlowStageResult():
            yield from _known(flow=_number(result.flow), stage=result.stage)
        case results.PlanStartResult():
            yield from _known(flow=_number(result.flow), branch=result.branch, worktree=result.worktree)
            for template in result.templates or ():
                yield from _quoted("Template", template.path, template.text)
        case results.PlanSubmitResult():
            yield from _gated(result.gate, flow=_number(result.flow), url=result.url)
        case results.PlanMergeResult():
            yield from _gated(result.gate, flow=_number(result.flow), commit=result.commit)


def _task_facts(result: Verdict) -> Facts:
    match result:
        case results.TaskResult() if result.summary:
            yield from _task(result.summary)
        case results.TaskCreateResult():
            yield from map(_task_row, result.tasks or ())
        case results.TaskSubmitResult():
            yield from _gated(result.gate, task=_number(result.task), url=result.url)
        case results.TaskMergeResult():
            yield from _gated(result.gate, task=_number(result.task), commit=result.commit)
        case results.NextTasksResult():
            yield from _known(flow=_number(result.flow))
            yield from _task_rows(result.tasks or ())
        case results.TaskReviewResult():
            yield from _known(task=_number(result.task), review=_review(result.review))
        case results.TaskCancelResult():
            yield from _known(task=_number(result.task), state=result.state)
        case results.LoggedCheckpointResult() if result.checkpoint:
            yield from _known(task=_number(result.task))
            phase = result.checkpoint.phase
            yield "Suite" if phase == "regression" else phase.upper(), _checkpoint(result.checkpoint, result.red or ())
            yield from _known(kept=listed(result.kept or ()))
        case results.TddStatusResult():
            yield from _known(task=_number(result.task))
            cycles = {at: f"cycle {cycle}" for at, cycle in enumerate(result.cycles or (), 1) if cycle}
            kept = {at: _KEPT for at, is_kept in enumerate(result.kept or (), 1) if is_kept}
            yield from _criteria(result.criteria or (), cycles | kept)
            yield from (("Log", f"{row.phase}: {_checkpoint(row)}") for row in result.log or ())


def _known(**facts: str | None) -> Facts:
    """Label each fact that has a value with its keyword."""
    return ((name.capitalize(), text) for name, text in facts.items() if text)


def _number(issue: int | None) -> str | None:
    return f"#{issue}" if issue else None


def _gated(
    gate: GateSummary | None,
    *,
    flow: str | None = None,
    task: str | None = None,
    url: str | None = None,
    commit: str | None = None,
) -> Facts:
    """Give the facts of a submit or a merge. Head gets a line only when the gate's own lines do not show it."""
    head = gate.head if gate and not gate.base else None
    yield from _known(flow=flow, task=task, head=head, url=url, commit=commit)
    yield from gate_facts(gate)


def _flow(flow: FlowSummary) -> Facts:
    yield from _known(flow=f"#{flow.flow} {flow.title}".rstrip(), stage=flow.stage, url=flow.url)
    if answer := flow.confirmation:
        yield "Agreed", f"by {answer.by}" if answer.by else "at a terminal, which is the weaker kind"
    if flow.plan:
        yield "Plan", f"#{flow.plan.pull_request}, {flow.plan.state}"
        yield from _feedback(flow.plan.feedback)
    uncovered = flow.uncovered if flow.stage in ("tasks", "code", "review") else ()
    yield from _criteria(flow.criteria, dict.fromkeys(uncovered, "no Task serves it"))
    yield from _task_rows(flow.tasks)


def _task(task: TaskSummary) -> Facts:
    yield from _known(
        task=f"#{task.task} {task.title}".rstrip(),
        state=task.state,
        reason=task.reason,
        branch=task.branch,
        worktree=task.worktree,
        head=task.head,
        checks=task.checks,
        url=task.url,
        review=_review(task.review),
        serves=_served(task),
    )
    yield from _criteria(task.criteria, dict.fromkeys(task.kept, _KEPT))
    yield from _feedback(task.feedback or ())


def _review(review: ReviewVerdict | None) -> str | None:
    return f"specification {review.specification}, quality {review.quality} {review.notes}".strip() if review else None


def _criteria(criteria: Sequence[str], remarks: Mapping[int, str]) -> Facts:
    for position, text in enumerate(criteria, 1):
        remark = f" ({remarks[position]})" if position in remarks else ""
        yield "Criteria" if position == 1 else "", f"{position}. {text}{remark}"


def _checked_criterion(checked: results.CheckedCriterion) -> tuple[str, str]:
    tests = listed(test.name for test in checked.tests if test.state == checked.state)
    return "Criteria" if checked.criterion == 1 else "", f"{checked.criterion}. {checked.state} {tests}".rstrip()


def _feedback(feedback: Sequence[results.Feedback]) -> Facts:
    for each in feedback:
        place = ":".join(str(part) for part in (each.path, each.line) if part)
        heading = f"{each.by} failed" if each.kind == "check" else f"{each.by}, at {place}" if place else each.by
        yield from _quoted(each.kind.capitalize(), heading, each.text)


def _quoted(label: str, heading: str, text: str) -> Facts:
    yield label, heading
    yield from (("", f"| {line}".rstrip()) for line in (lines(text) if text else ()))


def _served(task: TaskSummary) -> str:
    return f"criterion {listed(map(str, task.serves))} of the Flow" if task.serves else ""


def _task_rows(tasks: Sequence[TaskSummary]) -> Facts:
    for task in tasks:
        yield _task_row(task)
        yield from _feedback(task.feedback or ())


def _task_row(task: TaskSummary) -> tuple[str, str]:
    details = [
        f"serves {listed(map(str, task.serves))}" if task.serves else None,
        f"after {listed(f'#{number}' for number in task.after)}" if task.after else None,
        f"pull request #{task.pull_request}" if task.pull_request else None,
        f"checks {task.checks}" if task.checks else None,
        task.reason,
    ]
    known = ", ".join(filter(None, details))
    return f"#{task.task}", f"{task.state:<9} {task.title}" + (f" ({known})" if known else "")


def _checkpoint(row: Checkpoint, red_tests: Sequence[RedTest] = ()) -> str:
    ran = f"`{row.command}` exited with {row.exit_code}" if row.command else "no test needed to run"
    red = listed((f"{each.id} ({each.kind})" for each in red_tests), 3)
    return f"{row.status}, {ran} on tree {row.tree[:12]}" + (f": {red}" if red else "")
