"""The phases that a piece of a spec-kit file names: by number, by user story, by task id or by title."""

import re
from bisect import bisect_left
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from thin_kernel.openspec.tasks import TaskGroup

_TO = r"\s?(?:[-\u2013\u2014]|\.\.\.?|to|through)\s?"
_NUMBER = r"\d{1,4}(?:\.\d{1,2})?(?!\d)"
_AND = r"\s?(?:,(?: and)?|and|[&+/])\s?"
_BRACKETS = re.compile(r"\(([^()]*)\)")
_EVERY_STORY = r"user stories|(?:all|every|each|any)(?: \w+){0,3}? (?:user )?stor(?:y|ies)|stories"
_EVERYTHING = r"(?:all|every)(?: \w+){0,2}? (?:phases?|tasks|work|implementation|above)|all others|everything"


def _numbers_after(word: str) -> str:
    """Give a pattern for `Phase 3`, `Phases 3-5`, `Phase 3+` and `Phases 3, 4 and 6`, with any word for `Phase`."""
    return rf"(?:{word}) ?{_NUMBER}(?:{_TO}(?:(?:{word}) ?)?{_NUMBER}|{_AND}{_NUMBER}){{0,20}}(?:\+(?! ?\w))?"


class Reference(NamedTuple):
    """The text between `start` and `end` names the groups at these positions.

    `is_relative` marks words such as `all other stories`, which mean only the groups on one side of their subject.
    """

    start: int
    end: int
    positions: frozenset[int]
    is_relative: bool = False


class PhaseFinder:
    def __init__(self, groups: Sequence[TaskGroup]) -> None:
        self._groups = groups
        self._numbered = {
            "phase": [(_as_number(group.phase), group.position) for group in groups if group.phase],
            "story": [(_as_number(story), group.position) for group in groups for story in group.stories],
            "task": [(_as_number(box.id), group.position) for group in groups for box in group.boxes if box.id],
        }
        for numbered in self._numbered.values():
            numbered.sort()
        self._titles: dict[str, set[int]] = {}
        for group in groups:
            for title in _short_titles(group):
                self._titles.setdefault(title, set()).add(group.position)
        patterns = {
            "phase": _numbers_after("phases?"),
            "story": _numbers_after("(?:user )?stor(?:y|ies)|US-?"),
            "task": rf"T\d{{3,4}}[a-z]?(?:{_TO}T?\d{{3,4}})?",
            "last": "(?:final|last) phase",
            "stories": _EVERY_STORY,
            "everything": _EVERYTHING,
            "title": "|".join(map(re.escape, sorted(self._titles, key=len, reverse=True))) or "(?!)",
        }
        either = "|".join(f"(?P<{kind}>{pattern})" for kind, pattern in patterns.items())
        self._pattern = re.compile(rf"(?<![\w/.-])(?:{either})(?![a-z0-9]|\.[a-z])|(?<=\d/)(?P<next>US\d+)", re.I)

    def find(self, text: str) -> list[Reference]:
        """Find what a text names. Brackets narrow the name before them, as in `User Stories (Phases 3-4)`.

        Brackets that follow no name count by themselves, and any others are remarks.
        """
        found = list(self._each(_BRACKETS.sub(lambda brackets: " " * len(brackets[0]), text)))
        for brackets in _BRACKETS.finditer(text):
            inner = frozenset(position for each in self._each(brackets[1]) for position in each.positions)
            before = [at for at, each in enumerate(found) if each.end <= brackets.start()]
            if before and not text[found[before[-1]].end : brackets.start()].strip():
                named = found[before[-1]]
                found[before[-1]] = named._replace(positions=named.positions & inner or named.positions)
            elif inner and not before:
                found.insert(0, Reference(*brackets.span(), inner))
        return found

    def positions(self, text: str) -> set[int]:
        return {position for each in self.find(text) for position in each.positions}

    def _each(self, text: str) -> Iterator[Reference]:
        for found in self._pattern.finditer(text):
            kind = "story" if found["next"] else found.lastgroup or ""
            positions = frozenset(self._named(kind, found[0]))
            yield Reference(*found.span(), positions, kind in ("stories", "everything"))

    def _named(self, kind: str, text: str) -> Iterator[int]:
        if kind in self._numbered:
            for first, last, onwards in re.findall(rf"(?i)({_NUMBER})(?:{_TO}[a-z -]*({_NUMBER})|(\+\Z))?", text):
                low, high = _as_number(first), (10_000,) if onwards else _as_number(last or first)
                numbered = self._numbered[kind]  # Phase 3 takes in Phase 3.1.
                start, end = (bisect_left(numbered, (bound, 0)) for bound in (low, (*high, 10_000)))
                yield from (position for _, position in numbered[start:end])
        elif kind == "title":
            yield from self._titles.get(text.lower(), ())
        elif kind == "last":
            yield last_phase(self._groups)
        else:
            yield from (group.position for group in self._groups if kind == "everything" or group.stories)


def last_phase(groups: Sequence[TaskGroup]) -> int:
    """Give the position of the last phase. A checklist may follow it."""
    return max((group.position for group in groups if group.is_phase), default=len(groups))


def _as_number(text: str) -> tuple[int, ...]:
    return tuple(map(int, re.findall(r"\d+", text)))


def _short_titles(group: TaskGroup) -> set[str]:
    """Give the names that prose uses for a phase that names no story, such as `Polish` for `Polish & Clean-up`."""
    if not group.is_phase or re.search(r"(?i)\bstor(?:y|ies)|\bUS-?\d", group.title):
        return set()
    title = group.title.lower()
    short = re.split(r" (?:&|and|[-\u2013\u2014]) |[,:(]|[^\w -]", title)[0].strip()
    foundation = {"foundation", "foundations", "foundational"} if short.startswith("foundation") else set()
    return {name for name in (title, short, *foundation) if len(name) > 2}
