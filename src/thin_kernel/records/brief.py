"""The goal and the acceptance criteria in an issue's body, which people may edit and tick."""

import hashlib
import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Self

from thin_kernel.findings import blocked, catalogue
from thin_kernel.render.text import plain
from thin_kernel.syntax.markdown import Item, find_section, section_lines

MOST_CRITERIA, LONGEST_CRITERION, LONGEST_GOAL = 50, 400, 8000
_GOAL, _CRITERIA = "Goal", "Acceptance criteria"
_BOX = re.compile(r"(?m)^([ \t]*(?:(?:[-*+]|\d+[.)])[ \t]+)?)\[[ xX]\][ \t]*")
_ESCAPE = re.compile(r"(?<!\\)`[^`]*`|\\([!-/:-@\[-`{-~])")


@dataclass(frozen=True)
class Brief:
    """A brief holds an issue's goal and criteria.

    `digest` changes with any word of the two sections, and not with a tick.
    """

    goal: str
    criteria: tuple[str, ...]
    digest: str

    @classmethod
    def read(cls, body: str | None) -> Self:
        lines = _lines(body or "")
        text = "\n".join(lines)
        goal, criteria = ("\n".join(lines[section_lines(text, title) or slice(0)]) for title in (_GOAL, _CRITERIA))
        section = find_section(text, _CRITERIA)
        items = [" ".join(_words(item)) for item in (section.items if section else ()) if item.listed]
        digest = short_digest(" ".join([*goal.split(), "\0", *_BOX.sub(r"\1", criteria).split()]), 16)
        return cls(_unescaped(goal.strip()), tuple(filter(None, items)), digest)

    @property
    def numbered(self) -> str:
        return "".join(f"{position}. {text}\n" for position, text in enumerate(self.criteria, 1))

    @property
    def keys(self) -> list[str]:
        """Give each criterion a key, which follows its words and not its place in the list."""
        return [short_digest(criterion, 8) for criterion in self.criteria]


def short_digest(text: str, length: int) -> str:
    return hashlib.sha256(text.encode(errors="replace")).hexdigest()[:length]


def as_sections(goal: str, criteria: Sequence[str]) -> str:
    start = f"## {_GOAL}\n\n{_goal(goal)}\n\n" if goal.strip() else ""
    return f"{start}## {_CRITERIA}\n\n{_criteria(criteria)}"


def revised(body: str, goal: str | None, criteria: Sequence[str]) -> str:
    """Give the body with the new goal or criteria in place of the old. Other sections stay as people left them."""
    lines = _lines(body)
    for title, text in ((_GOAL, goal and _goal(goal)), (_CRITERIA, criteria and _criteria(criteria))):
        if isinstance(text, str) and text:
            place = section_lines("\n".join(lines), title)
            lines[place or slice(len(lines), None)] = [*([] if place else ["", f"## {title}"]), "", text, ""]
            lines = _lines("\n".join(lines))
    return "\n".join(lines)


def _goal(goal: str) -> str:
    if len(goal) > LONGEST_GOAL:
        message = f"The goal is longer than the limit of {LONGEST_GOAL:,} characters."
        raise blocked(catalogue.BRIEF_INVALID, message, "Leave the detail to the planning documents.")
    return "\n\n".join(plain(line.strip()) for line in goal.splitlines() if line.strip())


def _criteria(criteria: Sequence[str]) -> str:
    texts = list(dict.fromkeys(filter(None, (" ".join(_BOX.sub("", each).split()) for each in criteria))))
    if not texts:
        remedy = "Give each as `--criterion TEXT`: something that can be seen to hold."
        raise blocked(catalogue.BRIEF_INVALID, "There is no acceptance criterion.", remedy)
    if len(texts) > MOST_CRITERIA or max(map(len, texts)) > LONGEST_CRITERION:
        message = f"The limit is {MOST_CRITERIA} criteria, of {LONGEST_CRITERION} characters each."
        raise blocked(catalogue.BRIEF_INVALID, message, "Shorten them, or split the work.")
    return "\n".join(f"- [ ] {plain(text)}" for text in texts)


def _lines(body: str) -> list[str]:
    return re.split(r"\r\n?|\n", body)


def _words(item: Item) -> Iterator[str]:
    yield from _unescaped(_BOX.sub(r"\1", item.text)).split()
    for child in item.children:
        yield from _words(child)


def _unescaped(text: str) -> str:
    return _ESCAPE.sub(lambda found: found[1] or found[0], text)
