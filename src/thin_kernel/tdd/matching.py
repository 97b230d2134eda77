"""Finds the results that belong to a written test by look-up, since comparing every pair would be quadratic."""

import re
from collections.abc import Iterable, Iterator
from functools import cached_property

from thin_kernel.languages.shared.results import Result
from thin_kernel.syntax.source import Case
from thin_kernel.tdd.evidence import Run

ReportedName = tuple[str, str]
"""The path and the name of a result. The rows of a table share one, as do namesakes in two suites of a file."""

_WORD = re.compile(r"\w+")
_MAY_BE_RANDOM = re.compile(r"\[.*\]\Z|(?<![\w-])(?=[\w-]*\d)[\w-]+")  # parameters, or a word with a digit


def reported_name(result: Result) -> ReportedName:
    return result.path, result.name


def scopes(path: str) -> Iterator[str]:
    """Yield each path under which a runner may report a file: the file, each folder above it, and the empty root."""
    while path:
        yield path
        path = path.rpartition("/")[0]
    yield ""


def words_in(text: str) -> tuple[str, ...]:
    return tuple(_WORD.findall(text))


class NameIndex:
    """This index of the names that a run reported finds those that belong to a test in the source."""

    def __init__(self, names: Iterable[ReportedName]) -> None:
        self._by_path: dict[str, set[str]] = {}
        for path, name in names:
            self._by_path.setdefault(path, set()).add(name)

    def names_of(self, path: str, case: Case) -> list[ReportedName]:
        """List the reported names that may stand for this test of this file."""
        return [
            (scope, name)
            for scope in scopes(path)
            if scope in self._by_path
            for name in self._candidates(scope, case)
            if case.is_named(name)
        ]

    def _candidates(self, scope: str, case: Case) -> set[str]:
        """Narrow down the names to compare. For a computed title, keep those that hold its rarest fixed word."""
        if case.literal_name:
            return self._by_path[scope] & {case.name}
        holding = (self._by_word.get((scope, word), set()) for word in _fixed_words(case))
        return min(holding, key=len, default=self._by_path[scope])

    @cached_property
    def _by_word(self) -> dict[tuple[str, str], set[str]]:
        found: dict[tuple[str, str], set[str]] = {}
        for path, names in self._by_path.items():
            for name in names:
                for word in words_in(name):
                    found.setdefault((path, word), set()).add(name)
        return found


def _fixed_words(case: Case) -> list[str]:
    """List the words of a title that touch no placeholder, and so stand whole in every name made from the title."""
    return re.findall(r"(?<![\w\0])\w++(?!\0)", "\0".join(case.title_pieces))


def aligned(run: Run, reference: Run) -> Run:
    """Give each test whose id has a random part the id that it had in another run of the same tests.

    The ids that only one of the runs has are paired in order, when they differ in nothing but their parameters.
    """
    strangers = _by_fixed_part(result for result in run.results if result.id not in reference.by_id)
    if not strangers:
        return run
    absent = _by_fixed_part(result for result in reference.results if result.id not in run.by_id)
    known = {
        stranger.id: stranger.model_copy(update={"id": same.id, "name": same.name})
        for key, group in strangers.items()
        if len(group) == len(absent.get(key, ()))
        for stranger, same in zip(group, absent[key], strict=True)
    }
    fields = {name: getattr(run, name) for name in Run.model_fields}  # a copy would keep the index by the old ids
    return Run.model_validate(fields | {"results": tuple(known.get(result.id, result) for result in run.results)})


def _by_fixed_part(results: Iterable[Result]) -> dict[tuple[str, str], list[Result]]:
    groups: dict[tuple[str, str], list[Result]] = {}
    for result in results:
        groups.setdefault((result.path, _MAY_BE_RANDOM.sub("", result.id)), []).append(result)
    return groups
