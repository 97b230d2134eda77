"""What a Go file adds to its package's interface."""

from collections.abc import Iterator

from tree_sitter import Node

from thin_kernel.languages.go.syntax.normaliser import specs
from thin_kernel.syntax.source.model import Export
from thin_kernel.syntax.source.nodes import field, find, first, items, line, name_of, spell, text
from thin_kernel.syntax.source.signatures import (
    Exports,
    Forwarded,
    Function,
    Parameter,
    TypeExport,
    ValueExport,
    function,
)


def file_exports(root: Node) -> Exports:
    exports = Exports()
    for node in items(root):
        for name, export in _declared(node):
            if all(word[:1].isupper() for word in name.split(".")):
                exports.promised[name] = export
    return exports


def _declared(node: Node) -> Iterator[tuple[str, Export]]:
    if node.type == "function_declaration":
        yield name_of(node), signature(node)
    elif node.type == "method_declaration":
        yield f"{_type_name(field(node, 'receiver'))}.{name_of(node)}", signature(node)
    elif node.type in ("const_declaration", "var_declaration"):
        for spec in specs(node):
            yield from ((name, ValueExport(line(spec), spell(field(spec, "type")))) for name in names(spec))
    elif node.type == "type_declaration":
        for spec in specs(node):
            yield from _type(spec)


def _type(spec: Node) -> Iterator[tuple[str, Export]]:
    name, stated = name_of(spec), field(spec, "type")
    generics = spell(field(spec, "type_parameters"))
    kind = stated.type if stated else ""
    if kind == "struct_type":
        yield name, TypeExport(line(spec), f"struct{generics}")
        for member in items(first(stated)):
            held = ValueExport(line(member), spell(field(member, "type")))
            yield from ((f"{name}.{each}", held) for each in names(member) or [_type_name(member)])
    elif kind == "interface_type":
        demands = frozenset(name_of(each) or spell(each) for each in items(stated))
        yield name, TypeExport(line(spec), f"interface{generics}", demands, demands)
        yield from ((f"{name}.{name_of(each)}", signature(each)) for each in items(stated) if name_of(each))
    elif spec.type == "type_alias" and kind in ("qualified_type", "type_identifier"):
        yield name, Forwarded(line(spec), origin=spell(stated).rpartition(".")[2])
    else:
        yield (
            name,
            signature(stated) if stated and kind == "function_type" else Export(line(spec), generics + spell(stated)),
        )


def names(node: Node) -> list[str]:
    return [text(each) for each in node.children_by_field_name("name") if each.is_named]


def _type_name(node: Node | None) -> str:
    return text(next(find(node, ("type_identifier",)), None))


def signature(node: Node) -> Function:
    result = field(node, "result")
    results = (
        [each.type for each in _parameters(result)] if result and result.type == "parameter_list" else [spell(result)]
    )
    generics = spell(field(node, "type_parameters"))
    return function(line(node), _parameters(field(node, "parameters")), generics, f"({', '.join(results)})")


def _parameters(node: Node | None) -> list[Parameter]:
    return [
        Parameter("_", spell(field(each, "type")), rest=each.type.startswith("variadic"))
        for each in items(node)
        for _ in names(each) or ["_"]
    ]
