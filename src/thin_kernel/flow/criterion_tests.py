"""The kernel's own check of a Flow's criteria: it runs, on the default branch, the tests that their Tasks recorded."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from thin_kernel.flow.context import FlowContext
from thin_kernel.flow.model import Flow
from thin_kernel.flow.reading import logs_of
from thin_kernel.gate.proving import open_runs
from thin_kernel.languages.shared.results import Result
from thin_kernel.records.brief import short_digest
from thin_kernel.records.log import TaskLog
from thin_kernel.results.flow import CheckedCriterion, CriterionState, RecordedTest, TestState
from thin_kernel.tdd.evidence import Run
from thin_kernel.tdd.recorded import each_of, key_of
from thin_kernel.tdd.selection import selection_of


@dataclass(frozen=True)
class CriteriaCheck:
    """`run` is the last run of the tests, if any was needed."""

    criteria: list[CheckedCriterion]
    run: Run | None

    def having(self, *states: CriterionState) -> list[CheckedCriterion]:
        return [each for each in self.criteria if each.state in states]


def check_criteria(context: FlowContext, flow: Flow) -> CriteriaCheck:
    logs = logs_of(context, [task for task in flow.tasks if task.record and task.is_merged])
    runs = _run_recorded(context, list(logs.values()))
    tests = {number: list(_fates(log, runs)) for number, log in logs.items()}
    criteria = []
    for position in flow.positions:
        tasks = [task.number for task in flow.tasks_for(position) if task.is_merged]
        own = list(dict.fromkeys(test for number in tasks for test in tests[number]))
        criteria.append(CheckedCriterion(position, _state(own) if tasks else "unbuilt", tasks, own))
    return CriteriaCheck(criteria, runs[-1] if runs else None)


def _state(tests: list[RecordedTest]) -> CriterionState:
    worst_first: tuple[TestState, ...] = ("failed", "missing", "passed")
    return next((state for state in worst_first if any(test.state == state for test in tests)), "untested")


def _run_recorded(context: FlowContext, logs: list[TaskLog]) -> list[Run]:
    """Run the files of the recorded tests, and then the whole suite unless they all passed."""

    def all_pass(runs: list[Run]) -> bool:
        return all(test.state == "passed" for log in logs for test in _fates(log, runs))

    runs: list[Run] = []
    if all_pass(runs):
        return runs
    with open_runs(context.repo, context.tip, context.tip, context.tip, context.progress) as opened:
        head = opened.analysis.change.head
        tree = opened.workspace.fresh_tree("green", head, {}, context.tip)
        named = (Result(id=id, path=path, status="passed") for log in logs for path, id in _named(log))
        if selection := selection_of(named, head):
            runs.append(tree.run("running the Tasks' tests on the default branch", dict.fromkeys(selection)))
        if not all_pass(runs):
            runs.append(tree.run("running the whole suite on the default branch"))
    return runs


def _named(log: TaskLog) -> list[tuple[str, str]]:
    return [test for names in (log.proved, *(each.tests for each in log.kept)) for test in each_of(names)]


def _fates(log: TaskLog, runs: Sequence[Run]) -> Iterator[RecordedTest]:
    """Say how each of a Task's tests fared. A log of version 1 knows its tests only by digests of their ids."""
    for test in _named(log):
        results = [[each for each in run.results if each.path == test[0] and key_of(each) == test] for run in runs]
        is_unloaded = any(error.covers(test[0]) for run in runs[-1:] for error in run.load_errors)
        yield RecordedTest(test[1], _fate(results, is_unloaded=is_unloaded))
    for cycle in (cycle for cycle in log.cycles if cycle.green and cycle.red and not log.proved):
        results = [[each for each in run.results if short_digest(each.id, 6) in cycle.red] for run in runs]
        name = next((each.id for found in results for each in found), f"the tests of cycle {cycle.number}")
        yield RecordedTest(name, _fate(results, is_unloaded=any(run.load_errors for run in runs[-1:])))


def _fate(results_by_run: list[list[Result]], *, is_unloaded: bool) -> TestState:
    """A test has passed if it passed in either run. One that was skipped is as good as missing."""
    statuses = [{each.status for each in results} - {"skipped"} for results in results_by_run]
    if {"passed"} in statuses:
        return "passed"
    return "failed" if is_unloaded or any(statuses) else "missing"
