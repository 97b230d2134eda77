"""The tests that a Task records, so that a later run can find them."""

import json
from collections.abc import Collection, Iterable, Iterator

from thin_kernel.languages.shared.results import Result, TestIds
from thin_kernel.records.brief import short_digest

_LONGEST_ID = 160


def key_of(result: Result) -> tuple[str, str]:
    """Give a test's path and id. Each row of a table has its own id, and a long id ends in a digest."""
    id = result.id
    return result.path, id if len(id) <= _LONGEST_ID else f"{id[:_LONGEST_ID]}\u2026{short_digest(id, 8)}"


def each_of(ids: TestIds) -> Iterator[tuple[str, str]]:
    return ((path, id) for path, in_it in ids.items() for id in in_it)


def ids_within(results: Iterable[Result], characters: int) -> TestIds:
    """Record these tests, until they take that many characters."""
    ids: TestIds = {}
    for path, id in dict.fromkeys(map(key_of, results)):
        if len(json.dumps(ids)) >= characters:
            break
        ids.setdefault(path, []).append(id)
    return ids


def count_tests(ids: Collection[str]) -> int:
    """Count tests, without one that only holds others, as `TestTotal` holds `TestTotal/large`."""
    return len({*ids} - {id.rpartition("/")[0] for id in ids})
