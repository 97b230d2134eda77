"""A document that people wrote, as lines that can be edited with no other byte changed."""

import io
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import NamedTuple, Self

from markdown_it import MarkdownIt

from thin_kernel.findings import cannot_judge, catalogue

MAX_BYTES = 2**20
_NO_BREAK_SPACES = str.maketrans("\u00a0\u2007\u202f", "   ")


class Heading(NamedTuple):
    line: int
    level: int
    text: str


def with_plain_spaces(text: str) -> str:
    """Replace the no-break spaces that text brings along when it is pasted from a web page."""
    return text.translate(_NO_BREAK_SPACES)


def read_text(path: Path) -> str:
    if path.stat().st_size > MAX_BYTES:
        raise cannot_judge(catalogue.PLAN_INVALID, f"{path} is over the limit of 1 MiB.", "Split it.")
    try:
        text = path.read_bytes().decode()
    except UnicodeDecodeError:
        text = "\0"
    if "\0" in text:
        raise cannot_judge(catalogue.PLAN_INVALID, f"{path} is not UTF-8 text.", "Save it as that.")
    return text


@dataclass(frozen=True)
class Document:
    """A document is held as `lines`, each of which keeps its line ending."""

    lines: tuple[str, ...]

    @classmethod
    def of(cls, text: str) -> Self:
        return cls(tuple(io.StringIO(text, newline="")))

    @cached_property
    def _parsed(self) -> tuple[list[str], list[Heading], dict[int, range]]:
        lines = [with_plain_spaces(line).rstrip("\r\n").removeprefix("\ufeff") for line in self.lines]
        if lines[:1] == ["---"] and "---" in lines[1:]:
            end = lines.index("---", 1) + 1
            lines[:end] = [""] * end
        tokens, headings = MarkdownIt().disable(["inline", "html_block", "lheading"]).parse("\n".join(lines)), []
        for at, token in enumerate(tokens):
            if token.type == "fence" and token.map:
                lines[slice(*token.map)] = [""] * len(lines[slice(*token.map)])
            elif token.type == "heading_open" and token.map:
                headings.append(Heading(token.map[0], int(token.tag[1]), tokens[at + 1].content))
        fences = {token.map[0]: range(*token.map) for token in tokens if token.type == "fence" and token.map}
        return lines, headings, fences

    @property
    def prose(self) -> list[str]:
        """Give the document line for line, with front matter and code fences made blank."""
        return self._parsed[0]

    @property
    def headings(self) -> list[Heading]:
        return self._parsed[1]

    @property
    def fences(self) -> dict[int, range]:
        """Give the lines of each code fence, by its first line."""
        return self._parsed[2]

    def end_of(self, heading: Heading) -> int:
        later = (each.line for each in self.headings if each.line > heading.line and each.level <= heading.level)
        return next(later, len(self.lines))
