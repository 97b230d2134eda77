"""Sections of the comment: long lists are folded, and all of them share the room that there is."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace

from thin_kernel.render.markdown import folded

MOST_ITEMS = 100  # of one section
_FEWEST_FOLDED = 3
_LEFT_OUT = "Some sections did not fit here. `kernel check` prints every finding."


@dataclass(frozen=True)
class Section:
    """A section is a list or a table in Markdown. With no `items`, it is left out.

    The first `shown` items are open, and the rest are folded under `summary`. `unlisted` counts those that were never
    rendered. `columns` makes it a table, whose rows are the items.
    """

    items: Sequence[str]
    title: str = ""
    lead: str = ""
    close: str = ""
    columns: Sequence[str] = ()
    shown: int = 10
    summary: str = ""
    unlisted: int = 0

    @property
    def markdown(self) -> str:
        is_short = self.shown and len(self.items) < self.shown + _FEWEST_FOLDED
        cut = len(self.items) if is_short else self.shown
        first, rest = self.items[:cut], self.items[cut:]
        parts = [self.title and f"### {self.title}", self.lead, self._joined(first)]
        parts += [folded(self.summary or f"{len(rest):,} more", self._joined(rest)).rstrip()] if rest else []
        parts += [f"{self.unlisted:,} more did not fit here." if self.unlisted else "", self.close]
        return "".join(f"{part}\n\n" for part in parts if part)

    def within(self, room: int) -> str:
        """Render as many items as fit in this many bytes. The result is empty if the rest does not fit either."""
        section = self
        while (excess := size(section.markdown) - room) > 0:
            if not section.items:
                return ""
            kept = list(section.items)
            while kept and excess > 0:
                excess -= size(kept.pop())
            section = replace(self, items=kept, unlisted=self.unlisted + len(self.items) - len(kept))
        return section.markdown

    def _joined(self, items: Sequence[str]) -> str:
        head = [row(*self.columns), "|---" * len(self.columns) + "|"] if self.columns and items else []
        return "\n".join([*head, *items])


def fitted(sections: Iterable[Section], room: int) -> str:
    """Join the sections within this many bytes. The short ones stay whole, and the long ones share what is left."""
    wanted = [section for section in sections if section.items]
    texts = [section.markdown for section in wanted]
    room -= size(_LEFT_OUT)
    for done, at in enumerate(sorted(range(len(wanted)), key=lambda at: size(texts[at]))):
        texts[at] = wanted[at].within(room // (len(wanted) - done))
        room -= size(texts[at])
    return "".join(texts) + ("" if all(texts) else _LEFT_OUT)


def size(text: str) -> int:
    """Count bytes, which are never fewer than the characters that GitHub counts."""
    return len(text.encode(errors="replace"))


def row(*cells: str) -> str:
    """Make a table's row. A bar in a cell is escaped, since it would end the cell even inside a code span."""
    return "| " + " | ".join(cell.replace("|", "\\|") for cell in cells) + " |"


def shortened(text: str, most: int = 200) -> str:
    return text if len(text) <= most else f"{text[: most - 1]}…"


def counted(count: int, noun: str) -> str:
    return f"{count:,} {noun}{'' if count == 1 else 's'}"


def indented(markdown: str) -> str:
    """Indent a block so that it belongs to the list item above it."""
    return "\n".join(f"  {line}" if line else "" for line in markdown.split("\n"))
