"""The checkpoint of kept behaviour: a test that passes both before and after the change."""

import re
from collections.abc import Collection

from thin_kernel.findings import Finding, Outcome, catalogue, listed
from thin_kernel.languages.shared.results import Result
from thin_kernel.tdd import explain
from thin_kernel.tdd.analysis import Analysis
from thin_kernel.tdd.checkpoints import CheckpointResult
from thin_kernel.tdd.evidence import Run
from thin_kernel.tdd.recorded import count_tests, key_of
from thin_kernel.tdd.runs import Runs
from thin_kernel.tdd.selection import affected_tests, red_edits, selection_of

_WRITE_ONE = (
    "Write a test of each such criterion, or name one that exists with --test. Then run `kernel tdd green` again. "
    "A criterion whose test fails on the baseline is new behaviour, and takes --criterion."
)


def kept_step(
    runs: Runs, count: int, named: Collection[str], taken: Collection[tuple[str, str]]
) -> tuple[CheckpointResult, list[Result]]:
    """Find a test for each of `count` criteria, among the new tests and the `named` ones that are not `taken`."""
    analysis, change, workspace = runs.analysis, runs.analysis.change, runs.workspace
    head = workspace.fresh_tree("green", change.head, {}, change.head_commit)
    run = head.run("running the tests of kept behaviour", None if named else affected_tests(analysis))
    if run.problem:
        return CheckpointResult(run, (explain.inconclusive(run, "on the working tree"),)), []
    passed = [each for each in run.having("passed") if key_of(each) not in taken]
    own = [each for each in passed if analysis.case_of(each) or _is_named(each, named)]
    if own:
        base = workspace.fresh_tree("red", change.head, red_edits(analysis, base_settings=False), change.head_commit)
        base.reference = run
        before = base.run("running them on the baseline's implementation", selection_of(own, change.head))
        if before.problem:
            return CheckpointResult(run, (explain.inconclusive(before, "on the baseline"),)), []
        own = [each for each in own if _held_before(each, before, analysis)]
    found = count_tests([each.id for each in own])
    if unfound := [name for name in named if not any(_is_named(each, [name]) for each in own)]:
        message = f"{listed(unfound)} is no test that passes both on the baseline and now, or another criterion has it."
    elif found < count:
        message = f"Each kept criterion needs its own test that passes on the baseline and now: {found} of {count} do."
    else:
        return CheckpointResult(run), own
    finding = Finding(catalogue.CHECKPOINT_NOT_KEPT, Outcome.BLOCKED, message, _WRITE_ONE, output=run.output or None)
    return CheckpointResult(run, (finding,)), []


def _is_named(result: Result, names: Collection[str]) -> bool:
    """Tell whether one of the names is the test's own, or the end of its id."""
    return result.name in names or any(re.search(rf"(?<!\w){re.escape(name)}\Z", result.id) for name in names)


def _held_before(test: Result, before: Run, analysis: Analysis) -> bool:
    """Tell whether a test passes on the baseline. If its file cannot load there, it must use nothing that is new."""
    if status := before.status_of(test.id):
        return status == "passed"
    new_case = analysis.case_of(test)
    is_unloaded = any(error.covers(test.path) for error in before.load_errors)
    return is_unloaded and not (new_case and new_case.uses_new_name)
