"""What a script offers to other code, as an ES module or through CommonJS."""

import re
from collections.abc import Iterator

from tree_sitter import Node

from thin_kernel.languages.javascript.syntax.declarations import Promises, Scope, key_of, under
from thin_kernel.languages.javascript.syntax.normaliser import bare
from thin_kernel.syntax.source.nodes import field, first, items, line, name_of, spell, text, unquoted
from thin_kernel.syntax.source.signatures import Exports, Forwarded, TypeExport

_COMMON_JS = re.compile(r"""(?:module\.exports|(?:module\.)?exports(?:\.([\w$]+)|\["(.+)"\]))""")
_NAMESPACES = frozenset({"internal_module", "module"})


def script_exports(root: Node) -> Exports:
    exports = Exports()
    scopes = [("", root)]
    while scopes:
        prefix, body = scopes.pop()
        scope = Scope()
        declared = [(node, scope.declare(field(node, "declaration") or node)) for node in items(body)]
        for node, names in declared:
            inner = field(node, "declaration")
            inner = first(inner) if inner and inner.type == "ambient_declaration" else inner
            if inner and inner.type in _NAMESPACES:
                exports.promised[prefix + name_of(inner)] = TypeExport(line(node), "namespace")
                scopes.extend((f"{prefix}{name_of(inner)}.", each) for each in inner.children_by_field_name("body"))
                continue
            offered = _exported(node, names, scope) if node.type == "export_statement" else _assigned(node, scope)
            for name, promises in offered:
                exports.promised.update(under(prefix + name, promises))
    return exports


def _exported(node: Node, names: list[str], scope: Scope) -> Iterator[tuple[str, Promises]]:
    elsewhere: Promises = {"": Forwarded(line(node))}
    source = field(node, "source")
    if names:
        yield from (("default" if first(node, "default") else name, scope.names[name]) for name in names)
    elif clause := first(node, "export_clause"):
        for each in items(clause):
            forwarded: Promises = {"": Forwarded(line(node), origin=name_of(each))}
            promises = forwarded if source else scope.names.get(name_of(each), forwarded)
            yield text(field(each, "alias")) or name_of(each), promises
    elif source:
        yield text(first(first(node, "namespace_export"))) or f"* from {unquoted(source)}", elsewhere
    elif items(node):
        yield from _whole(items(node)[-1], scope, "default.")


def _assigned(statement: Node, scope: Scope) -> Iterator[tuple[str, Promises]]:
    value = first(statement) if statement.type == "expression_statement" else None
    targets = []
    while value and value.type == "assignment_expression":
        targets.append(_COMMON_JS.fullmatch(spell(field(value, "left"))))
        value = field(value, "right")
    for target in filter(None, targets):
        if value and (name := target[1] or target[2]):
            yield name, scope.describe(value)
        elif value:
            yield from _whole(value, scope, "")


def _whole(value: Node, scope: Scope, prefix: str) -> Iterator[tuple[str, Promises]]:
    """Read the value that a module exports whole. The keys of an object are exports in their own right."""
    literal = bare(value)
    if literal and literal.type == "identifier":
        literal = scope.objects.get(text(literal))
    if literal is None or literal.type != "object":
        yield "default", scope.describe(value)
        return
    for member in items(literal):
        if member.type == "spread_element":
            yield f"{prefix}* from {spell(first(member))}", {"": Forwarded(line(member))}
        else:
            yield prefix + key_of(member), scope.describe(field(member, "value") or member)
