"""Normalise code to a stream of tokens in which only differences of meaning remain."""

import hashlib
import re
from collections.abc import Callable, Container, Iterable, Iterator, Sequence
from typing import ClassVar

from tree_sitter import Node

from thin_kernel.syntax.source.nodes import COMMENTS, STRINGS, first, items, text, unquoted

Part = Node | str
Parts = Sequence[Part]

_BLANK = b" \t\r\n\f\\"
_VERSION_NAMES = frozenset({"__version__", "__version_info__", "VERSION", "Version"})
_VERSION = re.compile(r"v?\d+(\.\d+)+([-+.]?[A-Za-z0-9][-+.\w]*)?")
_THREE_PARTS = re.compile(r"v?\d+\.\d+\.\d+")


def digest(tokens: Iterable[str]) -> str:
    """Hash a stream of tokens. No tokens give the empty string."""
    joined = "".join(f"{len(token)}:{token}" for token in tokens)
    return hashlib.sha256(joined.encode("utf-8", "surrogatepass")).hexdigest() if joined else ""


def group(kind: str, parts: Iterable[Part]) -> list[Part]:
    return [f"\0{kind}", *parts, "\0"]


def is_own_version(name: str, value: Node | None) -> bool:
    """Tell whether a top-level constant with this name and value is the project's version."""
    if value is None or value.type not in STRINGS or not _VERSION.fullmatch(unquoted(value)):
        return False
    return name in _VERSION_NAMES or (name == "version" and bool(_THREE_PARTS.match(unquoted(value))))


def plain_number(written: str) -> str:
    """Strip a number literal of the case, separators and spare zeros that formatters change."""
    number = written.lower().replace("_", "")
    decimal = re.fullmatch(r"(\d*)(\.\d*)?(?:e\+?(-?)0*(\d+))?([a-z]\w*)?", number)
    if decimal is None or number.startswith(("0x", "0b", "0o")):
        return number
    whole, fraction, sign, exponent, suffix = decimal.groups()
    power = f"e{sign}{exponent}" if exponent else ""
    return f"{whole or 0}{(fraction or '').rstrip('0')}{power}{suffix or ''}"


def joined(pieces: Iterable[Part]) -> list[Part]:
    """Merge the neighbouring texts among the pieces of a string literal."""
    merged: list[Part] = []
    for piece in pieces:
        if isinstance(piece, str) and merged and isinstance(merged[-1], str):
            merged[-1] += piece
        else:
            merged.append(piece)
    return merged


def sorted_runs(entries: Iterable[Part | list[str]]) -> Iterator[Part]:
    """Yield the entries in order, but pool and sort the keys of neighbouring lists."""
    run: set[str] = set()
    for entry in entries:
        if isinstance(entry, list):
            run.update(entry)
        else:
            yield from sorted(run)
            run.clear()
            yield entry
    yield from sorted(run)


class Normaliser:
    """A normaliser turns syntax nodes into tokens that leave out comments and layout.

    A subclass's method `on_<node type>` gives the parts that stand for such a node. Any other node counts in full.
    """

    # Nodes whose brackets and separators say nothing that their type and items do not. None means every node.
    lists: ClassVar[Container[str] | None] = None
    punctuation: ClassVar[Container[str]] = frozenset({",", ";", "(", ")"})

    def __init__(self, data: bytes) -> None:
        self.data = data
        self._rules: dict[str, Callable[[Node], Parts]] = {
            name.removeprefix("on_"): getattr(self, name) for name in dir(self) if name.startswith("on_")
        }

    def tokens(self, parts: Parts) -> Iterator[str]:
        pending = list(reversed(parts))
        while pending:
            part = pending.pop()
            if isinstance(part, str):
                yield part
            elif not part.is_named:
                yield text(part)
            elif not self.is_inert(part):
                pending.extend(reversed(self._rules.get(part.type, self.whole)(part)))

    def digest(self, parts: Parts) -> str:
        return digest(self.tokens(parts))

    def is_inert(self, node: Node) -> bool:
        return node.type in COMMENTS

    def whole(self, node: Node) -> Parts:
        return self.without(node) if node.child_count else [text(node)]

    def without(self, node: Node, *dropped: Node | None) -> Parts:
        return group(node.type, self.children(node, *dropped))

    def children(self, node: Node, *dropped: Node | None) -> list[Part]:
        """List a node's children, and any text between them for which the grammar has no node."""
        parts: list[Part] = []
        listed = self.lists is None or node.type in self.lists
        end = node.start_byte
        for child in node.children:
            if hidden := self.data[end : child.start_byte].strip(_BLANK):
                parts.append(hidden.decode("utf-8", "surrogateescape"))
            end = child.end_byte
            if child not in dropped and not (listed and child.type in self.punctuation):
                parts.append(child)
        if hidden := self.data[end : node.end_byte].strip(_BLANK):
            parts.append(hidden.decode("utf-8", "surrogateescape"))
        return parts

    def by_field(self, node: Node, *names: str) -> Parts:
        """Group a node's children by field name, for nodes in which only punctuation shows which fields are absent."""
        return group(node.type, [part for name in names for part in group(name, node.children_by_field_name(name))])

    def on_tuple(self, node: Node) -> Parts:
        members = items(node)
        return members if len(members) == 1 and not first(node, ",") else group("tuple", members)

    def between(self, start: int, end: int) -> str:
        return self.data[start:end].decode("utf-8", "surrogateescape").replace("\r\n", "\n")

    def verbatim(self, node: Node) -> Parts:
        return group(node.type, [text(node).replace("\r\n", "\n")])

    def number(self, node: Node) -> Parts:
        return [plain_number(text(node))]

    def nothing(self, node: Node) -> Parts:
        return []

    def on_parenthesized_expression(self, node: Node) -> Parts:
        """Drop the parentheses, since the shape of the tree already holds the precedence."""
        return items(node)
