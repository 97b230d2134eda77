"""Split a file into its functions, and each function into its statements."""

from typing import NamedTuple

from tree_sitter import Node

from thin_kernel.languages.shared.mutation.dialect import Dialect
from thin_kernel.languages.shared.mutation.model import Function, Statement
from thin_kernel.syntax.source.constructs import literal
from thin_kernel.syntax.source.nodes import field
from thin_kernel.syntax.source.parsed import ParsedSource

UNNAMED = "<module>"
_PUNCTUATION = frozenset(",;(){}:")


class _Place(NamedTuple):
    """This tells where a node lies: the names around it, its function and its statement."""

    scope: tuple[str, ...] = ()
    function: Function | None = None
    statement: Statement | None = None


def outline(source: ParsedSource, dialect: Dialect) -> list[Function]:
    """List a file's functions and values in source order, less its inline tests."""
    functions: list[Function] = []
    tests = set(source.inline_tests)
    pending = [(child, source.root, _Place()) for child in reversed(source.root.children)]
    while pending:
        node, parent, place = pending.pop()
        if node.is_named:
            if node in tests or dialect.is_inert(node, parent):
                continue
            place = _enter(node, parent, place, dialect, functions)
        if place.statement and _is_part(node, dialect):
            place.statement.parts.append(node)
        if not literal(node):
            pending += [(child, node, place) for child in reversed(node.children)]
    return functions


def _is_part(node: Node, dialect: Dialect) -> bool:
    is_grouping = node.type == "parenthesized_expression" or node.type in dialect.blocks
    return not is_grouping and node.type not in _PUNCTUATION


def _enter(node: Node, parent: Node, place: _Place, dialect: Dialect, functions: list[Function]) -> _Place:
    """Give the place of a node's children, and record the function or statement that the node begins."""
    owner = place.function
    is_in_function = owner is not None and not owner.is_value
    if owner and node == owner.body and node.type not in dialect.blocks:
        return _begin(node, place)
    if is_in_function and dialect.is_compiled:
        return _begin(node, place) if dialect.is_statement(node, parent) else place
    if node.type in dialect.functions or (node.type in dialect.closures and not is_in_function):
        scope = (*place.scope, dialect.name_of(node) or "<anonymous>")
        if (body := field(node, "body")) is None:
            return _Place(place.scope)
        function = Function(".".join(scope), node, body, [Statement(node, is_header=True)])
        functions.append(function)
        return _Place(scope, function, function.statements[0])
    if node.type in dialect.classes:
        return _Place((*place.scope, dialect.name_of(node)))
    if owner is None and node.type in dialect.values:
        name = dialect.name_of(node)
        functions.append(Function(".".join((*place.scope, name)) if name else UNNAMED, node, None))
        return _begin(node, _Place(place.scope, functions[-1]))
    return _begin(node, place) if owner and dialect.is_statement(node, parent) else place


def _begin(node: Node, place: _Place) -> _Place:
    assert place.function
    place.function.statements.append(Statement(node))
    return place._replace(statement=place.function.statements[-1])
