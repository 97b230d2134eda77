"""Code that reviewers do not ask tests for."""

import re
from collections.abc import Iterator
from functools import lru_cache
from itertools import takewhile

from tree_sitter import Node

from thin_kernel.languages.shared.mutation.dialect import Dialect, condition_of, operator_of
from thin_kernel.languages.shared.mutation.model import Function, Statement
from thin_kernel.syntax.source.constructs import CALLS, own_nodes, statements, unwrapped
from thin_kernel.syntax.source.nodes import COMMENTS, ancestors, end_line, field, holds, items, line, spell, text
from thin_kernel.syntax.source.parsed import ParsedSource

_GENERATED = re.compile(
    rb"(?im)^\W*(?:code generated .* do not edit|.*@generated\b|.*\bgenerated\b.{0,120}\bdo not (?:edit|modify)"
    rb"|.*\bdo not (?:edit|modify)\b.{0,120}\b(?:auto-?)?generated\b)"
)
_HEADER_BYTES = 1500
_MARKS = frozenset({*COMMENTS, "attribute_item", "decorator"})
_RETURNS = frozenset({"return_statement", "return_expression"})
_SPELLED_BYTES = 2000


def is_generated(source: ParsedSource | None) -> bool:
    return source is not None and bool(_GENERATED.search(source.data[:_HEADER_BYTES]))


@lru_cache(maxsize=8)
def mentions(source: ParsedSource, pattern: re.Pattern[str]) -> bool:
    """Search a whole file once, since most files need no search around each statement."""
    return bool(pattern.search(source.data.decode(errors="replace")))


def begins_with(node: Node, pattern: re.Pattern[str]) -> bool:
    """Match a pattern against the start of a statement. A very long one is matched as it was written."""
    is_short = node.end_byte - node.start_byte < _SPELLED_BYTES
    return bool(pattern.match(spell(node) if is_short else text(node)))


def needs_no_test(statement: Statement, function: Function, dialect: Dialect) -> bool:
    """Tell whether a statement only logs or declares, or lies on the way to an error."""
    node = statement.node
    if statement.is_header:
        return False
    if _only_logs(node, dialect) or begins_with(node, dialect.raises) or begins_with(node, dialect.declares):
        return True
    return any(_is_error_path(each, dialect) for each in _around(node, function) if each != function.body)


def is_guard(node: Node, dialect: Dialect) -> bool:
    """Tell whether a node is an `if` whose branch ends in an error."""
    branch = field(node, "consequence")
    return branch is not None and _ends_in_error(branch, dialect)


def is_error_check(node: Node, dialect: Dialect) -> bool:
    condition = unwrapped(condition_of(node))
    return condition is not None and bool(dialect.error_check.fullmatch(spell(condition)))


def may_be_for_elsewhere(statement: Statement, source: ParsedSource, dialect: Dialect) -> bool:
    """Tell whether a statement lies under a condition or an attribute that tells platforms apart."""
    if not mentions(source, dialect.elsewhere):
        return False
    for node in (statement.node, *ancestors(statement.node)):
        is_handler = node.type in ("except_clause", "catch_clause")
        signs = [condition_of(node), field(node, "value") if is_handler or "switch" in node.type else None]
        if any(dialect.elsewhere.search(text(sign)) for sign in (*signs, *marks_of(node))):
            return True
    return _follows_a_platform_exit(statement.node, dialect)


def is_adapter(function: Function, third_parties: set[str]) -> bool:
    """Tell whether a function is one statement that hands its work to a third party and computes nothing."""
    body = [statement for statement in function.statements if not statement.is_header]
    if function.is_value or len(body) != 1 or any(condition_of(part) or operator_of(part) for part in body[0].parts):
        return False
    roots = [re.match(r"[\w$]*", text(part)) for part in body[0].parts if part.type in CALLS]
    return any(root[0] in third_parties for root in roots if root)


def pragmas_over(statement: Statement, source: ParsedSource, dialect: Dialect) -> Iterator[Node]:
    """Yield the statement, and each construct around it, that a coverage pragma marks."""
    if not mentions(source, dialect.pragma):
        return
    for node in (statement.node, *ancestors(statement.node)):
        if node.parent is None or node.type in dialect.blocks or node.type == "class_body":
            continue
        body = field(node, "body") or field(node, "consequence")
        begins_later = body is not None and line(body) > line(node)
        end = body.start_byte if body and begins_later else source.data.find(b"\n", node.start_byte)
        header = source.data[node.start_byte : end if end >= 0 else None].decode(errors="replace")
        if any(dialect.pragma.search(written) for written in (header, *map(text, marks_of(node)))):
            yield node


def marks_of(node: Node) -> Iterator[Node]:
    """Yield the attributes, decorators and whole lines of comment that stand just before a node."""
    earlier = node.prev_named_sibling
    while earlier and earlier.type in _MARKS:
        before = earlier.prev_sibling
        if earlier.type not in COMMENTS or before is None or end_line(before) < line(earlier):
            yield earlier
        earlier = earlier.prev_named_sibling
    # Java keeps annotations among a declaration's modifiers, and Rust keeps attributes inside a match arm.
    yield from (
        each for each in items(node) if each.type == "modifiers" or (node.type == "match_arm" and each.type in _MARKS)
    )


def _around(node: Node, function: Function) -> Iterator[Node]:
    return takewhile(lambda each: holds(function.node, each), (node, *ancestors(node)))


def _only_logs(node: Node, dialect: Dialect) -> bool:
    inner = unwrapped(node) or node
    if condition_of(inner) and field(inner, "consequence") and not field(inner, "alternative"):
        body = statements(field(inner, "consequence"))
        has_effects = field(inner, "initializer") is not None
        return bool(body) and not has_effects and all(begins_with(each, dialect.logs) for each in body)
    return begins_with(node, dialect.logs)


def _is_error_path(node: Node, dialect: Dialect) -> bool:
    parent = node.parent
    if parent and node == field(parent, "consequence") and is_error_check(parent, dialect):
        return True
    is_body = parent is not None and (parent.type in dialect.closures or parent.type in dialect.functions)
    if node.type not in dialect.blocks or is_body or (parent is not None and parent.type in dialect.blocks):
        return False
    return _ends_in_error(node, dialect)


def _ends_in_error(block: Node, dialect: Dialect) -> bool:
    """Tell whether a block ends by raising, and has no other way out."""
    inside = statements(block) if block.type.endswith(("block", "list")) else [block, *block.named_children[-1:]]
    if not inside or not any(begins_with(each, dialect.raises) for each in (inside[-1], block)):
        return False
    return all(begins_with(each, dialect.raises) for each in own_nodes(block) if each.type in _RETURNS)


def _follows_a_platform_exit(node: Node, dialect: Dialect) -> bool:
    """Tell whether an earlier statement beside this one returns on some platforms."""
    earlier = node.prev_named_sibling
    while earlier:
        inner = unwrapped(earlier) or earlier
        branch = statements(field(inner, "consequence"))
        returns = bool(branch) and (unwrapped(branch[-1]) or inner).type in _RETURNS
        if returns and dialect.elsewhere.search(text(condition_of(inner))):
            return True
        earlier = earlier.prev_named_sibling
    return False
