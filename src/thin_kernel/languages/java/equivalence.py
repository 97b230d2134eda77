"""Edits that leave a Java program as it was."""

import re
from collections.abc import Iterator

from tree_sitter import Node

from thin_kernel.languages.shared.equivalence.conventions import (
    Binding,
    Equivalence,
    PrivateDefinition,
    Rewrite,
    Span,
    enclosing,
    in_braces,
)
from thin_kernel.syntax.source.constructs import is_constant
from thin_kernel.syntax.source.nodes import field, find, first, identifiers, items, name_of, text
from thin_kernel.syntax.source.parsed import ParsedSource

_SCOPES = frozenset(
    {"block", "constructor_body", "for_statement", "switch_block", "catch_clause", "try_with_resources_statement"}
)
_LOOPS = frozenset({"for_statement", "enhanced_for_statement", "while_statement", "do_statement"})
_LOCALS = frozenset({"local_variable_declaration", "formal_parameter", "catch_formal_parameter"})
_SERIALISATION = re.compile(r"serial\w+|readObject\w*|writeObject|readResolve|writeReplace")
_UNUSUAL_ANNOTATION = re.compile(r"@(?!Override\b|SuppressWarnings\b|Deprecated\b|Nullable\b|No[nt]Null\b)")


class JavaEquivalence(Equivalence):
    functions = frozenset({"method_declaration", "constructor_declaration", "lambda_expression"})
    reads_private_names = re.compile(r"\bgetDeclared(?:Method|Field)s?\(")

    def lint_fixes(self, node: Node) -> Iterator[Rewrite]:
        if node.type == "if_statement" or node.type in _LOOPS:
            bodies = (field(node, name) for name in ("consequence", "alternative", "body"))
            yield from in_braces(bodies, ("block", "if_statement"))
        elif node.type == "modifiers" and text(node) == "final" and getattr(node.parent, "type", "") in _LOCALS:
            yield Span.of(node), ""
        elif node.type == "object_creation_expression" and (types := first(field(node, "type"), "type_arguments")):
            yield Span.of(types), text(types) if first(node, "class_body") else "<>"

    def bindings(self, node: Node) -> Iterator[Binding]:
        body, listed = field(node, "body"), field(node, "parameters")
        if node.type in self.functions and body and listed:
            # A framework may bind a request's values to an annotated method by the names of its parameters.
            is_read = bool(_UNUSUAL_ANNOTATION.search(text(first(node, "modifiers")) + text(listed)))
            names = (field(each, "name") or each for each in items(listed) or [listed])
            yield from (Binding(name, node, [Span.of(body)], keeps_name=is_read) for name in names)
        elif node.type == "enhanced_for_statement" and body and (name := field(node, "name")):
            yield Binding(name, node, [Span.of(body)])
        elif _is_local(node) and (name := field(node, "name")) and (scope := enclosing(node, _SCOPES)):
            end = (field(scope, "body") or scope) if node.type == "resource" else scope
            yield Binding(name, scope, [Span(name.end_byte, end.end_byte)])

    def is_variable(self, node: Node) -> bool:
        parent = node.parent
        if node.type != "identifier" or parent is None or text(node.prev_sibling) in (".", "::", "@"):
            return False
        return not (parent.type.startswith(("method_", "constructor_")) and node == field(parent, "name"))

    def fixed_names(self, node: Node) -> frozenset[str]:
        return identifiers([node] if node.type in ("field_declaration", "switch_label", "element_value_pair") else [])

    def private_definitions(self, source: ParsedSource) -> Iterator[PrivateDefinition]:
        """A field of an object is left out, since serialisers write its name."""
        for node in find(source.root, ("method_declaration", "field_declaration")):
            modifiers = text(first(node, "modifiers"))
            if "private" not in modifiers.split() or _UNUSUAL_ANNOTATION.search(modifiers):
                continue
            declarators = node.children_by_field_name("declarator")
            is_pure = len(declarators) < 2 and is_constant(field(each, "value") for each in declarators)
            for name in map(name_of, declarators or [node]):
                if not _SERIALISATION.fullmatch(name) and (not declarators or "static" in modifiers.split()):
                    yield PrivateDefinition(name, node if is_pure else None)

    def may_be_private(self, node: Node) -> bool:
        separator = node.prev_sibling
        if separator is None or text(separator) not in (".", "::"):
            return node.type == "identifier"
        owner = enclosing(node, ("class_declaration", "enum_declaration", "record_declaration"))
        return text(separator.prev_sibling) in ("this", name_of(owner))


def _is_local(node: Node) -> bool:
    is_variable = node.type == "variable_declarator" and getattr(node.parent, "type", "") in _LOCALS
    return is_variable or node.type in ("catch_formal_parameter", "resource")


EQUIVALENCE = JavaEquivalence()
