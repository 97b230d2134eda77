"""A Task's checkpoints: the kernel runs the tests on its worktree as it stands, and logs what they showed."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import replace

from thin_kernel.findings import Outcome, blocked, cannot_judge, catalogue, worst
from thin_kernel.flow import rules
from thin_kernel.flow.context import FlowContext
from thin_kernel.flow.reading import read_task
from thin_kernel.flow.steps import work_on
from thin_kernel.flow.task import Task
from thin_kernel.flow.worktree import clone_in
from thin_kernel.gate.proving import open_runs
from thin_kernel.git import refs
from thin_kernel.git.snapshot import snapshot
from thin_kernel.git.trees import Tree
from thin_kernel.languages.layout import is_leftover
from thin_kernel.records.brief import short_digest
from thin_kernel.records.log import Cycle, TaskLog
from thin_kernel.results.flow import Checkpoint, LoggedCheckpointResult, Phase, TddStatusResult
from thin_kernel.results.gate import RedTest
from thin_kernel.tdd.checkpoints import (
    CheckpointResult,
    code_digest,
    green_step,
    red_step,
    regression_step,
    tests_digest,
)
from thin_kernel.tdd.evidence import Run
from thin_kernel.tdd.runs import Runs

_MOST_MARKS, _LONGEST_COMMAND = 40, 200


def red(context: FlowContext, number: int | None, positions: Sequence[int]) -> LoggedCheckpointResult:
    """Begins a cycle, in place of any that is not green yet."""
    task = read_task(context, number)
    keys = _keys(task, positions)
    done = [cycle for cycle in task.log.cycles if cycle.green]
    with _runs(context, task) as runs:
        if not runs.analysis.test_edits:
            message = "No test differs from the baseline's."
            raise blocked(
                catalogue.CHECKPOINT_NOT_RED,
                message,
                f"Write one in {context.worktree(task.slug)}, then run this again.",
            )
        step = red_step(runs, _marks(_others(task, keys)))
    cycle = Cycle(number=done[-1].number + 1 if done else 1, criteria=keys, tests=tests_digest(runs.analysis))

    def begin(log: TaskLog) -> None:
        log.cycles, log.regression = [*(each for each in log.cycles if each.green), cycle], None

    return _log(context, task, "red", step, runs, cycle, begin)


def green(context: FlowContext, number: int | None) -> LoggedCheckpointResult:
    task = read_task(context, number)
    with _runs(context, task) as runs:
        if not task.log.cycles:
            raise blocked(
                catalogue.CHECKPOINT_NO_RED, "No cycle has begun.", "Run `kernel tdd red --criterion N` first."
            )
        cycle = task.log.cycles[-1]
        if cycle.tests != tests_digest(runs.analysis):
            flags = " ".join(f"--criterion {position}" for position in _positions(task, cycle))
            remedy = f"Run `kernel tdd red {'--criterion N' if cycle.green else flags}`. Your code may stay as it is."
            raise blocked(catalogue.CHECKPOINT_TESTS_CHANGED, "The tests are not the bytes that RED ran.", remedy)
        others = _others(task, cycle.criteria)
        step = green_step(runs, _marks(others), others[-1].code if others else "")
    proved = {"green": True, "code": code_digest(runs.analysis), "red": [short_digest(id, 6) for id, _ in step.red[:5]]}

    def end(log: TaskLog) -> None:
        """Earlier cycles keep only the criteria that are still there and that this one does not cover."""
        others = [each for each in log.cycles if each.number != cycle.number]
        for each in others:
            each.criteria = [key for key in each.criteria if key in task.brief.keys and key not in cycle.criteria]
        kept = [each for each in others if each.criteria]
        seen = [mark for mark in step.seen if all(mark not in each.seen for each in kept)]
        log.cycles = [*kept, cycle.model_copy(update={**proved, "seen": seen[:_MOST_MARKS]})]

    return _log(context, task, "green", step, runs, cycle, end)


def regression(context: FlowContext, number: int | None) -> LoggedCheckpointResult:
    task = read_task(context, number)
    with _runs(context, task) as runs:
        tree = runs.analysis.change.head.id
        step = (
            CheckpointResult(Run(tree=tree, command="")) if runs.analysis.documentation_only else regression_step(runs)
        )
    return _log(context, task, "regression", step, runs, None, lambda log: setattr(log, "regression", tree))


def status(context: FlowContext, number: int | None) -> TddStatusResult:
    task = read_task(context, number)
    clone = clone_in(context, task.slug, task.branch)
    tree = clone and Tree.of(context.repo, snapshot(clone.repo, is_leftover)).id
    is_stale = task.log.regression != tree and task.log.cycles
    next = work_on(
        context, replace(task, log=task.log.model_copy(update={"regression": None})) if is_stale else task
    ).text
    return TddStatusResult(
        task=task.number,
        criteria=task.brief.criteria,
        cycles=[task.log.covers(key) for key in task.brief.keys],
        regression=tree is not None and task.log.regression == tree,
        log=task.log.checkpoints,
        next=next if clone else f"Run `kernel task status {task.number}`.",
    )


@contextmanager
def _runs(context: FlowContext, task: Task) -> Iterator[Runs]:
    """The baseline is the merge base, as it is for the gate: it moves on when the default branch is merged in."""
    rules.require_unfinished(task)
    clone = clone_in(context, task.slug, task.branch)
    if clone is None or task.log.baseline is None:
        raise rules.not_started(task)
    repo, head = clone.repo, snapshot(clone.repo, is_leftover)
    with open_runs(repo, context.tip, refs.merge_base(repo, context.tip, head), head, context.progress) as runs:
        yield runs


def _keys(task: Task, positions: Sequence[int]) -> list[str]:
    keys = task.brief.keys
    positions = positions or ([1] if len(keys) == 1 else [])
    if not positions or max(positions) > len(keys):
        criteria = "; ".join(f"{at}: {text}" for at, text in enumerate(task.brief.criteria, 1)) or "none"
        message = f"Name the criteria that the tests are for. Task #{task.number} has {criteria}."
        raise cannot_judge(catalogue.USAGE, message, "Give each as `--criterion N`.")
    return [keys[position - 1] for position in sorted({*positions})]


def _others(task: Task, keys: Sequence[str]) -> list[Cycle]:
    """The cycles that would still stand after one for these criteria."""
    return [cycle for cycle in task.log.cycles if cycle.green and {*cycle.criteria} & {*task.brief.keys} - {*keys}]


def _marks(cycles: list[Cycle]) -> set[str]:
    return {mark for cycle in cycles for mark in cycle.seen}


def _positions(task: Task, cycle: Cycle) -> list[int]:
    return [position for position, key in enumerate(task.brief.keys, 1) if key in cycle.criteria]


def _log(
    context: FlowContext,
    task: Task,
    phase: Phase,
    step: CheckpointResult,
    runs: Runs,
    cycle: Cycle | None,
    on_pass: Callable[[TaskLog], None],
) -> LoggedCheckpointResult:
    outcome = worst(step.findings)
    row = Checkpoint(
        phase=phase,
        criteria=_positions(task, cycle) if cycle else [],
        cycle=cycle.number if cycle else None,
        command=step.run.command[:_LONGEST_COMMAND],
        exit_code=step.run.exit_code,
        kind=step.red[0][1] if step.red and phase == "red" else None,
        tree=runs.analysis.change.head.id,
        status=outcome.value,
    )

    def append(log: TaskLog) -> None:
        log.checkpoints += [] if log.checkpoints[-1:] == [row] else [row]
        if outcome is Outcome.PASS:
            on_pass(log)
        elif phase == "regression":
            log.regression = None

    task = replace(task, log=context.write_log(task.issue, append))
    next = f"Commit all. The primary agent runs `kernel task submit {task.number}`."
    if phase != "regression" or (task.log.cycles and not all(map(task.log.covers, task.brief.keys))):
        next = work_on(context, task).text
    red_tests = [RedTest(id, kind) for id, kind in step.red]
    return LoggedCheckpointResult(
        step.findings, task.number, row, red_tests, next=next if outcome is Outcome.PASS else None
    )
