"""What a Python module offers to other code."""

import re
from collections.abc import Iterator
from dataclasses import replace

from tree_sitter import Node

from thin_kernel.languages.python.syntax.statements import (
    IMPORTS,
    TYPE_VARIABLES,
    TYPING_MODULES,
    assignment,
    bases,
    decorators,
    imports,
    last_word,
    statements,
    targets,
    undecorated,
)
from thin_kernel.syntax.source.model import Export
from thin_kernel.syntax.source.nodes import field, find, first, items, line, name_of, spell, text, unquoted
from thin_kernel.syntax.source.signatures import (
    Exports,
    Forwarded,
    Function,
    Parameter,
    TypeExport,
    ValueExport,
    function,
)

_PROPERTIES = frozenset({"property", "cached_property", "setter", "getter", "deleter"})
_RECORD_DECORATORS = frozenset({"dataclass", "define", "frozen", "mutable"})
_KEYWORD_RECORDS = frozenset({"BaseModel", "BaseSettings", "TypedDict"})
_EMPTY_BASES = frozenset({"object", "ABC", "Generic", "Protocol"})
_ON_EVERY_OBJECT = frozenset({"__repr__", "__str__", "__slots__", "__post_init__", "__del__"})
_NOT_OFFERED = TYPING_MODULES | {"__future__"}
_DEEPEST_CLASS = 8

Members = dict[str, Export]


def module_exports(root: Node, *, is_package: bool) -> Exports:
    top = list(statements(root))
    declared = _declared(top)
    defined = _members(top, {}, depth=0)
    exports = Exports()
    for node in top:
        for each in imports(node) if node.type in IMPORTS else ():
            name = f"* from {each.module}" if each.name == "*" else each.bound
            exports.passes[name] = Forwarded(line(node), origin=each.name)
            offered = is_package and each.name and each.module not in _NOT_OFFERED and not name.startswith("_")
            if declared is None and offered and not each.is_standard:
                exports.promised[name] = exports.passes[name]
    for name, export in defined.items():
        owner = name.partition(".")[0]
        if owner in declared if declared is not None else not owner.startswith("_"):
            exports.promised[name] = export
    for name, listed_at in (declared or {}).items():
        exports.promised.setdefault(
            name, Forwarded(listed_at, origin=exports.passes[name].origin if name in exports.passes else "")
        )
    if declared is not None:
        exports.passes.clear()
    return exports


def _declared(top: list[Node]) -> dict[str, int] | None:
    """Give the names in `__all__`, with their lines."""
    settings = [node for node in top if node.type == "expression_statement" and text(node).startswith("__all__")]
    listed = {unquoted(each): line(each) for node in settings for each in find(node, ("string",))}
    computed = any(any(find(node, ("list_comprehension", "generator_expression"))) for node in settings)
    return listed if settings and not computed else None


def _members(body: list[Node], classes: dict[str, Members], depth: int) -> Members:
    """Give the names that a scope binds. `classes` gathers the members of each class, for its subclasses."""
    found: Members = {}
    for node in body:
        definition = undecorated(node)
        if definition.type == "function_definition":
            found[name_of(definition)] = signature(node, is_method=depth > 0)
        elif definition.type == "class_definition" and depth < _DEEPEST_CLASS:
            name = name_of(definition)
            classes[name] = _class_members(node, classes, depth + 1)
            found[name] = TypeExport(line(definition), "class")
            found.update((f"{name}.{member}", export) for member, export in classes[name].items())
        elif assigned := assignment(node):
            found.update(_assigned(assigned, found))
    return found


def _assigned(assigned: Node, known: Members) -> Iterator[tuple[str, Export]]:
    value = field(assigned, "right")
    kind = value.type if value else ""
    if kind == "call" and last_word(value) in (*TYPE_VARIABLES, "getLogger"):
        return
    for name in (text(each) for each in targets(assigned) if each.type == "identifier"):
        if kind == "identifier" and (original := text(value)) in known:
            is_class = isinstance(known[original], TypeExport)
            same = [original, *(each for each in (known if is_class else ()) if each.startswith(f"{original}."))]
            yield from [(name + each.removeprefix(original), known[each]) for each in same]
        elif kind == "lambda":
            yield name, function(line(assigned), parameters(field(value, "parameters")))
        elif name != "TYPE_CHECKING":
            yield (
                name,
                Forwarded(line(assigned)) if kind in ("identifier", "attribute") else ValueExport(line(assigned), ""),
            )


def _class_members(node: Node, classes: dict[str, Members], depth: int) -> Members:
    definition = undecorated(node)
    parents = [last_word(base) for base in bases(definition)]
    body = list(statements(field(definition, "body")))
    members: Members = {}
    for parent in reversed(parents):
        members.update(classes.get(parent, {}))
    own = _members(body, classes, depth)
    if "__init__" not in own:
        record = [each for each in decorators(node) if last_word(each) in _RECORD_DECORATORS]
        by_keyword = bool(_KEYWORD_RECORDS.intersection(parents)) or any(
            "kw_only=True" in spell(each) for each in record
        )
        if record or by_keyword or "NamedTuple" in parents:
            optional = "total=False" in spell(field(definition, "superclasses"))
            fields = _fields(body, members.get("__init__"), by_keyword=by_keyword, optional=optional)
            own["__init__"] = function(line(definition), fields)
        elif _EMPTY_BASES.issuperset(parents):
            own["__init__"] = function(line(definition), ())
    members.update((name, export) for name, export in own.items() if _is_public(name.partition(".")[0]))
    return members


def _is_public(name: str) -> bool:
    return not name.startswith("_") or (name.startswith("__") and name.endswith("__") and name not in _ON_EVERY_OBJECT)


def _fields(body: list[Node], inherited: Export | None, *, by_keyword: bool, optional: bool) -> list[Parameter]:
    """List the parameters of the constructor that a dataclass or a model is given."""
    fields = {each.name: each for each in inherited.parameters} if isinstance(inherited, Function) else {}
    for assigned in filter(None, map(assignment, body)):
        annotation, value = text(field(assigned, "type")), field(assigned, "right")
        if "KW_ONLY" in annotation:
            by_keyword = True
        elif annotation and "ClassVar" not in annotation and "init=False" not in spell(value):
            default = "" if optional or "NotRequired" in annotation else _field_default(value)
            name = text(field(assigned, "left"))
            positional = not by_keyword and "kw_only=True" not in spell(value)
            fields[name] = Parameter(name, default=default, positional=positional, named=True)
    return list(fields.values())


def _field_default(value: Node | None) -> str | None:
    if value and value.type == "call" and last_word(value) in ("field", "Field"):
        given = (
            each for each in items(field(value, "arguments")) if re.fullmatch(r"|default|\w*factory", name_of(each))
        )
        argument = next(given, None)
        value = field(argument, "value") or argument
    return spell(value) if value and value.type != "ellipsis" else None


def signature(node: Node, *, is_method: bool) -> Export:
    """Read the signature of a function, with its decorators."""
    definition = undecorated(node)
    marks = {last_word(each) for each in decorators(node)}
    if marks & _PROPERTIES:
        return ValueExport(line(definition), "")
    taken = parameters(field(definition, "parameters"))
    if is_method and "staticmethod" not in marks and taken and not taken[0].rest:
        taken = taken[1:]
    traits = "async " if definition.children[0].type == "async" else ""
    return function(line(definition), taken, traits + ("static " if marks & {"staticmethod", "classmethod"} else ""))


def parameters(node: Node | None) -> list[Parameter]:
    found: list[Parameter] = []
    positional = True
    for each in items(node):
        kind = each.type
        if kind == "positional_separator":
            found = [replace(earlier, named=False) for earlier in found]
            continue
        name = text(first(each) if "parameter" in kind else each)
        if name.startswith("**"):
            found.append(Parameter(name[2:], positional=False, named=True, rest=True))
        elif name.startswith("*"):
            found.extend([Parameter(name[1:], rest=True)] if name[1:] else [])
            positional = False
        else:
            default = spell(field(each, "value")) if "default" in kind else None
            found.append(
                Parameter(
                    name, default=default, positional=positional, named=not name.startswith("_") or not positional
                )
            )
    return found
