"""The constructs that every language has: literals, calls, functions and code without its comments."""

import re
from collections.abc import Iterable, Iterator

from tree_sitter import Node

from thin_kernel.syntax.source.nodes import (
    COMMENTS,
    STRINGS,
    ancestors,
    field,
    first,
    holds,
    items,
    spell,
    text,
    unquoted,
    walk,
)
from thin_kernel.syntax.source.normaliser import plain_number
from thin_kernel.syntax.source.parsed import ParsedSource

CALLS = frozenset({"call", "call_expression", "method_invocation", "macro_invocation"})
FUNCTIONS = frozenset(
    {"function_definition", "lambda", "function_declaration", "function_expression", "arrow_function"}
    | {"method_definition", "method_declaration", "func_literal", "function_item", "closure_expression"}
    | {"lambda_expression"}
)
BLOCKS = frozenset({"block", "statement_block", "statement_list"})
BRANCHES = frozenset({"if_statement", "if_expression", "except_clause", "catch_clause", "expression_case", "match_arm"})
KEYWORDS = frozenset({"true", "false", "none", "null", "nil", "undefined"})

_NUMBERS = re.compile(r"integer|float|number|int_literal|\w*(integer|float|floating_point)_literal")
_CHARACTERS = frozenset({"char_literal", "character_literal", "rune_literal"})
_WRAPPERS = frozenset({"Some", "Ok", "Err", "vec", "String"})
_CONVERSIONS = frozenset({"from", "into", "to_string", "to_owned", "of", "asList"})


def literal(node: Node) -> str | None:
    """Spell a literal: a string in double quotes, a number with its sign, or a keyword in lower case."""
    kind = node.type
    if kind in STRINGS or kind in _CHARACTERS:
        return None if first(node, "interpolation", "template_substitution") else f'"{unquoted(node)}"'
    if _NUMBERS.fullmatch(kind):
        before = node.prev_sibling
        negative = before is not None and before.type == "-" and text(before.prev_sibling) in ("", ",", "(", "[")
        number = plain_number(text(node)).removesuffix(".")
        return f"-{number}" if negative else number
    if (
        kind in KEYWORDS
        or kind in ("boolean_literal", "null_literal")
        or (kind == "identifier" and text(node) == "None")
    ):
        return text(node).lower()
    return None


def literals(nodes: Iterable[Node | None]) -> list[str]:
    return [found for node in nodes for each in walk(node, skip=is_prose) if (found := literal(each))]


def is_constant(nodes: Iterable[Node | None]) -> bool:
    """Tell whether the nodes are made of literals alone, as `Some(1)` and `"a".to_string()` are."""
    names = (each for node in nodes for each in walk(node) if "identifier" in each.type and not each.child_count)
    return all(text(each) in _WRAPPERS or literal(each) or _is_key(each) or _is_conversion(each) for each in names)


def _is_conversion(name: Node) -> bool:
    """A bare `of(1)` is the project's own function."""
    return text(name) in _CONVERSIONS and text(name.prev_sibling) in (".", "::")


def _is_key(name: Node) -> bool:
    return name.type == "property_identifier" and field(name.parent, "key") == name


def is_prose(node: Node) -> bool:
    """Tell whether a node is a comment or a docstring."""
    if node.type == "expression_statement":
        return node.named_child_count == 1 and node.named_children[0].type == "string"
    return node.type in COMMENTS


def statements(block: Node | None) -> list[Node]:
    """List the statements of a block, or the one statement that stands in a block's place."""
    if block is None or block.type not in BLOCKS:
        return [block] if block else []
    return [each for each in items(first(block, "statement_list") or block) if not is_prose(each)]


def own_nodes(function: Node | None) -> Iterator[Node]:
    """Yield the nodes of a body, less the functions inside it."""
    return walk(function, skip=lambda node: node.type in FUNCTIONS)


def is_conditional(node: Node, scope: Node) -> bool:
    """Tell whether a node lies in a branch of `scope` that is not always taken."""
    branches = (each for each in ancestors(node) if each.type in BRANCHES and holds(scope, each))
    return any(not field(each, "condition") or not is_constant([field(each, "condition")]) for each in branches)


def unwrapped(node: Node | None) -> Node | None:
    while node and node.type in ("parenthesized_expression", "await_expression", "await", "expression_statement"):
        node = first(node)
    return node


def callee(call: Node) -> tuple[Node | None, str]:
    """Return what a call is made on, if anything, and the bare name that it calls."""
    if call.type == "method_invocation":
        return field(call, "object"), text(field(call, "name"))
    target = first(call)
    for name in ("attribute", "property", "field", "name"):
        if member := field(target, name):
            return first(target), text(member)
    return None, text(target) if target and not target.child_count else ""


def arguments(call: Node) -> list[list[Node]]:
    """List the nodes of each argument. A macro's arguments are bare tokens, so one may be several nodes."""
    tokens = first(call, "token_tree")
    if tokens is None:
        return [[each] for each in items(field(call, "arguments"))]
    found: list[list[Node]] = [[]]
    for token in tokens.children[1:-1]:
        if token.type == ",":
            found.append([])
        elif token.type not in COMMENTS:
            found[-1].append(token)
    return [each for each in found if each]


def spelled(nodes: Iterable[Node | None]) -> str:
    return "".join(map(spell, nodes))


def without_prose(source: ParsedSource) -> str:
    """Return a file's text with comments and docstrings blanked out, and one character for each byte."""
    data = bytearray(source.data)
    for node in filter(is_prose, walk(source.root)):
        data[node.start_byte : node.end_byte] = re.sub(rb"[^\n]", b" ", source.data[node.start_byte : node.end_byte])
    return data.decode("latin-1")
