"""What each declaration of a script promises."""

import re
from collections.abc import Iterator

from tree_sitter import Node

from thin_kernel.languages.javascript.syntax.modules import DECLARATIONS, imports
from thin_kernel.languages.javascript.syntax.normaliser import bare
from thin_kernel.syntax.source.model import Export
from thin_kernel.syntax.source.nodes import field, find, first, items, line, name_of, spell, text, unquoted
from thin_kernel.syntax.source.signatures import Forwarded, Parameter, TypeExport, ValueExport, function, overloaded

FUNCTIONS = frozenset(
    {"function_declaration", "generator_function_declaration", "function_signature", "arrow_function"}
    | {
        "function_expression",
        "generator_function",
        "method_definition",
        "method_signature",
        "abstract_method_signature",
    }
)
CLASSES = frozenset({"class", "class_declaration", "abstract_class_declaration"})
FIELDS = frozenset({"field_definition", "public_field_definition", "property_signature"})
_SEQUENCE = re.compile(r"readonly (.+)\[\]|Iterable<([\w.]+)>")
_DEEPEST = 6

# A thing's own promise under the key "", and its members' under ".name".
Promises = dict[str, Export]


def key_of(member: Node) -> str:
    key = field(member, "name") or field(member, "key") or field(member, "property")
    if key and key.type == "string":
        return unquoted(key)
    return spell(key) or text(member if not items(member) else None)


def under(name: str, promises: Promises) -> Promises:
    return {name + suffix: export for suffix, export in promises.items()}


class Scope:
    """A scope holds the names that a module or namespace has declared."""

    def __init__(self) -> None:
        self.names: dict[str, Promises] = {}
        self.objects: dict[str, Node] = {}
        self._overloaded: set[str] = set()

    def declare(self, node: Node) -> list[str]:
        """Take in a statement, and give the names that it binds."""
        node = first(node) or node if node.type == "ambient_declaration" else node
        if imported := {each.bound: {"": Forwarded(line(node), origin=each.name)} for each in imports(node)}:
            self.names.update((name, dict(promises)) for name, promises in imported.items())
            return list(imported)
        if node.type in DECLARATIONS:
            return [name for declarator in items(node) for name in self._variables(declarator)]
        name = name_of(node)
        if not name:
            return []
        known = self.names.setdefault(name, {})
        if node.type == "function_signature":
            self._overloaded.add(name)
            known[""] = overloaded(known.get(""), self.describe(node)[""])
        elif name not in self._overloaded:
            known.update(self.describe(node))
        return [name]

    def _variables(self, declarator: Node) -> Iterator[str]:
        pattern, value = field(declarator, "name"), bare(field(declarator, "value"))
        if pattern and pattern.type == "identifier":
            stated = _type(field(declarator, "type"))
            described: Promises = (
                self.describe(value) if value and not stated else {"": ValueExport(line(declarator), stated)}
            )
            self.names[text(pattern)] = described
            if value and value.type == "object":
                self.objects[text(pattern)] = value
            yield text(pattern)
            return
        for bound in find(pattern, ("identifier", "shorthand_property_identifier_pattern")):
            self.names[text(bound)] = {"": Forwarded(line(bound))}
            yield text(bound)

    def describe(self, node: Node, depth: int = 0) -> Promises:
        node = bare(node) or node
        kind = node.type
        if depth > _DEEPEST:
            return {"": ValueExport(line(node), "")}
        if kind in FUNCTIONS:
            return self._function(node, depth)
        if kind in CLASSES or kind == "interface_declaration":
            return self._class(node, depth)
        if kind == "type_alias_declaration":
            return self._alias(field(node, "value") or node, depth)
        if kind == "enum_declaration":
            members = {f".{key_of(each)}": ValueExport(line(each), "") for each in items(field(node, "body"))}
            return {"": TypeExport(line(node), "enum"), **members}
        if kind in ("identifier", "shorthand_property_identifier"):
            return dict(self.names.get(text(node)) or {"": Forwarded(line(node))})
        if kind == "member_expression" or text(field(node, "function")) == "require":
            return {"": Forwarded(line(node))}
        return {"": ValueExport(line(node), "")}

    def _function(self, node: Node, depth: int) -> Promises:
        if first(node, "get", "set"):
            return {"": ValueExport(line(node), _type(field(node, "return_type")))}
        promises: Promises = {}
        taken: list[Parameter] = []
        for each in items(field(node, "parameters")) or node.children_by_field_name("parameter"):
            parameter = _parameter(each)
            options = first(field(each, "type"), "object_type")
            if options:
                promises.update(under(f".{len(taken)}", self._alias(options, depth + 1)))
            if parameter.name != "this":
                taken.append(parameter)
        traits = "".join(f"{word} " for word in ("static", "async", "*") if first(node, word))
        return {"": function(line(node), taken, traits, _type(field(node, "return_type"))), **promises}

    def _class(self, node: Node, depth: int) -> Promises:
        clauses = items(first(node, "class_heritage")) or [
            each for each in items(node) if each.type == "extends_type_clause"
        ]
        parents = [each for clause in clauses for each in (items(clause) if "clause" in clause.type else [clause])]
        promises: Promises = {}
        for parent in parents:
            promises.update(self.names.get(text(parent), {}))
        if node.type in CLASSES and all(clause.type == "implements_clause" for clause in clauses):
            promises[".constructor"] = function(line(node), ())
        body = field(node, "body")
        promises.update(self._members(body, depth))
        kind = "class" if node.type in CLASSES else "type"
        offers = frozenset(spell(each) for each in parents)
        promises[""] = TypeExport(line(node), kind, offers, _required(body))
        return promises

    def _alias(self, value: Node, depth: int) -> Promises:
        if value.type == "object_type":
            return {"": TypeExport(line(value), "type", demands=_required(value)), **self._members(value, depth)}
        origin = text(value) if value.type == "type_identifier" else ""
        return {"": TypeExport(line(value), "type", frozenset(_choices(value)), origin=origin)}

    def _members(self, body: Node | None, depth: int) -> Promises:
        promises: Promises = {}
        overloads: dict[str, Export] = {}
        for member in items(body):
            name = key_of(member)
            if member.type in FUNCTIONS and name == "constructor":
                stored = (each for each in items(field(member, "parameters")) if _is_public_property(each))
                promises.update(
                    (f".{each.name}", ValueExport(line(member), each.type)) for each in map(_parameter, stored)
                )
            if not name or name.startswith(("#", "_")) or text(first(member, "accessibility_modifier")) == "private":
                promises.pop(f".{name}", None)
            elif member.type == "method_signature":
                overloads[f".{name}"] = overloaded(overloads.get(f".{name}"), self._function(member, depth + 1)[""])
            elif member.type in FUNCTIONS:
                promises.update(under(f".{name}", self._function(member, depth + 1)))
            elif member.type in FIELDS:
                promises.update(under(f".{name}", self._field(member, depth + 1)))
        return promises | overloads

    def _field(self, member: Node, depth: int) -> Promises:
        stated, value = field(member, "type"), field(member, "value")
        if (nested := first(stated, "object_type")) and depth <= _DEEPEST:
            return self._alias(nested, depth)
        if value and value.type in FUNCTIONS and not stated:
            return self.describe(value, depth)
        return {"": ValueExport(line(member), _type(stated))}


def _parameter(node: Node) -> Parameter:
    pattern = field(node, "pattern") or field(node, "left") or node
    stated = field(node, "type")
    return Parameter(
        text(pattern).lstrip(".") if pattern.type in ("identifier", "rest_pattern", "this") else "{}",
        "{}" if first(stated, "object_type") else _type(stated),
        _default(node),
        rest=pattern.type == "rest_pattern",
        takes=frozenset(_taken_by(stated)),
    )


def _taken_by(annotation: Node | None) -> Iterator[str]:
    """List the members of a union, and beside a read-only array or an iterable the narrower types that fit it."""
    stated = first(annotation)
    for choice in _choices(stated) if stated else ():
        yield choice
        if found := _SEQUENCE.fullmatch(choice):
            item = found[1] or found[2]
            yield from (f"{item}[]", f"readonly {item}[]")


def _default(parameter: Node) -> str | None:
    """Spell a parameter's default. The result is empty for `name?`, and None for a required parameter."""
    if default := field(parameter, "value") or field(parameter, "right"):
        return spell(default)
    return "" if parameter.type == "optional_parameter" else None


def _is_public_property(parameter: Node) -> bool:
    return text(first(parameter, "accessibility_modifier", "readonly")) not in ("", "private")


def _required(body: Node | None) -> frozenset[str]:
    """List the members that whoever makes a value of this type must supply."""
    in_class = body is not None and body.type == "class_body"
    supplied = (each for each in items(body) if (first(each, "abstract") if in_class else not first(each, "?")))
    return frozenset(key_of(each) for each in supplied)


def _type(annotation: Node | None) -> str:
    stated = first(annotation)
    return "|".join(sorted(_choices(stated))) if stated else ""


def _choices(stated: Node) -> Iterator[str]:
    pending = [stated]
    while pending:
        node = pending.pop()
        if node.type in ("union_type", "parenthesized_type"):
            pending.extend(items(node))
        else:
            yield spell(node).replace(";", "").replace(",", "")
