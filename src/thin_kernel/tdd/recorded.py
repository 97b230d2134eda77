"""The tests that a Task records by name, and how they fare in a later run."""

import json
from collections.abc import Iterable, Iterator

from thin_kernel.languages.shared.results import Result, TestNames

_LONGEST_NAME = 120


def name_of(result: Result) -> tuple[str, str]:
    """Give a test's path and name. The rows of a table share one name."""
    return result.path, (result.name or result.id)[:_LONGEST_NAME]


def each_of(names: TestNames) -> Iterator[tuple[str, str]]:
    return ((path, name) for path, in_it in names.items() for name in in_it)


def shown(test: tuple[str, str]) -> str:
    return "::".join(filter(None, test))


def names_within(results: Iterable[Result], characters: int) -> TestNames:
    """Name these tests, until the names take that many characters in a record."""
    names: TestNames = {}
    for path, name in dict.fromkeys(map(name_of, results)):
        if len(json.dumps(names)) >= characters:
            break
        names.setdefault(path, []).append(name)
    return names
