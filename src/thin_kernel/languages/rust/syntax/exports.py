"""What a Rust module marks as `pub`."""

import re
from collections.abc import Iterator

from tree_sitter import Node

from thin_kernel.languages.rust.syntax.items import RustItem, entries, is_all_tests, used
from thin_kernel.syntax.source.model import Export
from thin_kernel.syntax.source.nodes import field, first, header, items, line, name_of, spell, text
from thin_kernel.syntax.source.signatures import (
    Exports,
    Forwarded,
    Parameter,
    TypeExport,
    ValueExport,
    function,
    overloaded,
)

FUNCTIONS = frozenset({"function_item", "function_signature_item"})
_DATA = frozenset({"struct_item", "enum_item", "union_item"})

Promises = Iterator[tuple[str, Export]]


def module_exports(root: Node) -> Exports:
    exports = Exports()
    pending = [] if is_all_tests(root) else [("", root)]
    while pending:
        prefix, body = pending.pop()
        listed = [item for item in entries(body) if not item.is_test]
        types = {name_of(item.node): _is_public(item.node) for item in listed if item.node.type in _DATA}
        for item in listed:
            node = item.node
            if node.type == "mod_item" and _is_public(node):
                pending += [(f"{prefix}{name_of(node)}.", each) for each in node.children_by_field_name("body")]
            for name, export in _implemented(node, types) if node.type == "impl_item" else _declared(item):
                known = exports.promised.get(prefix + name)
                is_another = known is not None and export.signature not in ("", known.signature)
                exports.promised[prefix + name] = overloaded(known, export) if is_another else known or export
    return exports


def _is_public(node: Node) -> bool:
    return text(first(node, "visibility_modifier")) == "pub"


def _declared(item: RustItem) -> Promises:
    node, name = item.node, name_of(item.node)
    if node.type == "macro_definition" and item.has("macro_export"):
        yield f"{name}!", ValueExport(line(node), "")
    if not _is_public(node):
        return
    if node.type == "use_declaration":
        for path, bound in used(node):
            yield f"* from {path}" if bound == "*" else bound, Forwarded(line(node), origin=_last_word(path))
    elif node.type == "type_item":
        yield name, Export(line(node), header(node), origin=_last_word(spell(field(node, "type"))).partition("<")[0])
    elif node.type == "mod_item":
        yield name, TypeExport(line(node), "mod") if field(node, "body") else Forwarded(line(node))
    elif node.type in _DATA:
        yield name, TypeExport(line(node), node.type.removesuffix("_item") + spell(field(node, "type_parameters")))
        yield from ((f"{name}.{member}", export) for member, export in _members(item))
    elif node.type == "trait_item":
        members = [each.node for each in entries(field(node, "body"))]
        demands = frozenset(name_of(each) for each in members if not field(each, "body") and not field(each, "value"))
        yield name, TypeExport(line(node), header(node), demands=demands)
        yield from ((f"{name}.{name_of(each)}", _promise(each)) for each in members if name_of(each))
    elif name:
        yield name, _promise(node)


def _members(item: RustItem) -> Promises:
    """List a type's public fields or its variants, and the traits that it derives."""
    body = field(item.node, "body")
    if body and body.type == "ordered_field_declaration_list":
        for position, each in enumerate(body.children_by_field_name("type")):
            if text(each.prev_named_sibling) == "pub":
                yield str(position), ValueExport(line(each), spell(each))
    for each in items(body):
        if each.type == "enum_variant":
            yield name_of(each), Export(line(each), spell(field(each, "body")))
        elif each.type == "field_declaration" and _is_public(each):
            yield name_of(each), ValueExport(line(each), spell(field(each, "type")))
    for attribute in item.attributes:
        if derived := re.fullmatch(r"#\[derive\((.*)\)\]", spell(attribute)):
            yield from ((_last_word(trait), ValueExport(line(attribute), "")) for trait in derived[1].split(","))


def _implemented(node: Node, types: dict[str, bool]) -> Promises:
    owner, trait = _last_word(spell(field(node, "type"))).partition("<")[0], field(node, "trait")
    if trait and types.get(owner):
        yield f"{owner}.{_last_word(spell(trait))}", ValueExport(line(node), "")
    elif not trait and types.get(owner, True):
        public = (each.node for each in entries(field(node, "body")) if _is_public(each.node) and not each.is_test)
        yield from ((f"{owner}.{name_of(each)}", _promise(each)) for each in public)


def _last_word(path: str) -> str:
    return re.sub(r"^(\w*::)+", "", path)


def _promise(node: Node) -> Export:
    if node.type in ("const_item", "static_item"):
        return ValueExport(line(node), spell(field(node, "type")).replace("'static ", ""))
    if node.type not in FUNCTIONS:
        return Export(line(node), header(node))
    taken = [
        Parameter("_", spell(field(each, "type")) or spell(each).removeprefix("mut "))
        for each in items(field(node, "parameters"))
        if each.type != "attribute_item"
    ]
    modifiers = spell(first(node, "function_modifiers")).replace("const", "").strip()
    generics = spell(field(node, "type_parameters")) + spell(first(node, "where_clause")).rstrip(",")
    return function(line(node), taken, modifiers + generics, spell(field(node, "return_type")) or "()")
