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
_PHASE = re.compile(r"(?i)\W*(?:[a-z]+ )?phase\s+(?:(?P<number>\d{1,4}(?:\.\d{1,2})?)[a-z]?|n)\b\W*")
_STORY = re.compile(r"(?i)\b(?:user stor(?:y|ies) |US-?)(\d{1,3}(?: ?(?:[,&+/]|and) ?(?:US)?\d{1,3})*)")
SHARED_WORK = re.compile(r"(?i)set-?up|foundation|polish")  # the phases that serve every user story
_TASK_ID = re.compile(r"[*_`\[]*(T\d{3,4})[a-z]?(?![a-zA-Z0-9])")
_ANNOTATION = re.compile(r"<!--\s*([a-zA-Z][\w -]*?)\s*:(.*?)-->", re.DOTALL)


class Checkbox(NamedTuple):
    line: int
    text: str
    done: bool

    @property
    def id(self) -> str | None:
        """Give the id with which spec-kit begins a task, such as `T012`."""
        return found[1] if (found := _TASK_ID.match(self.text)) else None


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
    def is_phase(self) -> bool:
        return bool(_PHASE.match(self.heading))

    @property
    def phase(self) -> str | None:
        """Give the number of a spec-kit phase as it is written, such as `3` or `3.1`."""
        if found := _PHASE.match(self.heading):
            return found["number"]
        return None if self.number is None else str(self.number)

    @property
    def has_task_ids(self) -> bool:
        return any(box.id for box in self.boxes)

    @cached_property
    def stories(self) -> list[str]:
        """List the numbers of the user stories that the group builds, from its heading or else its tasks' labels."""
        if SHARED_WORK.match(self.title):
            return []
        labels = [re.findall(r"\[US(\d{1,3})\]", box.text) for box in self.boxes if box.id]
        labelled = [number for each in labels for number in each] if all(labels) else []
        named = re.findall(r"\d+", " ".join(_STORY.findall(self.heading.partition("(depend")[0])[:1]))
        return list(dict.fromkeys(named or labelled))

    @property
    def title(self) -> str:
        """Give the group's title without its number, and without a remark in brackets."""
        label = _PHASE.match(self.heading) if self.has_task_ids or self.heading.startswith("Phase N") else None
        label = label or self._label
        rest = self.heading[label.end() :] if label else self.heading
        rest = re.sub(r"(?<=\))[^()a-z]*\Z", "", rest) if self.has_task_ids else rest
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
        """List the tasks. A capital in brackets is a label, as in a legend's `[P]`, unless a new task id follows."""
        found = ((at, line, _BOX.match(line)) for at, line in enumerate(self.document.prose))
        marked = [(at, line[box.end() :].strip(), box["mark"] or " ") for at, line, box in found if box]
        boxes, ids = [], set[str | None]([None])
        for at, text, mark in marked:
            box = Checkbox(at, text, mark in "xX")
            if box.done or not mark.isupper() or box.id not in ids:
                boxes.append(box)
                ids.add(box.id)
        return boxes

    @property
    def is_spec_kit(self) -> bool:
        """Say whether the file has spec-kit's layout: phases whose tasks have ids, or that are user stories."""
        phases = [group for group in self.groups if group.is_phase]
        with_ids = [group for group in self.groups if group.has_task_ids]
        if any(group.has_task_ids or group.stories for group in phases):
            return True
        return bool(with_ids) and any(group.stories for group in self.groups)

    @property
    def counts(self) -> dict[str, int]:
        return {"total": len(self.boxes), "done": sum(1 for box in self.boxes if box.done)}

    @cached_property
    def groups(self) -> list[TaskGroup]:
        """List the headings that have boxes under them.

        Boxes before the first heading make a group, so none is lost.
        """
        document = self.document
        phases = {heading.level for heading in document.headings if _PHASE.match(heading.text)}
        has_nested_phases = phases == {3} and any(box.id for box in self.boxes)
        level = 2 if any(heading.level == 2 for heading in document.headings) and not has_nested_phases else 3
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
