"""The changed functions, with the tests that were measured to check them."""

from collections.abc import Sequence

from thin_kernel.git.trees import Tree
from thin_kernel.pulls.comment.layout import MOST_ITEMS, Section, counted, row, shortened
from thin_kernel.pulls.comment.links import Links
from thin_kernel.pulls.comment.written_tests import Place, places_of
from thin_kernel.render.text import code, prose
from thin_kernel.tdd.evidence import NamedTest
from thin_kernel.tdd.mutation.verdict import JudgedFunction

_ORDER = ("not-covered", "not-asserted", "tested", "not-measured", "exempt")
_FUNCTIONS_A_ROW = 15
_TESTS_SHOWN = 2


def functions_section(functions: Sequence[JudgedFunction], head: Tree, links: Links) -> Section:
    """Give a table, with the functions that lack a test first. Those of one file that fared alike share a row."""
    alike: dict[object, list[JudgedFunction]] = {}
    for each in sorted(functions, key=lambda each: _ORDER.index(each.state)):
        alike.setdefault((each.changed.path, _result(each), _tests(each)), []).append(each)
    groups = [
        each[at : at + _FUNCTIONS_A_ROW] for each in alike.values() for at in range(0, len(each), _FUNCTIONS_A_ROW)
    ]
    named = (tests[:_TESTS_SHOWN] for group in groups[:MOST_ITEMS] for tests in _tests(group[0]))
    places = places_of([test for tests in named for test in tests], head)
    return Section(
        [row(_names(group, links), _result(group[0]), _by(group[0], places, links)) for group in groups[:MOST_ITEMS]],
        title="Changed functions",
        columns=("Function", "Result", "Tests"),
        unlisted=sum(map(len, groups[MOST_ITEMS:])),
    )


def _names(group: Sequence[JudgedFunction], links: Links) -> str:
    path = group[0].changed.path
    names = ", ".join(links.to(each.label, path, each.changed.function.line) for each in group)
    return f"{names} in {code(shortened(path))}"


def _result(function: JudgedFunction) -> str:
    measure, state = function.measure, function.state
    if state == "not-covered":
        missed = f"{len(measure.uncovered):,} of its changed lines" if measure.is_reached else "its changed lines"
        return f"**Not covered**: no test runs {missed}"
    if state == "not-asserted":
        return "**Not asserted**: tests still pass when it is broken"
    if state != "tested":
        return f"{'Exempt' if state == 'exempt' else 'Not measured'}: {prose(shortened(function.reason or ''))}"
    if not measure.killed:
        return (
            "Run by tests, but no mutant was caught"
            if measure.survivors
            else "Run by tests, but no mutant could be tried"
        )
    return f"Tested, but {counted(len(measure.survivors), 'mutant')} survived" if measure.survivors else "Tested"


def _tests(function: JudgedFunction) -> tuple[tuple[NamedTest, ...], tuple[NamedTest, ...]]:
    """Give the tests that caught a mutant, and the others that ran the change. A trial stops at its first failure."""
    measure = function.measure
    if function.state in ("exempt", "not-measured"):
        return (), ()
    checking = measure.killed_by if measure.killed else ()
    return checking, tuple(test for test in measure.reached_by if test not in checking)


def _by(function: JudgedFunction, places: dict[NamedTest, Place], links: Links) -> str:
    def linked(tests: Sequence[NamedTest]) -> str:
        names = (links.to(test.name, *places.get(test, (test.path, None))) for test in tests[:_TESTS_SHOWN])
        return ", ".join(names) + (" and others" if len(tests) > _TESTS_SHOWN else "")

    checking, running = _tests(function)
    if checking:
        has_room = running and len(checking) <= _TESTS_SHOWN
        return f"Checked by {linked(checking)}" + (f". Also run by {linked(running)}" if has_room else "")
    if running:
        return f"Run by {linked(running)}"
    return "The evidence does not name them" if function.state in ("tested", "not-asserted") else ""
