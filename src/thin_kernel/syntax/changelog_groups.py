"""The body of a release's section: groups such as `Fixed`, each with its entries and paragraphs."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from functools import lru_cache

from thin_kernel.syntax.changelog_headings import Heading, Markup, headings_in

BREAKING, DEPENDENCIES, DOCUMENTATION, MAINTENANCE = "Breaking changes", "Dependencies", "Documentation", "Maintenance"
# The kinds of group in their order, each under its default title, with the titles that projects give it.
KINDS = {
    BREAKING: r"breaking(?: changes?)?|(?:backwards? )?incompatible changes",
    "Features": r"added|new|additions|(?:new )?feat(?:ures?)?|enhancements",
    "Changed": r"changed|changes|improvements",
    "Deprecated": r"deprecated|deprecations",
    "Removed": r"removed|removals",
    "Fixes": r"(?:bug ?)?fix(?:e[sd])?",
    "Security": r"security",
    "Performance": r"perf|performance(?: improvements)?",
    "Reverts": r"reverts?|reverted",
    DEPENDENCIES: r"dependencies|dependency updates",
    DOCUMENTATION: r"docs|documentation",
    MAINTENANCE: r"maintenance",
}
BULLET = re.compile(r" {0,3}[-*+] +(?=\S)")
FENCE = re.compile(r"\s*(`{3,}(?=[^`]*$)|~{3,})")
FOLD_START, FOLD_END = f"<details><summary>{MAINTENANCE}</summary>", "</details>"
_LABEL = re.compile(r"(?:\*\*|=+ )[\w ]{1,30}:?(?:\*\*:?)?|[\w ]{1,30}:")


@dataclass(frozen=True)
class Block:
    """A block is a list's entry with all that is nested in it, or a paragraph. `is_spaced` says a blank line leads."""

    lines: tuple[str, ...]
    is_spaced: bool = field(default=False, compare=False)

    @property
    def is_entry(self) -> bool:
        return bool(BULLET.match(self.lines[0]))


@dataclass
class Group:
    """A group has its blocks under the lines of its `heading`. What precedes every heading is a group with no title."""

    title: str = ""
    heading: tuple[str, ...] = ()
    blocks: list[Block] = field(default_factory=list)

    @property
    def kind(self) -> str:
        return kind_of(self.title) or self.title


@lru_cache(maxsize=1024)
def kind_of(title: str) -> str | None:
    words = " ".join(re.findall(r"[a-z]+", re.sub(r":\w+:", "", title.lower())))
    return next((kind for kind, titles in KINDS.items() if re.fullmatch(titles, words)), None)


def read_groups(lines: Sequence[str], markup: Markup) -> list[Group]:
    """Split a section's body. The first group is the one with no title, and a group's subheadings are its blocks."""
    groups, at = [Group()], 0
    outer: list[Heading] = []
    for each in headings_in(lines, markup):
        outer += [each] if not outer or each.level <= outer[-1].level or kind_of(each.text) else []
    for heading in [*outer, None]:
        for block in _blocks(lines[at : heading.start if heading else None], markup):
            first, *rest = block.lines
            if first == FOLD_START and not rest:
                groups.append(Group(MAINTENANCE, block.lines))
            elif block.lines == (FOLD_END,) and groups[-1].heading == (FOLD_START,):
                groups.append(Group())
            elif not rest and _LABEL.fullmatch(first) and kind_of(first):
                groups.append(Group(first.strip("*=: "), block.lines))
            else:
                groups[-1].blocks.append(block)
        if heading:
            groups.append(Group(heading.text, tuple(lines[heading.start : heading.end])))
            at = heading.end
    return groups


def group_lines(groups: Sequence[Group]) -> list[str]:
    """Write groups out, with a blank line before each. A known kind of group is left out when it is empty."""
    lines: list[str] = []
    for group in groups:
        if not group.blocks and (not group.heading or group.kind in KINDS):
            continue
        lines += ["", *group.heading] if group.heading else []
        follows_entry = False
        for block in group.blocks:
            lines += block.lines if follows_entry and block.is_entry and not block.is_spaced else ("", *block.lines)
            follows_entry = block.is_entry
        lines += ["", FOLD_END] if group.heading == (FOLD_START,) else []
    return lines


def _blocks(lines: Sequence[str], markup: Markup) -> Iterator[Block]:
    held: list[str] = []
    is_spaced, closing, blanks = False, "", 0
    for line in lines:
        if not line.strip():
            blanks += 1
            continue
        if held and not closing and _starts_a_block(line, held[0], after_blank=blanks > 0):
            yield Block(tuple(held), is_spaced)
            held, is_spaced = [], blanks > 0
        held += [*[""] * (blanks if held else 0), line]
        blanks = 0
        if closing:
            closing = "" if closing in line else closing
        elif markup == "markdown" and (fence := FENCE.match(line)):
            closing = fence[1]
        elif line.startswith("<!--") and "-->" not in line:
            closing = "-->"
    if held:
        yield Block(tuple(held), is_spaced)


def _starts_a_block(line: str, first: str, *, after_blank: bool) -> bool:
    indent, outer = (len(each) - len(each.lstrip()) for each in (line, first))
    if BULLET.match(line):
        return indent <= outer or not BULLET.match(first)
    return (after_blank and indent <= outer) or line == FOLD_END
