"""Find where a test is written, from the path and the name that its runner reported."""

from collections.abc import Sequence
from typing import NamedTuple

from thin_kernel.git.trees import Tree
from thin_kernel.languages.shared.results import within
from thin_kernel.languages.sources import source_suffixes
from thin_kernel.tdd.change import parse
from thin_kernel.tdd.evidence import NamedTest

_MOST_FILES = 50


class Place(NamedTuple):
    path: str
    line: int


def places_of(tests: Sequence[NamedTest], head: Tree) -> dict[NamedTest, Place]:
    """Give the place of each test that exactly one written test answers to. Some runners report only a folder."""
    wanted = list(dict.fromkeys(tests))
    names = {test.name for test in wanted if test.path not in head and test.name.isidentifier()}
    paths = [test.path for test in wanted if test.path in head]
    paths += head.may_hold(sorted(names), source_suffixes()) if names else []
    found: dict[NamedTest, list[Place]] = {}
    for path, data in head.read_each(list(dict.fromkeys(paths))[:_MOST_FILES]):
        source = parse(path, data)
        for test in (test for test in wanted if within(path, test.path)):
            cases = (case for case in (source.cases if source else ()) if case.is_named(test.name))
            found.setdefault(test, []).extend(Place(path, case.line) for case in cases)
    return {test: places[0] for test, places in found.items() if len(places) == 1}
