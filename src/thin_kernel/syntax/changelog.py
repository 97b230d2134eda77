"""A changelog as a list of sections, each under a heading that names a version."""

import io
import re
from collections.abc import Sequence
from functools import cached_property
from typing import NamedTuple

from thin_kernel.syntax.changelog_groups import Group, kind_of, read_groups
from thin_kernel.syntax.changelog_headings import DATE, UNRELEASED, Heading, markup_of, numbers_of, outline

NAME = "CHANGELOG.md"
DEFINITION = re.compile(r"(?:\[(?P<label>[^\]]+)\]|\.\. _`?(?P<target>[^:`]+)`?): +(?P<url>\S+).*")
_BOM = "\ufeff"
_ANCHOR = re.compile(r"<a (?:name|id)=[^>]*>\s*</a>|\.\. _[^:]+:")
_BYLINE = re.compile(
    rf"[*_(:]*(?i:released?(?: on| date)?|date)?[*_: ]*(?:{DATE}|{UNRELEASED})[*_).]*"
    r"|\[[\w ]+\]\(\S+/compare/\S+\)|Full Changelog: \[\S+\]\(\S+/compare/\S+\)"
)
_TITLES = {"markdown": ["# Changelog"], "rst": ["Changelog", "========="], "text": ["Changelog", "========="]}


class Section(NamedTuple):
    """A section's `head` is its heading, and any line under it such as `Released 2024-04-16`. `body` is the rest."""

    heading: Heading
    head: list[str]
    body: list[str]
    end: int

    @property
    def is_pending(self) -> bool:
        """Say whether the section calls itself unreleased, with or without a version."""
        return self.heading.is_unreleased or bool(re.search(rf"(?<![\w/]){UNRELEASED}(?!\w)", "\n".join(self.head)))


class Changelog:
    """A changelog can be read and edited by section. An edit keeps every other byte."""

    def __init__(self, data: bytes, path: str = NAME) -> None:
        self.data, self.path = data, path
        text = data.decode(errors="surrogateescape")
        self._mark = _BOM if text.startswith(_BOM) else ""
        self._whole_lines = list(io.StringIO(text.removeprefix(_BOM), newline=""))
        self.lines = [line.rstrip("\r\n") for line in self._whole_lines]
        self.markup = markup_of(path, text)

    @cached_property
    def sections(self) -> list[Section]:
        """List the sections from the top, with the one that is headed `Unreleased`."""
        headings = outline(self.lines, self.markup)
        sections: list[Section] = []
        own = None
        for heading in headings:
            is_nested = own and heading.level > own.level
            opens = heading.version or (heading.is_unreleased and not is_nested)
            if own and (opens or not (is_nested or kind_of(heading.text))):
                sections.append(self._section(own, self._above_anchors(heading.start)))
                own = None
            own = heading if opens else own
        return [*sections, self._section(own, self._foot)] if own else sections

    @property
    def versions(self) -> list[str]:
        """List the versions that have a section, from the top, as semantic-version text."""
        return [each.heading.version for each in self.sections if each.heading.version]

    def find(self, version: str) -> Section | None:
        return next((each for each in self.sections if each.heading.version == version), None)

    def section(self, version: str) -> list[str]:
        """Give the lines of a version's section with its heading, or none if it has no section."""
        found = self.find(version)
        return _trimmed(self.lines[found.heading.start : found.end]) if found else []

    def groups(self, section: Section | None) -> list[Group]:
        return read_groups(section.body if section else [], self.markup)

    def without(self, version: str) -> "Changelog":
        found = self.find(version)
        return self.spliced(found.heading.start, found.end, []) if found else self

    def with_section(self, section: Sequence[str], version: str = "") -> "Changelog":
        """Give the text with a new section above that of every other version, but a later one that is unreleased."""
        if not any(map(str.strip, self.lines)):
            return self.spliced(0, len(self.lines), [*_TITLES[self.markup], "", *section])
        numbered = [(each, numbers_of(each.heading.version)) for each in self.sections if each.heading.version]
        top = next(
            (each for each, its in numbered if not (version and each.is_pending and its > numbers_of(version))), None
        )
        at = self._above_anchors(top.heading.start) if top else self.sections[-1].end if self.sections else self._foot
        above = [""] if at and self.lines[at - 1].strip() else []
        gap = 2 if top and self.lines[max(top.end - 2, 0) : top.end] == ["", ""] else 1
        return self.spliced(at, at, [*above, *section, *[""] * (gap if at < len(self.lines) else 0)])

    def spliced(self, start: int, end: int, lines: Sequence[str]) -> "Changelog":
        """Give the text with other lines in place of those from `start` up to `end`, in the file's line ending."""
        newline = "\r\n" if self._whole_lines and self._whole_lines[0].endswith("\r\n") else "\n"
        before = "".join(self._whole_lines[:start])
        before += newline if before and not before.endswith(("\n", "\r")) else ""
        text = "".join([self._mark, before, *(line + newline for line in lines), *self._whole_lines[end:]])
        return Changelog(text.encode(errors="surrogateescape"), self.path)

    @cached_property
    def _foot(self) -> int:
        """Find where the link definitions and comments that end the file begin."""
        foot = len(self.lines)
        for at in reversed(range(len(self.lines))):
            if DEFINITION.fullmatch(self.lines[at]) or re.fullmatch("<!--.*-->", self.lines[at]):
                foot = at
            elif self.lines[at].strip():
                break
        return foot

    def _above_anchors(self, start: int) -> int:
        """Find where a heading begins, with the anchors that belong to it."""
        for at in reversed(range(start)):
            if _ANCHOR.fullmatch(self.lines[at].strip()):
                start = at
            elif self.lines[at].strip():
                break
        return start

    def _section(self, heading: Heading, end: int) -> Section:
        first = next((at for at in range(heading.end, end) if self.lines[at].strip()), None)
        has_byline = first is not None and heading.version and _BYLINE.fullmatch(self.lines[first].strip())
        body = first + 1 if first is not None and has_byline else heading.end
        return Section(heading, self.lines[heading.start : body], self.lines[body:end], end)


def _trimmed(lines: list[str]) -> list[str]:
    while lines and not lines[-1].strip():
        lines.pop()
    return lines
