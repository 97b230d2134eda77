"""Edits that leave a Python program as it was."""

import re
from collections.abc import Iterator

from tree_sitter import Node

from thin_kernel.languages.python.syntax.statements import (
    IMPORTS,
    assignment,
    decorators,
    imports,
    last_word,
    undecorated,
)
from thin_kernel.languages.shared.equivalence.conventions import (
    Binding,
    Equivalence,
    PrivateDefinition,
    Rewrite,
    Span,
    enclosing,
)
from thin_kernel.languages.shared.mutation.names import names_in
from thin_kernel.syntax.source.constructs import is_prose, literal
from thin_kernel.syntax.source.nodes import field, find, first, identifiers, items, name_of, spell, text, walk
from thin_kernel.syntax.source.parsed import ParsedSource

_PRIVATE = re.compile(r"_\w*[^\W_]")
_TARGETS = {"assignment": "left", "for_statement": "left", "named_expression": "name", "as_pattern": "alias"}
_NAMING = frozenset({*IMPORTS, "global_statement", "case_pattern", "class_definition"})
# Any other decorator may register a function, under its name or not.
_PLAIN_DECORATORS = frozenset({"staticmethod", "classmethod", "property", "setter", "cached_property", "cache"})
_PLAIN_DECORATORS |= {"lru_cache", "contextmanager", "dataclass"}
_PURE_CALLS = frozenset({"re.compile", "frozenset", "set", "tuple", "object"})
_EMPTY = {"dict()": "{}", "list()": "[]", "tuple()": "()"}


class PythonEquivalence(Equivalence):
    functions = frozenset({"function_definition", "lambda"})
    reads_local_names = re.compile(r"\b(?:locals|vars|eval|exec|_getframe|currentframe)\(|\.(?:query|eval)\(")
    reads_private_names = re.compile(
        r"\b(?:globals|vars|dir|getmembers|eval|exec)\(|__dict__|\b(?:get|has)attr\([^,]+,(?!\s*[\"']\w+[\"']\s*[,)])"
    )
    runs_top_down = True

    def lint_fixes(self, node: Node) -> Iterator[Rewrite]:
        if fixed := _standard_spelling(node):
            yield Span.of(node), fixed

    def spare_imports(self, source: ParsedSource) -> Iterator[Rewrite]:
        if source.path.endswith("__init__.py"):
            return
        code = [each for each in items(source.root) if each.type not in IMPORTS and not is_prose(each)]
        used = {word for each in code for word in re.findall(r"\w+", text(each))}
        for node in items(source.root):
            named = list(imports(node)) if node.type in ("import_statement", "import_from_statement") else []
            is_used = [not each.is_standard or each.name == "*" or each.bound in used for each in named]
            if not all(is_used):
                written = node.children_by_field_name("name")
                kept = ", ".join(spell(each) for each, needed in zip(written, is_used, strict=True) if needed)
                origin = f"from {text(module)} " if (module := field(node, "module_name")) else ""
                yield Span.of(node), f"{origin}import {kept}" if kept else ""

    def bindings(self, node: Node) -> Iterator[Binding]:
        if node.type in self.functions and (body := field(node, "body")):
            for name in _parameters(node):
                yield Binding(name, node, [Span.of(body)], keeps_name=_may_be_passed_by_name(name, node))
        if node.type == "for_in_clause" and (scope := node.parent) and (target := field(node, "left")):
            source = field(first(scope, "for_in_clause"), "right") or node
            reach = [Span(scope.start_byte, source.start_byte), Span(source.end_byte, scope.end_byte)]
            yield from (Binding(name, scope, reach) for name in names_in(target))
        is_plain_function = node.type == "function_definition" and node.parent and node.parent.type == "block"
        target = field(node, _TARGETS.get(node.type, "name")) if node.type in _TARGETS or is_plain_function else None
        if target and (scope := enclosing(node, self.functions)) and (body := field(scope, "body")):
            yield from (Binding(name, scope, [Span.of(body)]) for name in names_in(target))

    def is_variable(self, node: Node) -> bool:
        parent = node.parent
        if node.type != "identifier" or parent is None:
            return False
        return node != field(parent, "name" if parent.type == "keyword_argument" else "attribute")

    def fixed_names(self, node: Node) -> frozenset[str]:
        if node.type in _NAMING or (node.type == "interpolation" and first(node, "=")):
            return identifiers([node])
        return frozenset([name_of(undecorated(node))] if node.type == "decorated_definition" else [])

    def private_definitions(self, source: ParsedSource) -> Iterator[PrivateDefinition]:
        found = list(_definitions(source.root))
        for node in map(undecorated, items(source.root)):
            # A base class may call a method, or read an attribute, whose name begins with an underscore.
            if node.type == "class_definition" and not items(field(node, "superclasses")):
                found += [each for each in _definitions(field(node, "body")) if not assignment(each.node or node)]
                targets = (field(each, "left") for each in find(node, ("assignment",)))
                own = (each for each in targets if text(field(each, "object")) == "self")
                found += [PrivateDefinition(text(field(each, "attribute")), None) for each in own]
        return (each for each in found if _PRIVATE.fullmatch(each.name))

    def may_be_private(self, node: Node) -> bool:
        return not (node.parent and node.parent.type == "keyword_argument" and node == field(node.parent, "name"))

    def sees_private_names(self, reader: str, owner: str) -> bool:
        return reader.endswith(".py")


def _definitions(block: Node | None) -> Iterator[PrivateDefinition]:
    for node in items(block):
        inner = undecorated(node)
        if assigned := assignment(node):
            is_pure = all(spell(first(call)) in _PURE_CALLS for call in find(assigned, ("call",)))
            is_single = getattr(field(assigned, "right"), "type", "") != "assignment"
            yield PrivateDefinition(text(field(assigned, "left")), node if is_pure and is_single else None)
        elif not items(field(inner, "superclasses")) and _PLAIN_DECORATORS.issuperset(map(last_word, decorators(node))):
            yield PrivateDefinition(name_of(inner), node)


def _parameters(function: Node) -> Iterator[Node]:
    for each in items(field(function, "parameters")):
        yield from names_in(each)


def _may_be_passed_by_name(name: Node, function: Node) -> bool:
    if name.parent and name.parent.type.endswith("splat_pattern"):
        return False
    if function.type == "lambda":
        return getattr(function.parent, "type", "") not in ("keyword_argument", "argument_list")
    if not _PRIVATE.fullmatch(name_of(function)) or getattr(function.parent, "type", "") != "module":
        return True
    passed = (each for each in find(function.parent, ("call",)) if text(first(each)) == name_of(function))
    return any(re.search(rf"\*\*|\b{text(name)}=", spell(call)) for call in passed)


def _standard_spelling(node: Node) -> str | None:
    match node.type:
        case "list" | "tuple" if text(field(node.parent, "left")) == "__all__":
            names = [literal(each) or "" for each in items(node)]
            return f"[{', '.join(sorted(names))}]" if all(names) else None
        case "argument_list" if spell(node) == "(object)" and node == field(node.parent, "superclasses"):
            return "()"
        case "return_statement" if spell(node) == "return None":
            return "return"
        case "call":
            return _standard_call(node)
        case "not_operator" if (test := field(node, "argument")) and len(items(test)) == 2:
            negated = {"in": "not in", "is": "is not"}.get(text(field(test, "operators")))
            return f"({text(items(test)[0])} {negated} {text(items(test)[1])})" if negated else None
    return None


def _standard_call(call: Node) -> str | None:
    name = text(first(call))
    if name == "super" and items(field(call, "arguments")):
        method = enclosing(call, ("function_definition", "lambda", "generator_expression"))
        owner, receiver = enclosing(call, ("class_definition",)), first(field(method, "parameters"))
        return "super()" if spell(call) == f"super({name_of(owner)},{text(receiver)})" else None
    if name not in ("dict", "list", "tuple") or spell(call) not in _EMPTY:
        return None
    uses = (
        each.parent for each in walk(enclosing(call, ("module",))) if each.type == "identifier" and text(each) == name
    )
    is_built_in = all(each and each.type in ("call", "type", "generic_type", "argument_list") for each in uses)
    return _EMPTY[spell(call)] if is_built_in else None


EQUIVALENCE = PythonEquivalence()
