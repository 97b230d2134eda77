"""Edits that leave a JavaScript or TypeScript program as it was."""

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
from thin_kernel.languages.shared.mutation.names import names_in
from thin_kernel.syntax.source.constructs import is_constant
from thin_kernel.syntax.source.nodes import field, find, first, identifiers, items, name_of, text, unquoted
from thin_kernel.syntax.source.parsed import ParsedSource

_DECLARED = frozenset({"function_declaration", "generator_function_declaration"})
_EXPRESSIONS = frozenset({"arrow_function", "function_expression", "generator_function"})
_BLOCKS = frozenset({"statement_block", "for_statement", "for_in_statement", "switch_body", "program"})
_LOOPS = frozenset({"for_statement", "for_in_statement", "while_statement", "do_statement"})
_WRITES = {"assignment_expression": "left", "augmented_assignment_expression": "left", "for_in_statement": "left"}
_WRITES |= {"update_expression": "argument"}
_IS_A_MODULE = re.compile(rb"(?m)^(?:import|export)\b|\brequire\(|\bexports\b")


class JavaScriptEquivalence(Equivalence):
    functions = frozenset({*_DECLARED, *_EXPRESSIONS, "method_definition"})
    reads_local_names = reads_private_names = re.compile(r"\beval\(|\bwith\s*\(\w+\)\s*\{|@ngInject|\bthis\[")
    runs_top_down = True

    def lint_fixes(self, node: Node) -> Iterator[Rewrite]:
        if node.type in ("if_statement", "else_clause", *_LOOPS):
            body = first(node) if node.type == "else_clause" else field(node, "consequence") or field(node, "body")
            yield from in_braces([body], ("statement_block", "if_statement"))
        elif fixed := _standard_spelling(node):
            yield Span.of(node), fixed

    def bindings(self, node: Node) -> Iterator[Binding]:
        if node.type in (*self.functions, "catch_clause") and (
            listed := field(node, "parameters") or field(node, "parameter")
        ):
            for name in names_in(listed):
                is_property = first(name.parent, "accessibility_modifier", "readonly", "decorator") is not None
                yield Binding(name, node, [Span(listed.start_byte, node.end_byte)], keeps_name=is_property)
        target, keyword = field(node, "name") if node.type in _DECLARED else None, ""
        if node.type == "variable_declarator" and node.parent:
            target, keyword = field(node, "name"), text(node.parent.children[0])
        elif node.type == "for_in_statement" and field(node, "kind"):
            target, keyword = field(node, "left"), text(field(node, "kind"))
        declaration = target if node.type == "for_in_statement" and target else node
        scope = enclosing(declaration, self.functions if keyword == "var" else _BLOCKS)
        if target and scope and enclosing(node, self.functions):
            yield from (Binding(name, scope, [Span.of(scope)]) for name in names_in(target))

    def is_variable(self, node: Node) -> bool:
        parent = node.parent
        if node.type != "identifier" or parent is None:
            return False
        return not (parent.type.startswith("jsx_") and node == field(parent, "name") and text(node)[:1].islower())

    def fixed_names(self, node: Node) -> frozenset[str]:
        if node.type.startswith("shorthand_property"):
            return frozenset([text(node)])
        return frozenset([name_of(node)] if node.type in ("class_declaration", "enum_declaration") else [])

    def private_definitions(self, source: ParsedSource) -> Iterator[PrivateDefinition]:
        """A script that is no module shares its names with every other script on a page."""
        for node in items(source.root) if _IS_A_MODULE.search(source.data) else ():
            if node.type in _DECLARED:
                yield PrivateDefinition(name_of(node), node)
            for each in items(node) if node.type == "lexical_declaration" else ():
                value = field(each, "value")
                is_pure = value is None or value.type in _EXPRESSIONS or is_constant([value])
                yield PrivateDefinition(name_of(each), node if is_pure and len(items(node)) == 1 else None)
        for member in (each for body in find(source.root, ("class_body",)) for each in items(body)):
            name = name_of(member) or text(field(member, "property"))
            is_method = member.type == "method_definition"
            is_decorated = first(member, "decorator") or getattr(member.prev_named_sibling, "type", "") == "decorator"
            is_private = name.startswith("#") or (
                is_method and text(first(member, "accessibility_modifier")) == "private"
            )
            if is_private and not is_decorated and name != "constructor":
                yield PrivateDefinition(name, member if is_method else None)

    def may_be_private(self, node: Node) -> bool:
        parent = node.parent
        if node.type != "property_identifier" or parent is None:
            return not (parent and parent.type == "export_specifier" and not field(parent, "alias"))
        return text(field(parent, "object")) == "this" or text(first(parent, "accessibility_modifier")) == "private"


def _standard_spelling(node: Node) -> str | None:
    match node.type:
        case "shorthand_property_identifier" | "shorthand_property_identifier_pattern" if text(node) != "__proto__":
            return (
                None
                if getattr(node.parent, "type", "") == "object_assignment_pattern"
                else f"{text(node)}: {text(node)}"
            )
        case "object_assignment_pattern" if (name := field(node, "left")) and not name.child_count:
            return f"{text(name)}: {text(node)}"
        case "subscript_expression" if (key := field(node, "index")) and re.fullmatch(
            r"[\"'][A-Za-z_]\w*[\"']", text(key)
        ):
            return f"{text(field(node, 'object'))}{'?.' if first(node, 'optional_chain') else '.'}{unquoted(key)}"
        case "statement_block" if getattr(node.parent, "type", "") == "arrow_function" and len(items(node)) == 1:
            only = items(node)[0]
            return f"({text(first(only))})" if only.type == "return_statement" and first(only) else None
        case "lexical_declaration" if text(node.children[0]) == "let" and _is_never_assigned(node):
            return text(node).replace("let", "const", 1)
    return None


def _is_never_assigned(declaration: Node) -> bool:
    names = identifiers(field(each, "name") for each in items(declaration))
    targets = (field(each, _WRITES[each.type]) for each in find(enclosing(declaration, _BLOCKS), _WRITES))
    written = identifiers(each for each in targets if each and not field(each, "object"))
    return all(field(each, "value") for each in items(declaration)) and names.isdisjoint(written)


EQUIVALENCE = JavaScriptEquivalence()
