"""What a Java file makes public or protected."""

from collections.abc import Iterator

from tree_sitter import Node

from thin_kernel.syntax.source.model import Export
from thin_kernel.syntax.source.nodes import field, first, items, line, name_of, spell
from thin_kernel.syntax.source.signatures import (
    Exports,
    Function,
    Parameter,
    TypeExport,
    ValueExport,
    function,
    overloaded,
)

TYPES = frozenset(f"{kind}_declaration" for kind in ("class", "interface", "enum", "record", "annotation_type"))
METHODS = frozenset({"method_declaration", "constructor_declaration", "annotation_type_element_declaration"})
_INTERFACES = frozenset({"interface_declaration", "annotation_type_declaration"})
_OF_OBJECT = frozenset({"toString", "equals", "hashCode"})


def members(declaration: Node) -> list[Node]:
    body = field(declaration, "body")
    return [*items(body), *items(first(body, "enum_body_declarations"))]


def _modifiers(node: Node) -> set[str]:
    return {child.type for child in modifiers.children} if (modifiers := first(node, "modifiers")) else set()


def file_exports(root: Node) -> Exports:
    exports = Exports()
    pending = [(name_of(node), node) for node in items(root) if node.type in TYPES and "public" in _modifiers(node)]
    while pending:
        name, node = pending.pop()
        visible = [member for member in members(node) if _is_visible(member, node)]
        pending += [(f"{name}.{name_of(member)}", member) for member in visible if member.type in TYPES]
        exports.promised[name] = _shape(node, visible)
        for member, export in _promises(node, visible):
            exports.promised[f"{name}.{member}"] = overloaded(exports.promised.get(f"{name}.{member}"), export)
    return exports


def _is_visible(member: Node, owner: Node) -> bool:
    modifiers = _modifiers(member)
    if owner.type in _INTERFACES or member.type == "enum_constant":
        return "private" not in modifiers
    return "public" in modifiers or ("protected" in modifiers and "final" not in _modifiers(owner))


def _shape(node: Node, visible: list[Node]) -> TypeExport:
    """Losing `final` or `abstract` frees callers, and gaining either binds them."""
    clauses = [each for each in items(node) if each.type in ("superclass", "super_interfaces", "extends_interfaces")]
    parents = frozenset(spell(each) for clause in clauses for each in items(first(clause, "type_list") or clause))
    unwritten = (
        each for each in visible if each.type in METHODS and not field(each, "body") and not field(each, "value")
    )
    demands = {name_of(each) + signature(each).signature for each in unwritten if "native" not in _modifiers(each)}
    demands |= _modifiers(node) & {"final", "abstract", "sealed"}
    kind = node.type.removesuffix("_declaration")
    return TypeExport(line(node), kind + spell(field(node, "type_parameters")), parents, frozenset(demands))


def _promises(node: Node, visible: list[Node]) -> Iterator[tuple[str, Export]]:
    if node.type == "record_declaration":
        yield name_of(node), function(line(node), _parameters(node))
        for each in items(field(node, "parameters")):
            yield name_of(each), function(line(each), (), returns=spell(field(each, "type")))
    elif node.type == "class_declaration" and all(each.type != "constructor_declaration" for each in members(node)):
        yield name_of(node), function(line(node), ())
    for member in visible:
        if member.type in METHODS and name_of(member) not in _OF_OBJECT:
            yield name_of(member), signature(member)
        elif member.type == "enum_constant":
            yield name_of(member), ValueExport(line(member), "")
        for each in member.children_by_field_name("declarator"):
            yield name_of(each), ValueExport(line(each), spell(field(member, "type")))


def signature(node: Node) -> Function:
    traits = [*sorted(_modifiers(node) & {"static", "protected"}), spell(field(node, "type_parameters"))]
    traits += sorted(f"throws {spell(each)}" for each in items(first(node, "throws")))
    return function(
        line(node), _parameters(node), "".join(f"{each} " for each in traits if each), spell(field(node, "type"))
    )


def _parameters(node: Node) -> list[Parameter]:
    return [
        Parameter("_", spell(stated) + spell(field(each, "dimensions")), rest=each.type == "spread_parameter")
        for each in items(field(node, "parameters"))
        for stated in [part for part in items(each) if part.type != "modifiers"][:1]
    ]
