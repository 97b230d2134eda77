"""A changelog as a list of sections, each under a heading that names a version."""

import io
import re
from collections.abc import Collection, Sequence
from typing import NamedTuple

from markdown_it import MarkdownIt

NAME = "CHANGELOG.md"
_VERSION = re.compile(r"\d+(?:\.\d+)+(?:-[0-9A-Za-z.-]*[0-9A-Za-z])?(?:\+[0-9A-Za-z.-]+)?")
_BOM = "\ufeff"


class _Heading(NamedTuple):
    line: int
    level: str
    version: str | None


def path_among(paths: Collection[str]) -> str:
    return NAME if NAME in paths else next((path for path in paths if path.lower() == NAME.lower()), NAME)


class Changelog:
    """A changelog can be read and edited by section. An edit keeps every other byte."""

    def __init__(self, data: bytes) -> None:
        self.data = data
        text = data.decode(errors="surrogateescape")
        self._mark = _BOM if text.startswith(_BOM) else ""
        self._lines = list(io.StringIO(text.removeprefix(_BOM), newline=""))
        tokens = MarkdownIt().disable("inline").parse("".join(self._lines))
        self._headings = [
            _Heading(token.map[0], token.tag, _version_in(tokens[position + 1].content))
            for position, token in enumerate(tokens)
            if token.type == "heading_open" and token.map and not token.level
        ]

    @property
    def versions(self) -> list[str]:
        """List the versions that have a section, from the top."""
        return [heading.version for heading in self._headings if heading.version]

    def section(self, version: str) -> list[str]:
        start, end = self._span(version)
        return re.split(r"\r\n|\r|\n", text) if (text := "".join(self._lines[start:end]).rstrip()) else []

    def without(self, version: str) -> "Changelog":
        start, end = self._span(version)
        return self._of([*self._lines[:start], *self._lines[end:]]) if end else self

    def with_section(self, section: Sequence[str]) -> "Changelog":
        """Give the text with a new section above that of every other version."""
        newline = "\r\n" if self._lines and self._lines[0].endswith("\r\n") else "\n"
        at = next((heading.line for heading in self._headings if heading.version), len(self._lines))
        before, after = "".join(self._lines[:at]), self._lines[at:]
        if not (before.strip() or after):
            before = f"# Changelog{newline}"
        while before and not before.endswith(newline * 2):
            before += newline
        return self._of([before, *(line + newline for line in section), newline if after else "", *after])

    def _span(self, version: str) -> tuple[int, int]:
        own = next((heading for heading in self._headings if heading.version == version), None)
        if own is None:
            return 0, 0
        ends = (
            each.line for each in self._headings if each.line > own.line and (each.version or each.level <= own.level)
        )
        return own.line, next(ends, len(self._lines))

    def _of(self, lines: Sequence[str]) -> "Changelog":
        return Changelog("".join([self._mark, *lines]).encode(errors="surrogateescape"))


def _version_in(heading: str) -> str | None:
    """Read a version that starts a heading or follows a name. `### Upgrading from 1.0` has no such version."""
    words = re.sub(r"\]\([^)]*\)|<[^>]*>|\d{4}-\d\d-\d\d", " ", heading)
    found = _VERSION.search(words)
    return found[0] if found and len(re.findall(r"[^\W\d]{2,}\S*", words[: found.start()])) < 2 else None
