"""The definitions and test cases of a Python module."""

import re
from collections.abc import Iterator

from tree_sitter import Node

from thin_kernel.languages.python.syntax.exports import signature
from thin_kernel.languages.python.syntax.statements import (
    IMPORTS,
    assignment,
    bases,
    decorators,
    imports,
    last_word,
    statements,
    targets,
    undecorated,
)
from thin_kernel.syntax.source.model import Definition
from thin_kernel.syntax.source.nodes import field, find, identifiers, line, name_of, spell, text, unquoted
from thin_kernel.syntax.source.parsed import CaseNodes


def definitions(root: Node) -> Iterator[Definition]:
    for node in find(root, IMPORTS):
        for each in imports(node):
            uses = frozenset({each.name, each.module.rpartition(".")[2]} - {""})
            yield Definition(each.bound, line(node), "", uses)
    scopes = [root]
    while scopes:
        scope = scopes.pop()
        for node in statements(scope):
            definition = undecorated(node)
            if definition.type == "class_definition":
                scopes.extend(filter(None, [field(definition, "body")]))
                yield Definition(name_of(definition), line(node), _constructor(definition), identifiers([node]))
            elif definition.type == "function_definition":
                yield from _function(node, is_method=scope != root)
            else:
                for target in targets(assignment(node)):
                    yield Definition(last_word(target), line(node), "", identifiers([node]))


def _function(node: Node, *, is_method: bool) -> Iterator[Definition]:
    spelled, uses = signature(node, is_method=is_method).signature, identifiers([node]) | _fixtures(decorators(node))
    aliases = [match[1] for each in decorators(node) if (match := re.search(r'fixture\(.*name="(\w+)"', spell(each)))]
    for name in (name_of(undecorated(node)), *aliases):
        yield Definition(name, line(node), spelled, uses)
    for assigned in find(node, ("assignment",)) if is_method else ():
        for target in targets(assigned):
            if text(field(target, "object")) in ("self", "cls"):
                yield Definition(last_word(target), line(assigned), "", identifiers([assigned]))


def _constructor(definition: Node) -> str:
    body = list(statements(field(definition, "body")))
    for node in body:
        if name_of(undecorated(node)) == "__init__":
            return "class" + signature(node, is_method=True).signature
    fields = [text(field(each, "left")) for each in map(assignment, body) if field(each, "type")]
    return f"class({', '.join(fields)})"


def _fixtures(marks: list[Node]) -> frozenset[str]:
    asking = (each for each in marks if "usefixtures" in text(each))
    return frozenset(unquoted(name) for each in asking for name in find(each, ("string",)))


def cases(root: Node) -> list[CaseNodes]:
    found = []
    scopes: list[tuple[Node | None, tuple[str, ...], tuple[Node, ...], frozenset[str]]] = [(root, (), (), frozenset())]
    while scopes:
        scope, suites, marks, set_up = scopes.pop()
        body = list(statements(scope))
        marks += tuple(node for node in body if text(field(assignment(node), "left")) in ("pytestmark", "__test__"))
        shared = [node for node in body if _is_set_up(node, in_class=bool(suites))]
        set_up |= identifiers([*shared, *marks]) | _fixtures(list(marks))
        for node in body:
            definition, own = undecorated(node), decorators(node)
            name, inside = name_of(definition), field(definition, "body")
            if definition.type == "class_definition":
                scopes.append((inside, (*suites, name), (*marks, *own), set_up | identifiers(bases(definition))))
            elif _is_case(node):
                found.append(CaseNodes(name, suites, (node,), inside, tuple(own), marks, set_up | _fixtures(own)))
    return sorted(found, key=lambda each: each.nodes[0].start_byte)


def _is_case(node: Node) -> bool:
    definition = undecorated(node)
    named = definition.type == "function_definition" and name_of(definition).startswith(("test", "runTest"))
    return named and all(last_word(each) != "fixture" for each in decorators(node))


def _is_set_up(node: Node, *, in_class: bool) -> bool:
    automatic = any("autouse" in text(each) for each in decorators(node))
    return automatic or name_of(undecorated(node)).lower().startswith("setup") or (in_class and bool(assignment(node)))
