"""Find out whether a test fails at random, so that it counts neither against the change nor as its red test."""

import time
from dataclasses import dataclass

from thin_kernel.languages.base import language_of
from thin_kernel.languages.shared.results import Result
from thin_kernel.profile.kinds import Kind
from thin_kernel.tdd.analysis import Analysis
from thin_kernel.tdd.evidence import Run
from thin_kernel.tdd.exemptions import is_inert
from thin_kernel.tdd.green import Green
from thin_kernel.tdd.mutation.tree import InstrumentedTree
from thin_kernel.tdd.red import Red
from thin_kernel.tdd.selection import selection_of
from thin_kernel.tdd.workspace import FreshTree

_MOST_SUSPECTS = 3
_MOST_TRIES = 10
_MOST_SECONDS = 60


@dataclass(frozen=True)
class Retries:
    """`unrelated` holds the ids of the failed tests that run none of the changed code."""

    runs: tuple[Run, ...] = ()
    unrelated: tuple[str, ...] = ()


def retry_failures(analysis: Analysis, head: FreshTree, green: Green) -> Retries:
    """Repeat the failed tests, unless the change wrote one of them or may be why one fails."""
    failed = green.failed
    if not 0 < len(failed) <= _MOST_SUSPECTS or any(map(analysis.case_of, failed)):
        return Retries()
    own = green.own_failures
    if own and _may_reach_the_change(analysis, head, own):
        return Retries()
    runs = _repeated(head, failed, until={"passed", "failed"})
    # A test that only passes alone may be upset by another test, and so by the change.
    if runs[0].narrowed and any(run.status_of(test.id) == "passed" for run in runs for test in failed):
        runs += [] if _have_shown(runs, failed, {"failed"}) else [head.run("running the whole suite once more")]
    return Retries(tuple(runs), tuple(test.id for test in own))


def retry_old_red(analysis: Analysis, head: FreshTree, red: list[Red]) -> tuple[Run, ...]:
    """Repeat the red tests on head, if the change wrote none of them and they run none of its code."""
    tests = [each.result for each in red]
    if not 0 < len(red) <= _MOST_SUSPECTS or any(each.new_case for each in red):
        return ()
    return () if _may_reach_the_change(analysis, head, tests) else tuple(_repeated(head, tests, until={"failed"}))


def _repeated(head: FreshTree, tests: list[Result], until: set[str]) -> list[Run]:
    """Run these tests again and again, until each has had all these statuses."""
    selection, deadline = selection_of(tests, head.workspace.change.head), time.monotonic() + _MOST_SECONDS
    runs: list[Run] = []
    while len(runs) < _MOST_TRIES and time.monotonic() < deadline and not _have_shown(runs, tests, until):
        runs.append(head.run("repeating some tests, to see whether they fail at random", selection))
        if runs[-1].problem:
            break
    return runs


def _have_shown(runs: list[Run], tests: list[Result], statuses: set[str]) -> bool:
    return all(statuses <= {run.status_of(test.id) for run in runs} for test in tests)


def _may_reach_the_change(analysis: Analysis, head: FreshTree, tests: list[Result]) -> bool:
    """Run the tests with probes in the changed code. What cannot be probed is taken to be reached."""
    if analysis.inert:
        return False
    functions = [each for each in analysis.changed_functions if each.statements]
    edited = {edit.path for edit in analysis.of_kind(Kind.IMPLEMENTATION) if not is_inert(edit)}
    if edited - {each.path for each in functions} or not all(
        each.dialect.can_instrument(each.function) for each in functions
    ):
        return True
    workspace = head.workspace
    tree = InstrumentedTree(workspace, functions, "probes")
    selection = selection_of(tests, analysis.change.head)
    probed = tree.run("seeing whether the failed tests run the changed code", selection, workspace.limits)
    languages = {language.name for path in edited if (language := language_of(path))}
    if not languages <= probed.execution.languages or not all(test.id in probed.run.by_id for test in tests):
        return True
    others = {result.name for result in probed.run.results} - {test.name for test in tests}
    return any(name not in others for hits in probed.hits.values() for _, name in hits)
