"""Edit source text by syntax node."""

from collections.abc import Iterable, Mapping
from typing import NamedTuple

from tree_sitter import Node

from thin_kernel.syntax.source.nodes import text


class Wrapper(NamedTuple):
    """A wrapper puts text before and after a range of bytes. Ranges may nest, and the first of equals is outermost."""

    start: int
    end: int
    before: str
    after: str = ""

    @classmethod
    def around(cls, node: Node, before: str, after: str = "") -> "Wrapper":
        return cls(node.start_byte, node.end_byte, before, after)


def encoded(written: str) -> bytes:
    return written.encode("utf-8", "surrogateescape")


def replaced(node: Node, replacements: Mapping[Node, str]) -> str:
    """Write a node with other text in the place of some nodes inside it."""
    data, pieces, position = encoded(text(node)), [], 0
    for inner in sorted(replacements, key=lambda each: each.start_byte):
        pieces += [data[position : inner.start_byte - node.start_byte], encoded(replacements[inner])]
        position = inner.end_byte - node.start_byte
    return b"".join([*pieces, data[position:]]).decode("utf-8", "surrogateescape")


def wrapped(data: bytes, wrappers: Iterable[Wrapper]) -> bytes:
    insertions: list[tuple[tuple[int, int, int, int], str]] = []
    for order, (start, end, before, after) in enumerate(wrappers):
        insertions.append(((start, 1, -end, order), before))
        if after:
            insertions.append(((end, 0, -start, -order), after))
    pieces, position = [], 0
    for (at, *_), inserted in sorted(insertions):
        pieces += [data[position:at], encoded(inserted)]
        position = at
    return b"".join([*pieces, data[position:]])
