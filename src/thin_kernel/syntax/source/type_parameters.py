"""Give type parameters names by position, since callers cannot see what they are called."""

import re
from collections.abc import Iterator, Mapping

from tree_sitter import Node

from thin_kernel.syntax.source.nodes import field, find, items, text
from thin_kernel.syntax.source.parsed import ParsedSource

_MAY_DECLARE = re.compile(rb"<\s*['A-Z]|\w\[[A-Z]\w*[ ,\]]")
_NAMES = ("type_identifier", "identifier")


def with_numbered_type_parameters(source: ParsedSource) -> bytes:
    """Rewrite a file so that `first<T>` and `first<Item>` read the same. Every line keeps its number."""
    data, pieces, done = source.data, [], 0
    pending: list[tuple[Node, Mapping[str, str], int]] = [(source.root, {}, 0)] if _MAY_DECLARE.search(data) else []
    while pending:
        node, names, depth = pending.pop()
        if declared := list(_declared_by(node)):
            names = {**names, **{name: f"T{depth}_{position}" for position, name in enumerate(declared)}}
            depth += 1
        if names and _is_a_use(node) and text(node) in names:
            pieces += [data[done : node.start_byte], names[text(node)].encode()]
            done = node.end_byte
        pending += [(child, names, depth) for child in reversed(node.named_children) if not _is_code(child, node)]
    return b"".join([*pieces, data[done:]])


def _is_code(node: Node, parent: Node) -> bool:
    """Tell whether a node is a function's body, in which nothing is exported."""
    return "block" in node.type and field(parent, "parameters") is not None


def _declared_by(node: Node) -> Iterator[str]:
    # A Go method declares its type's parameters anew, in its receiver.
    of_receiver = next(find(field(node, "receiver"), ("type_arguments",)), None)
    for parameter in items(field(node, "type_parameters") or of_receiver):
        for name in parameter.children_by_field_name("name") or [parameter]:
            yield from map(text, list(find(name, _NAMES))[:1])


def _is_a_use(node: Node) -> bool:
    """A function or a parameter may share its name with a lifetime, and keeps it."""
    if node.type != "identifier" or node.parent is None:
        return node.type == "type_identifier"
    return node.parent.type == "lifetime" or text(node)[:1].isupper()
