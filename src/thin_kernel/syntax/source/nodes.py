"""Reading syntax nodes. Nothing here recurses, so depth is no limit."""

from collections.abc import Callable, Container, Iterable, Iterator

from tree_sitter import Node

COMMENTS = frozenset({"comment", "line_comment", "block_comment", "html_comment", "line_continuation"})
STRINGS = frozenset({"string", "string_literal", "raw_string_literal", "interpreted_string_literal", "template_string"})
_NO_HEADER = COMMENTS | {";", "=", "decorator"}
_CLOSERS = frozenset(")]}>")


def text(node: Node | None) -> str:
    return (node.text or b"").decode("utf-8", "surrogateescape") if node else ""


def line(node: Node) -> int:
    return node.start_point[0] + 1


def end_line(node: Node) -> int:
    return node.end_point[0] + 1


def field(node: Node | None, *names: str) -> Node | None:
    """Follow a chain of field names down from a node."""
    for name in names:
        node = node.child_by_field_name(name) if node else None
    return node


def name_of(node: Node | None) -> str:
    return text(field(node, "name"))


def items(node: Node | None) -> list[Node]:
    """List a node's named children, less comments."""
    return [child for child in node.named_children if child.type not in COMMENTS] if node else []


def first(node: Node | None, *types: str) -> Node | None:
    """Return a node's first child of one of these types.

    With no types, return the first named child that is not a comment.
    """
    if node is None or not types:
        return next(iter(items(node)), None)
    return next((child for child in node.children if child.type in types), None)


def walk(node: Node | None, skip: Callable[[Node], bool] | None = None) -> Iterator[Node]:
    """Yield a node and the named nodes below it in source order, less each subtree whose root `skip` picks."""
    pending = [node] if node else []
    while pending:
        current = pending.pop()
        yield current
        below = reversed(current.named_children)
        pending.extend(below if skip is None else (child for child in below if not skip(child)))


def find(node: Node | None, types: Container[str]) -> Iterator[Node]:
    return (each for each in walk(node) if each.type in types)


def ancestors(node: Node) -> Iterator[Node]:
    parent = node.parent
    while parent:
        yield parent
        parent = parent.parent


def holds(outer: Node, inner: Node) -> bool:
    return outer.start_byte <= inner.start_byte and inner.end_byte <= outer.end_byte


def is_identifier(node: Node) -> bool:
    return node.child_count == 0 and "identifier" in node.type


def identifiers(nodes: Iterable[Node | None]) -> frozenset[str]:
    return frozenset(text(each) for node in nodes for each in walk(node) if is_identifier(each))


def unquoted(node: Node | None) -> str:
    """Return the text between a string literal's quotes, with escapes as written."""
    written = text(node).lstrip("rRbBuUfFtTc").strip("#")
    quotes = 3 if len(written) >= 6 and written[:3] in ('"""', "'''") else 1
    return written[quotes:-quotes]


def spell(node: Node | None) -> str:
    """Write a short expression or type on one line, the same whatever its layout, quotes and comments."""
    if node is None or node.child_count == 0:
        return text(node)
    words: list[str] = []
    pending = [node]
    while pending:
        current = pending.pop()
        if current.type in COMMENTS:
            continue
        if current.type in STRINGS and current.is_named:
            words.append(f'"{unquoted(current)}"')
        elif current.child_count:
            pending.extend(reversed(current.children))
        else:
            _append_word(words, text(current))
    return "".join(words)


def header(node: Node, *left_out: str) -> str:
    """Write a declaration on one line, without its body and the fields in `left_out`."""
    dropped = [child for name in ("body", *left_out) for child in node.children_by_field_name(name)]
    return " ".join(spell(child) for child in node.children if child not in dropped and child.type not in _NO_HEADER)


def _append_word(words: list[str], word: str) -> None:
    last = words[-1] if words else ""
    if word in _CLOSERS and last in (",", ";"):
        words.pop()
    elif _is_wordy(last[-1:]) and _is_wordy(word[:1]):
        words.append(" ")
    words.append(word)


def _is_wordy(character: str) -> bool:
    return character.isalnum() or character == "_"
