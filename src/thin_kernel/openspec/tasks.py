"""A tasks.md: its groups, their boxes and their annotations."""

import re
from collections.abc import Collection
from dataclasses import dataclass
from functools import cached_property
from itertools import pairwise
from pathlib import Path
from typing import NamedTuple, Self

from thin_kernel.openspec.documents import Document, Heading, read_text

# One mark at most, so that a link is no box.
_BOX = re.compile(r"\ufeff?\s*(?:[-*+]|\d+[.)])\s*\[(?:\s*(?P<mark>[^]\s])\s*\](?![([])|(?P<blank>\s+)\]|\](?![([]))")
_LABEL = re.compile(
    r"(?i)\W*(?:(?P<word>group|phase|step|section|part|task|stage)\s+)?(?P<number>\d{1,4})(?!\w|\.\d)\W*"
)
_ANNOTATION = re.compile(r"<!--\s*([a-zA-Z][\w -]*?)\s*:(.*?)-->", re.DOTALL)


class Checkbox(NamedTuple):
    line: int
    text: str
    done: bool


@dataclass(frozen=True)
class TaskGroup:
    """A group is a heading with the checkboxes under it.

    `position` counts groups from 1. `number` is the one in the heading, and `word` is what comes before that number.
    """

    position: int
    heading: str
    lines: range
    text: str
    boxes: tuple[Checkbox, ...]

    @cached_property
    def _label(self) -> re.Match[str] | None:
        return _LABEL.match(self.heading)

    @property
    def number(self) -> int | None:
        return int(self._label["number"]) if self._label else None

    @property
    def word(self) -> str:
        return (self._label["word"] or "").lower() if self._label else ""

    @property
    def title(self) -> str:
        """Give the group's title without its number, and without a remark in brackets."""
        rest = self.heading[self._label.end() :] if self._label else self.heading
        return re.sub(r"\s*(?:\(.*\)|<!--.*)\s*\Z", "", rest).strip("*_ ") or self.heading

    def annotation(self, *names: str) -> list[str]:
        values = (value for name, value in _ANNOTATION.findall(self.text) if name.lower() in names)
        return [item for value in values for item in re.findall(r"(?:\{[^}]*\}|[^,\s`])+", value)]


@dataclass(frozen=True)
class Tasks:
    document: Document

    @classmethod
    def read(cls, path: Path) -> Self:
        return cls(Document.of(read_text(path)))

    @cached_property
    def boxes(self) -> list[Checkbox]:
        found = ((at, line, _BOX.match(line)) for at, line in enumerate(self.document.prose))
        return [Checkbox(at, line[box.end() :].strip(), box["mark"] in ("x", "X")) for at, line, box in found if box]

    @property
    def counts(self) -> dict[str, int]:
        return {"total": len(self.boxes), "done": sum(1 for box in self.boxes if box.done)}

    @cached_property
    def groups(self) -> list[TaskGroup]:
        """List the headings that have boxes under them.

        Boxes before the first heading make a group, so none is lost.
        """
        document = self.document
        level = 2 if any(heading.level == 2 for heading in document.headings) else 3
        headings = [Heading(0, 0, "Tasks"), *(heading for heading in document.headings if heading.level <= level)]
        groups: list[TaskGroup] = []
        for heading, after in pairwise([*headings, Heading(len(document.lines), 0, "")]):
            lines = range(heading.line, after.line)
            if boxes := tuple(box for box in self.boxes if box.line in lines):
                text = "\n".join(document.prose[lines.start : lines.stop])
                groups.append(TaskGroup(len(groups) + 1, heading.text, lines, text, boxes))
        return groups

    def marked(self, lines: Collection[int], *, done: bool) -> bytes:
        """Give the file with these boxes ticked or opened, and every other byte as it was."""
        edited = list(self.document.lines)
        for box in self.boxes:
            if box.line in lines and box.done != done and (found := _BOX.match(line := edited[box.line])):
                at = found.start("mark") if found["mark"] else line.index("[") + 1
                end = at + 1 if found["mark"] or found["blank"] else at
                edited[box.line] = line[:at] + ("x" if done else " ") + line[end:]
        return "".join(edited).encode()
