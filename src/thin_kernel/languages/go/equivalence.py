"""Edits that leave a Go program as it was."""

import posixpath
import re
from collections.abc import Iterator, Sequence

from tree_sitter import Node

from thin_kernel.languages.go.mutation import DIALECT
from thin_kernel.languages.go.syntax.normaliser import specs
from thin_kernel.languages.shared.equivalence.conventions import (
    Binding,
    Equivalence,
    PrivateDefinition,
    Rewrite,
    Span,
    after,
    enclosing,
)
from thin_kernel.languages.shared.mutation.splicing import encoded
from thin_kernel.syntax.source.constructs import is_constant
from thin_kernel.syntax.source.nodes import field, find, first, identifiers, items, name_of, spell, text, unquoted
from thin_kernel.syntax.source.parsed import ParsedSource

_SCOPES = frozenset(
    {"block", "if_statement", "for_statement", "expression_switch_statement", "type_switch_statement"}
    | {"expression_case", "type_case", "default_case", "communication_case"}
)
_TARGETS = {"var_spec": "name", "const_spec": "name", "short_var_declaration": "left", "range_clause": "left"}
_TARGETS |= {"receive_statement": "left"}
_RUN_BY_NAME = frozenset({"init", "main", "_"})


class GoEquivalence(Equivalence):
    functions = frozenset({"function_declaration", "method_declaration", "func_literal"})
    reads_private_names = re.compile(r"//go:linkname|//export |\b(?:Field|Method)ByName\(")

    def lint_fixes(self, node: Node) -> Iterator[Rewrite]:
        if fixed := _standard_spelling(node):
            yield Span.of(node), fixed

    def spare_imports(self, source: ParsedSource) -> Iterator[Rewrite]:
        used = identifiers(each for each in items(source.root) if not source.is_import(each))
        for declaration in filter(source.is_import, items(source.root)):
            kept = [each for each in specs(declaration) if _bound(each) in used or not _is_plain_standard(each)]
            if len(kept) < len(specs(declaration)):
                yield Span.of(declaration), "".join(f"import {text(each)}\n" for each in kept)

    def bindings(self, node: Node) -> Iterator[Binding]:
        if node.type in self.functions and (body := field(node, "body")):
            declared = (each for part in ("receiver", "parameters", "result") for each in items(field(node, part)))
            names = (
                name for each in declared if "parameter" in each.type for name in each.children_by_field_name("name")
            )
            # Parameters share their scope with the top of the body, where `:=` assigns to them.
            yield from (Binding(name, body, [Span.of(body)]) for name in names)
        elif node.type == "type_switch_statement" and (value := field(node, "value")):
            yield from (Binding(name, node, after(value, node)) for name in items(field(node, "alias")))
        elif node.type in _TARGETS and (scope := enclosing(node, _SCOPES)):
            targets = node.children_by_field_name(_TARGETS[node.type])
            if node.type.endswith("_spec") or first(node, ":="):
                yield from (
                    Binding(name, scope, after(node, scope)) for each in targets for name in items(each) or [each]
                )

    def is_variable(self, node: Node) -> bool:
        """In `T{a: 1}`, the key is a field unless the type is written as a map, a slice or an array."""
        element = node.parent
        if node.type != "identifier" or element is None:
            return False
        if element.type != "literal_element" or element != field(element.parent, "key"):
            return True
        table = enclosing(element, ("literal_value",))
        return getattr(field(table and table.parent, "type"), "type", "") in ("map_type", "slice_type", "array_type")

    def private_definitions(self, source: ParsedSource) -> Iterator[PrivateDefinition]:
        found = []
        for node in items(source.root):
            if node.type in self.functions:
                found.append(PrivateDefinition(name_of(node), node))
            elif node.type in ("const_declaration", "var_declaration", "type_declaration"):
                names = [name for each in specs(node) for name in each.children_by_field_name("name")]
                is_pure = node.type != "var_declaration" or is_constant(field(each, "value") for each in specs(node))
                found += [
                    PrivateDefinition(text(name), node if is_pure and len(names) == 1 else None) for name in names
                ]
                found += [PrivateDefinition(text(each), None) for each in find(node, ("field_identifier",))]
        return (each for each in found if not each.name[:1].isupper() and each.name not in _RUN_BY_NAME)

    def may_be_private(self, node: Node) -> bool:
        return node.type != "package_identifier"

    def sees_private_names(self, reader: str, owner: str) -> bool:
        return reader.endswith(".go") and posixpath.dirname(reader) == posixpath.dirname(owner)

    def unit_of(self, source: ParsedSource) -> str:
        is_apart = DIALECT.is_for_elsewhere(source) or re.search(
            rb'(?m)^func init\(|"C"|^\s*(?:import )?\. "', source.data
        )
        return source.path if is_apart else f"{posixpath.dirname(source.path)}/"

    def joined(self, sources: Sequence[ParsedSource]) -> bytes | None:
        if len(sources) == 1:
            return sources[0].data
        heads = [
            [each for each in items(source.root) if each.type.startswith(("package", "import"))] for source in sources
        ]
        imported = {spell(each): each for head in heads for node in head[1:] for each in specs(node)}
        named = [_bound(each) for each in imported.values() if _bound(each) != "_"]
        if len(set(named)) < len(named) or len({spell(head[0]) for head in heads if head}) != 1 or not all(heads):
            return None
        lines = [text(heads[0][0]), *(f"import {text(each)}" for each in imported.values())]
        bodies = (source.data[head[-1].end_byte :] for source, head in zip(sources, heads, strict=True))
        return b"\n".join([*map(encoded, lines), *bodies])


def _bound(spec: Node) -> str:
    return name_of(spec) or re.sub(r"/v\d+$", "", unquoted(field(spec, "path"))).rpartition("/")[2]


def _is_plain_standard(spec: Node) -> bool:
    """Tell whether an import is of the standard library, and not there to register something."""
    path = unquoted(field(spec, "path"))
    registers = path.startswith(("image/", "crypto/", "expvar", "net/http/pprof"))
    return not name_of(spec) and path != "C" and "." not in path.partition("/")[0] and not registers


def _standard_spelling(node: Node) -> str | None:
    match node.type:
        case "interface_type" if not items(node):
            return "any"
        case "assignment_statement" if text(field(node, "right")) == "1":
            step = {"+=": "++", "-=": "--"}.get(text(field(node, "operator")))
            return text(field(node, "left")) + step if step else None
        case "expression_list" if getattr(node.parent, "type", "") == "range_clause" and len(items(node)) == 2:
            return text(items(node)[0]) if text(items(node)[1]) == "_" else None
        case "var_declaration" if getattr(node.parent, "type", "") == "statement_list" and len(specs(node)) == 1:
            spec = specs(node)[0]
            is_short = (
                len(spec.children_by_field_name("name")) == 1 and name_of(spec) != "_" and not field(spec, "type")
            )
            return f"{name_of(spec)} := {text(field(spec, 'value'))}" if is_short else None
    return None


EQUIVALENCE = GoEquivalence()
