"""The names that code binds, as opposed to those that it only uses."""

from collections.abc import Iterator

from tree_sitter import Node

from thin_kernel.languages.shared.mutation.dialect import Dialect
from thin_kernel.syntax.source.nodes import field, is_identifier, items, text, walk

_PATTERNS = ("pattern", "pattern_list", "expression_list", "as_pattern_target", "parameters", "parameter_list")


def bound_names(root: Node, dialect: Dialect) -> set[str]:
    """List the variables, parameters and definitions under a node."""
    return {text(name) for name in bindings(root, dialect)} | {text(name) for name in parameters(root)}


def bindings(root: Node, dialect: Dialect) -> Iterator[Node]:
    """Yield each identifier that a declaration, an assignment or a definition binds."""
    for node in walk(root):
        if node.type in dialect.binders:
            for target in node.children_by_field_name(dialect.binders[node.type]):
                yield from names_in(target)


def parameters(root: Node) -> Iterator[Node]:
    for node in walk(root):
        if listed := field(node, "parameters") or field(node, "parameter"):
            yield from names_in(listed)


def names_in(pattern: Node) -> Iterator[Node]:
    pending = [pattern]
    while pending:
        node = pending.pop()
        if is_identifier(node):
            yield node
        elif node.type.endswith(("parameter", "parameter_declaration", "assignment_pattern")):
            named = [each for name in ("name", "pattern", "left") for each in node.children_by_field_name(name)]
            pending += named or items(node)[:1]
        elif node.type.endswith(_PATTERNS):
            pending += [each for each in items(node) if each != field(node, "type") and each != field(node, "key")]
