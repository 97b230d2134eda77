"""The lines under a Markdown heading, as a reader sees them: examples in fences and comments are not there."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field

from markdown_it import MarkdownIt
from markdown_it.token import Token
from markdown_it.tree import SyntaxTreeNode

# A code span, a comment, or a comment that is never closed, which takes the rest so that it is searched only once.
_COMMENT = re.compile(r"(`{1,8}+).{0,2000}?\1|(?P<comment><!--.*?-->)|<!--.*", re.DOTALL)


@dataclass(frozen=True)
class Item:
    """An item is a list item, a table row, or one line of a paragraph, as it was typed."""

    line: int
    text: str
    listed: bool
    children: list["Item"] = field(default_factory=list)


@dataclass(frozen=True)
class Section:
    line: int
    items: list[Item]


def find_section(text: str, title: str) -> Section | None:
    """Find everything under the headings with this title, each up to the next heading of its level."""
    section = None
    level = None
    for block in _blocks(_parser().enable("table").parse(text)):
        opening = block[0]
        if opening.type == "heading_open" and _words(block[1].content) == _words(title):
            section, level = section or Section(_line(SyntaxTreeNode(block).children[0]), []), opening.tag
        elif opening.type == "heading_open" and level and opening.tag <= level:
            level = None
        elif section and level:
            section.items.extend(_items(SyntaxTreeNode(block).children[0]))
    return section


def section_lines(text: str, title: str) -> slice | None:
    """Give the lines below the first heading with this title, up to the next heading of its level."""
    headings = [node for node in SyntaxTreeNode(_parser().parse(text)).children if node.type == "heading"]
    for position, heading in enumerate(headings):
        if heading.map and _words(heading.children[0].content) == _words(title):
            ends = (_line(later) - 1 for later in headings[position + 1 :] if later.tag <= heading.tag)
            return slice(heading.map[1], next(ends, None))
    return None


def written_sections(text: str) -> list[str]:
    """List the headings that have more than headings and comments under them. Any such text also gives ''."""
    found: dict[str, None] = {}
    above = {"": ""}
    for block in _blocks(_parser().parse(text)):
        if block[0].type == "heading_open":
            above = {tag: title for tag, title in above.items() if tag < block[0].tag}
            above[block[0].tag] = block[1].content
        elif any(_uncommented(token.content).strip() for token in block):
            found |= dict.fromkeys(above.values())
    return list(found)


def _parser() -> MarkdownIt:
    """Make a parser of blocks alone. Nothing here reads emphasis or links, which can take quadratic time."""
    return MarkdownIt().disable(["inline", "reference"])


def _blocks(tokens: list[Token]) -> Iterator[list[Token]]:
    """Yield the tokens of each top-level block."""
    start = 0
    for end, token in enumerate(tokens, 1):
        if token.level == 0 and token.nesting != 1:
            yield tokens[start:end]
            start = end


def _items(block: SyntaxTreeNode) -> Iterator[Item]:
    if block.type == "paragraph":
        for offset, text in enumerate(_typed(block).split("\n")):
            yield Item(_line(block) + offset, text.strip(), listed=False)
    elif block.type in ("bullet_list", "ordered_list"):
        yield from map(_list_item, block.children)
    elif block.type == "table":
        for row in (row for body in block.children[1:] for row in body.children):
            yield Item(_line(row), ": ".join(_typed(cell) for cell in row.children[:2]), listed=True)


def _list_item(node: SyntaxTreeNode) -> Item:
    blocks = node.children
    text = ""
    if blocks and blocks[0].type == "paragraph":
        text, blocks = " ".join(line.strip() for line in _typed(blocks[0]).split("\n")), blocks[1:]
    children = [item for block in blocks for item in _items(block)]
    fences = [Item(_line(block), block.content.strip(), listed=False) for block in blocks if block.type == "fence"]
    return Item(_line(node), text.strip(), listed=True, children=children + fences)


def _typed(block: SyntaxTreeNode) -> str:
    """Give the text as it was typed, without comments."""
    return _uncommented(block.children[0].content)


def _uncommented(text: str) -> str:
    return _COMMENT.sub(lambda found: "" if found["comment"] else found[0], text)


def _line(node: SyntaxTreeNode) -> int:
    return node.map[0] + 1 if node.map else 1


def _words(text: str) -> list[str]:
    return re.findall(r"[a-z]+", text.lower())
