"""Edits that leave a Rust program as it was."""

import posixpath
import re
from collections.abc import Iterator

from tree_sitter import Node

from thin_kernel.languages.shared.equivalence.conventions import (
    Binding,
    Equivalence,
    PrivateDefinition,
    Rewrite,
    Span,
    after,
    enclosing,
)
from thin_kernel.languages.shared.mutation.exemptions import marks_of
from thin_kernel.syntax.source.nodes import field, first, identifiers, items, name_of, text, walk
from thin_kernel.syntax.source.parsed import ParsedSource

_ITEMS = frozenset({"function_item", "const_item", "static_item"})
_PLAIN_ATTRIBUTE = re.compile(r"/|#\[(?:inline|must_use|allow|expect|cold|doc|track_caller|test)\b")
_FORMATS = re.compile(r"format|format_args|e?print(?:ln)?|write(?:ln)?|panic")
_HOLE = re.compile(rb"\{\{|\{([a-z_]\w*)(?=[:}])")


class RustEquivalence(Equivalence):
    functions = frozenset({"function_item", "closure_expression"})
    reads_local_names = re.compile(r"\b(?:stringify|dbg|macro_rules|quote)!")

    def lint_fixes(self, node: Node) -> Iterator[Rewrite]:
        if node.type == "shorthand_field_initializer" and node.child_count == 1:
            yield Span.of(node), f"{text(node)}: {text(node)}"
        elif node.type == "field_pattern" and (name := first(node, "shorthand_field_identifier")):
            yield Span.of(node), f"{text(name)}: {text(node)}"
        elif node.type == "function_item" and (last := items(field(node, "body"))[-1:]):
            returned = first(last[0], "return_expression") if last[0].type == "expression_statement" else None
            if value := first(returned):
                yield Span.of(last[0]), text(value)
        elif node.type in ("const_item", "static_item") and (lifetime := first(field(node, "type"), "lifetime")):
            yield Span.of(lifetime), ""

    def bindings(self, node: Node) -> Iterator[Binding]:
        pattern = field(node, "pattern")
        if node.type in self.functions and (body := field(node, "body")):
            is_read = not _has_plain_attributes(node)  # A macro may read the names of the parameters.
            for each in items(field(node, "parameters")):
                names = _bound(field(each, "pattern") if each.type == "parameter" else each)
                yield from (Binding(name, node, [Span.of(body)], keeps_name=is_read) for name in names)
        elif node.type == "let_declaration" and node.parent:
            yield from (Binding(name, node.parent, after(node, node.parent)) for name in _bound(pattern))
        elif node.type == "match_arm":
            yield from (Binding(name, node, [Span.of(node)]) for name in _bound(first(pattern)))
        elif node.type == "for_expression" and (body := field(node, "body")):
            yield from (Binding(name, node, [Span.of(body)]) for name in _bound(pattern))
        elif node.type == "let_condition" and (owner := enclosing(node, ("if_expression", "while_expression"))):
            body = field(owner, "consequence") or field(owner, "body") or node
            yield from (Binding(name, owner, after(node, body)) for name in _bound(pattern))

    def is_variable(self, node: Node) -> bool:
        before, following = text(node.prev_sibling), text(node.next_sibling)
        return node.type == "identifier" and before not in (".", "::", "'", "fn") and following not in ("::", "!")

    def variables_in_text(self, node: Node) -> Iterator[tuple[Span, str]]:
        if node.type == "string_literal" and _is_format_string(node):
            for hole in _HOLE.finditer(node.text or b""):
                if hole[1]:
                    yield Span(node.start_byte + hole.start(1), node.start_byte + hole.end(1)), hole[1].decode()

    def fixed_names(self, node: Node) -> Iterator[str]:
        """Inside a macro, a name may be a field, a named argument, or part of a text that the macro prints."""
        if node.type == "string_literal" and not _is_format_string(node):
            yield from re.findall(r"\{(\w+)", text(node))
        elif node.type == "string_literal":
            yield from re.findall(r"(\w+)\$", text(node))
        elif node.type == "token_tree":
            is_braced = text(node).startswith("{")
            yield from identifiers(each for each in items(node) if is_braced or text(each.next_sibling) in ("=", ":"))

    def private_definitions(self, source: ParsedSource) -> Iterator[PrivateDefinition]:
        inherent = (each for each in items(source.root) if each.type == "impl_item" and not field(each, "trait"))
        holders = [source.root, *(field(each, "body") for each in inherent if _has_plain_attributes(each))]
        for node in (each for holder in holders for each in items(holder) if each.type in _ITEMS):
            is_private = not first(node, "visibility_modifier") and name_of(node) not in ("main", "_")
            if is_private and _has_plain_attributes(node):
                yield PrivateDefinition(name_of(node), node)

    def may_be_private(self, node: Node) -> bool:
        separator = node.prev_sibling
        if separator is None or text(separator) not in (".", "::"):
            return node.type == "identifier"
        return text(separator.prev_sibling) in ("self", "Self", "super", "crate")

    def sees_private_names(self, reader: str, owner: str) -> bool:
        return reader.endswith(".rs") and reader.startswith(posixpath.dirname(owner))


def _bound(pattern: Node | None) -> Iterator[Node]:
    """List the variables in a pattern. A name that begins with a capital is a constant or a variant."""
    names = walk(pattern, skip=lambda each: each.type == "scoped_identifier")
    is_path = getattr(pattern, "type", "") == "scoped_identifier"
    return (each for each in names if not is_path and each.type == "identifier" and not text(each)[:1].isupper())


def _has_plain_attributes(node: Node) -> bool:
    return all(_PLAIN_ATTRIBUTE.match(text(mark)) for mark in marks_of(node))


def _is_format_string(node: Node) -> bool:
    tokens = node.parent
    is_first = tokens is not None and node == first(tokens, "string_literal")
    return is_first and bool(_FORMATS.fullmatch(text(field(tokens and tokens.parent, "macro"))))


EQUIVALENCE = RustEquivalence()
