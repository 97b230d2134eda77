"""A Task's checkpoints: the kernel runs the tests on its worktree as it stands, and logs what they showed."""

import shlex
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import replace

from thin_kernel.findings import Finding, Outcome, blocked, cannot_judge, catalogue, listed, worst
from thin_kernel.flow import rules
from thin_kernel.flow.advice import Step, spelled_out
from thin_kernel.flow.context import FlowContext
from thin_kernel.flow.reading import read_task
from thin_kernel.flow.task import Task
from thin_kernel.flow.task_steps import checkpoint_command, work_on
from thin_kernel.flow.worktree import clone_in
from thin_kernel.gate.proving import open_runs
from thin_kernel.git import refs
from thin_kernel.git.snapshot import snapshot
from thin_kernel.git.trees import Tree
from thin_kernel.languages.layout import is_leftover
from thin_kernel.records.brief import short_digest
from thin_kernel.records.log import Cycle, KeptBehaviour, TaskLog
from thin_kernel.results.flow import Checkpoint, LoggedCheckpointResult, Phase, TddStatusResult
from thin_kernel.results.gate import RedTest
from thin_kernel.tdd.checkpoints import (
    AS_KEPT,
    CheckpointResult,
    code_digest,
    green_step,
    red_step,
    regression_step,
    tests_digest,
)
from thin_kernel.tdd.evidence import Run
from thin_kernel.tdd.kept import kept_step
from thin_kernel.tdd.recorded import count_tests, each_of, ids_within
from thin_kernel.tdd.runs import Runs

_MOST_MARKS, _LONGEST_COMMAND, _KEPT_CHARACTERS = 40, 200, 300


def red(context: FlowContext, number: int | None, positions: Sequence[int]) -> LoggedCheckpointResult:
    """Begin a cycle, in place of any that is not green yet."""
    task = read_task(context, number)
    keys = _keys(task, positions or _the_only_one(task))
    again = checkpoint_command("red", task, _positions(task, keys))
    with _runs(context, task) as runs:
        if not runs.analysis.test_edits:
            remedy = f"Write one in {context.worktree(task.slug)}, then run `{again}`."
            raise blocked(catalogue.CHECKPOINT_NOT_RED, "No test differs from the baseline's.", remedy)
        step = red_step(runs, _marks(_others(task, keys)))
    cycle = _new_cycle(task, keys, runs)

    def begin(log: TaskLog) -> None:
        log.cycles, log.regression = [*(each for each in log.cycles if each.green), cycle], None

    row = checkpoint_row("red", step, _positions(task, keys), cycle.number, runs.analysis.change.head.id)
    as_kept = checkpoint_command("green", task, (), *(f"--kept {position}" for position in row.criteria))
    return spelled_out(_log(context, task, row, step, begin), {"kernel tdd red": again, AS_KEPT: as_kept})


def green(
    context: FlowContext, number: int | None, positions: Sequence[int], kept: Sequence[int], tests: Sequence[str]
) -> LoggedCheckpointResult:
    """End a cycle, and record kept behaviour. With `positions` this is a whole cycle, since GREEN runs RED too."""
    task = read_task(context, number)
    if both := {*positions} & {*kept}:
        message = f"Criterion {min(both)} cannot be both new behaviour and kept behaviour."
        raise cannot_judge(catalogue.USAGE, message, "Give it as --criterion or as --kept.")
    kept_keys = _keys(task, kept) if kept else []
    flags = [*(f"--kept {each}" for each in kept), *(f"--test {shlex.quote(name)}" for name in tests)]
    with _runs(context, task) as runs:
        cycle = _cycle_to_end(task, positions, runs, may_lack_one=bool(kept))
        again = checkpoint_command("green", task, _positions(task, cycle.criteria) if cycle else (), *flags)
        result = _end_cycle(context, task, runs, cycle, kept_keys) if cycle else LoggedCheckpointResult()
        if kept and result.outcome is Outcome.PASS:
            after = _keep(context, read_task(context, task.number), runs, kept_keys, tests)
            result = (
                replace(result, kept=after.kept, next=after.next).with_findings(*after.findings) if cycle else after
            )
    whole = dict.fromkeys(("kernel tdd red", "kernel tdd green", "kernel check"), again)
    return spelled_out(result, {**whole, AS_KEPT: again.replace("--criterion ", "--kept ")})


def _cycle_to_end(task: Task, positions: Sequence[int], runs: Runs, *, may_lack_one: bool) -> Cycle | None:
    last = task.log.cycles[-1] if task.log.cycles else None
    if positions:
        return _new_cycle(task, _keys(task, positions), runs)
    if may_lack_one and not (last and not last.green):
        return None
    if last and last.tests == tests_digest(runs.analysis):
        return last
    if (last is None or last.green) and len(task.uncovered) == 1:
        return _new_cycle(task, _keys(task, task.uncovered), runs)
    if last is None:
        remedy = f"Run `{checkpoint_command('green', task, task.uncovered or [1])}`."
        raise blocked(catalogue.CHECKPOINT_NO_RED, "No cycle has begun, and no criterion is named.", remedy)
    own = (task.uncovered if last.green else []) or _positions(task, last.criteria) or [1]
    remedy = f"Run `{checkpoint_command('red', task, own)}`. Your code may stay as it is."
    raise blocked(catalogue.CHECKPOINT_TESTS_CHANGED, "The tests are not the bytes that RED ran.", remedy)


def _new_cycle(task: Task, keys: list[str], runs: Runs) -> Cycle:
    """Make a cycle. One that is run again for the same criteria keeps its number."""
    done = [cycle for cycle in task.log.cycles if cycle.green]
    number = done[-1].number + (done[-1].criteria != keys) if done else 1
    return Cycle(number=number, criteria=keys, tests=tests_digest(runs.analysis))


def _end_cycle(context: FlowContext, task: Task, runs: Runs, cycle: Cycle, kept: list[str]) -> LoggedCheckpointResult:
    """Run GREEN. The `kept` criteria are about to leave any cycle that has them."""
    others = _others(task, [*cycle.criteria, *kept])
    step = green_step(runs, _marks(others), others[-1].code if others else "")
    if 0 < count_tests([id for id, _ in step.red]) < len(cycle.criteria):
        message = f"{len(cycle.criteria)} criteria rest on {listed(id for id, _ in step.red)} alone."
        remedy = "If one of them held before this change, give it a test of its own, and name it with --kept."
        note = Finding(catalogue.CHECKPOINT_SHARED_TEST, Outcome.NOTE, message, remedy)
        step = replace(step, findings=(*step.findings, note))
    proved = {"green": True, "code": code_digest(runs.analysis), "red": [short_digest(id, 6) for id, _ in step.red[:5]]}

    def end(log: TaskLog) -> None:
        log.cycles = [each for each in log.cycles if each.green]
        log.forget({*cycle.criteria, *kept, *_reworded(task, log)})
        earlier = _marks(log.cycles)
        seen = [mark for mark in step.seen if mark not in earlier]
        log.cycles.append(cycle.model_copy(update={**proved, "seen": seen[:_MOST_MARKS]}))

    row = checkpoint_row("green", step, _positions(task, cycle.criteria), cycle.number, runs.analysis.change.head.id)
    return _log(context, task, row, step, end)


def _keep(
    context: FlowContext, task: Task, runs: Runs, keys: list[str], named: Sequence[str]
) -> LoggedCheckpointResult:
    others = (each for each in task.log.kept if _outlasts(task, each, keys))
    step, passed = kept_step(runs, len(keys), named, {test for each in others for test in each_of(each.tests)})
    kept = KeptBehaviour(criteria=keys, tests=ids_within(passed, _KEPT_CHARACTERS * len(keys)))

    def record(log: TaskLog) -> None:
        log.forget({*keys, *_reworded(task, log)})
        log.kept.append(kept)

    row = checkpoint_row("green", step, _positions(task, keys), None, runs.analysis.change.head.id)
    return replace(_log(context, task, row, step, record), kept=[id for _, id in each_of(kept.tests)])


def _reworded(task: Task, log: TaskLog) -> set[str]:
    """Give the keys in a log whose criteria are no longer the Task's."""
    keys = [*(each.criteria for each in log.cycles), *(each.criteria for each in log.kept)]
    return {key for each in keys for key in each} - {*task.brief.keys}


def regression(context: FlowContext, number: int | None) -> LoggedCheckpointResult:
    task = read_task(context, number)
    with _runs(context, task) as runs:
        tree = runs.analysis.change.head.id
        step = (
            CheckpointResult(Run(tree=tree, command="")) if runs.analysis.documentation_only else regression_step(runs)
        )
    row = checkpoint_row("regression", step, [], None, tree)
    result = _log(context, task, row, step, lambda log: setattr(log, "regression", tree))
    return spelled_out(result, {"kernel tdd regression": checkpoint_command("regression", task)})


def status(context: FlowContext, number: int | None) -> TddStatusResult:
    task = read_task(context, number)
    clone = clone_in(context, task.slug, task.branch)
    tree = clone and Tree.of(context.repo, snapshot(clone.repo, is_leftover)).id
    is_under_way = clone and not task.is_finished and task.progress(context.profile) in ("running", "retry")
    step = work_on(context, task) if is_under_way else Step(f"kernel task status {task.number}")
    return TddStatusResult(
        task=task.number,
        criteria=task.brief.criteria,
        cycles=[task.log.covers(key) for key in task.brief.keys],
        kept=[task.log.keeps(key) for key in task.brief.keys],
        regression=tree is not None and task.log.regression == tree,
        log=task.log.checkpoints,
        next=step.told_to(context.caller.role).text,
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


def _the_only_one(task: Task) -> list[int]:
    """Give the criterion that must be meant, if the Task has only one, or only one is left."""
    return [1] if len(task.brief.keys) == 1 else task.uncovered if len(task.uncovered) == 1 else []


def _keys(task: Task, positions: Sequence[int]) -> list[str]:
    keys = task.brief.keys
    if not positions or max(positions) > len(keys):
        criteria = "; ".join(f"{at}: {text}" for at, text in enumerate(task.brief.criteria, 1)) or "none"
        message = f"Name the criteria that the tests are for. Task #{task.number} has {criteria}."
        raise cannot_judge(catalogue.USAGE, message, "Give each as `--criterion N`.")
    return [keys[position - 1] for position in sorted({*positions})]


def _others(task: Task, keys: Sequence[str]) -> list[Cycle]:
    """The cycles that would still stand after one for these criteria."""
    return [cycle for cycle in task.log.cycles if cycle.green and _outlasts(task, cycle, keys)]


def _outlasts(task: Task, entry: Cycle | KeptBehaviour, keys: Sequence[str]) -> bool:
    """Say whether an entry of the log covers a present criterion of the Task other than these."""
    return bool({*entry.criteria} & {*task.brief.keys} - {*keys})


def _marks(cycles: list[Cycle]) -> set[str]:
    return {mark for cycle in cycles for mark in cycle.seen}


def _positions(task: Task, keys: Sequence[str]) -> list[int]:
    return [position for position, key in enumerate(task.brief.keys, 1) if key in keys]


def checkpoint_row(
    phase: Phase, step: CheckpointResult, positions: list[int], cycle: int | None, tree: str
) -> Checkpoint:
    return Checkpoint(
        phase=phase,
        criteria=positions,
        cycle=cycle,
        command=step.run.command[:_LONGEST_COMMAND],
        exit_code=step.run.exit_code,
        kind=step.red[0][1] if step.red and phase == "red" else None,
        tree=tree,
        status=worst(step.findings).value,
    )


def _log(
    context: FlowContext, task: Task, row: Checkpoint, step: CheckpointResult, on_pass: Callable[[TaskLog], None]
) -> LoggedCheckpointResult:
    has_passed = row.status == Outcome.PASS

    def append(log: TaskLog) -> None:
        log.add(row)
        if has_passed:
            on_pass(log)
        elif row.phase == "regression":
            log.regression = None

    task = replace(task, log=context.write_log(task.issue, append))
    next = work_on(context, task).told_to(context.caller.role).text if has_passed else None
    return LoggedCheckpointResult(step.findings, task.number, row, [RedTest(*each) for each in step.red], next=next)
