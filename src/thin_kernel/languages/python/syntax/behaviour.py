"""What a Python module does when it runs: its form, less typing and the project's version."""

import re
from collections.abc import Iterator

from tree_sitter import Node

from thin_kernel.languages.python.syntax.normaliser import PythonNormaliser
from thin_kernel.languages.python.syntax.statements import (
    IMPORTS,
    TYPE_VARIABLES,
    TYPING_MODULES,
    ImportedName,
    assignment,
    bases,
    decorators,
    imports,
    last_word,
    undecorated,
)
from thin_kernel.syntax.source.nodes import field, find, first, items, name_of, spell, text
from thin_kernel.syntax.source.normaliser import Part, Parts, digest, group, is_own_version, sorted_runs

_ONLY_FOR_CHECKERS = frozenset({"final", "override", "no_type_check"})
_BLIND_TO_ANNOTATIONS = _ONLY_FOR_CHECKERS | {
    *("property", "setter", "getter", "deleter", "cached_property", "staticmethod", "classmethod", "abstractmethod"),
    *("cache", "lru_cache", "wraps", "contextmanager", "asynccontextmanager", "total_ordering"),
}
_PLAIN_BASES = re.compile(
    r"object|ABC|Generic|Protocol|dict|list|set|tuple|str|int|(Mutable)?(Mapping|Sequence|Set)|Itera(ble|tor)"
    r"|(Base)?Exception|(Value|Type|Key|Runtime|Lookup|OS)Error"
)
_READS_ANNOTATIONS = re.compile(rb"get_type_hints|__annotations__|get_annotations|\.annotation\b|typer\.run\b")
_CODING = re.compile(rb"[ \t\f]*#.*?coding[:=][ \t]*([-\w.]+)")
_VERSION_TUPLE = re.compile(r"(__version__|__version_info__|VERSION)=\(\d+(,\d+)+(,\"\w*\"(,\d+)?)?\)")


def digest_module(path: str, data: bytes, root: Node) -> str:
    if path.endswith(".pyi"):
        return ""
    normaliser = _PythonBehaviour(data, root, is_package=path.rpartition("/")[2] == "__init__.py")
    # The first pass leaves imports out, to learn which names the running code needs.
    normaliser.needed = set(normaliser.tokens([root]))
    return digest([*_directives(data), *normaliser.tokens([root])])


def _directives(data: bytes) -> Iterator[str]:
    lines = data.removeprefix(b"\xef\xbb\xbf").split(b"\n", 2)[:2]
    if lines[0].startswith(b"#!"):
        yield lines[0].strip().decode("latin-1")
    yield from (f"coding {match[1].decode().lower()}" for each in lines if (match := _CODING.match(each)))


class _PythonBehaviour(PythonNormaliser):
    def __init__(self, data: bytes, root: Node, *, is_package: bool) -> None:
        super().__init__(data)
        self.needed: set[str] | None = None
        self._is_package = is_package
        self._in_types: set[str] = set()
        self._live: set[Node] = set()  # definitions and statements whose annotations something reads
        self._plain_classes: set[str] = set()
        self._all_live = bool(_READS_ANNOTATIONS.search(data))
        self._guard_is_false = not re.search(rb"TYPE_CHECKING\s*(:\s*bool\s*)?=(?!\s*False\b)", data)
        self._from_typing = {
            each.bound
            for node in items(root)
            if node.type in IMPORTS
            for each in imports(node)
            if each.module in TYPING_MODULES and (not each.aliased or not each.name)
        }

    def body(self, node: Node) -> Parts:
        entries: list[Part | list[str]] = []
        bound: dict[str, ImportedName] = {}
        for statement in self._running(node):
            if statement.type not in IMPORTS:
                entries.append(statement)
                continue
            for each in filter(self._runs, imports(statement)):
                key = f"\0import {each.module} {each.name} {each.bound}"
                rival = bound.setdefault(each.bound, each)
                shadows = rival != each and any(one.name or one.aliased for one in (rival, each))
                entries.append(key if shadows or self._is_for_effect(each) else [key])
        return list(sorted_runs(entries))

    def _running(self, block: Node) -> Iterator[Node]:
        pending = items(block)[::-1]
        while pending:
            statement = pending.pop()
            if self._is_guard(statement):
                self._note_types(field(statement, "consequence"))
                pending.extend(reversed(items(field(statement, "alternative", "body"))))
            elif self._is_typing(statement, top=block.type == "module"):
                self._note_types(statement)
            elif statement.type != "expression_statement" or self.on_expression_statement(statement):
                yield statement

    def _is_guard(self, node: Node) -> bool:
        if node.type != "if_statement" or first(node, "elif_clause") or not self._guard_is_false:
            return False
        return self._typing_name(field(node, "condition"), anywhere=True) == "TYPE_CHECKING"

    def _is_typing(self, node: Node, *, top: bool) -> bool:
        if any(self._typing_name(first(each)) == "overload" for each in decorators(node)):
            return True
        assigned = assignment(node)
        name, value = text(field(assigned, "left")), field(assigned, "right")
        if assigned and value is None:
            return not self._is_read(assigned, field(assigned, "type"))
        if not top:
            return False
        if name == "TYPE_CHECKING":
            return text(value) == "False"
        if value and value.type == "call" and self._typing_name(first(value)) in TYPE_VARIABLES:
            return name not in (self.needed or ())
        return self._is_private_type(node) and self._type_name(node) not in (self.needed or ())

    def _is_private_type(self, node: Node) -> bool:
        """Say whether this is an alias or a protocol that no other module can have put to use at run time."""
        is_protocol = node.type == "class_definition" and [last_word(base) for base in bases(node)] == ["Protocol"]
        is_alias = node.type == "type_alias_statement" or last_word(field(assignment(node), "type")) == "TypeAlias"
        return (is_protocol or is_alias) and self._type_name(node).startswith("_")

    def _type_name(self, node: Node) -> str:
        return name_of(node) or last_word(field(assignment(node) or node, "left"))

    def _typing_name(self, node: Node | None, *, anywhere: bool = False) -> str:
        """Give the name of something that comes from `typing`, such as `cast` for `cast` or `typing.cast`."""
        if node is None or node.type not in ("identifier", "attribute"):
            return ""
        trusted = text(field(node, "object") or node) in self._from_typing or (anywhere and node.type == "identifier")
        return last_word(node) if trusted else ""

    def _runs(self, each: ImportedName) -> bool:
        if self.needed is None or (each.module, each.name) == ("__future__", "annotations"):
            return False
        if each.bound in self.needed or each.name == "*":
            return True
        if each.module in TYPING_MODULES:
            return False
        offered = self._is_package and not each.is_standard
        return offered or each.bound not in self._in_types

    def _is_for_effect(self, each: ImportedName) -> bool:
        unused = not each.name and each.bound not in (self.needed or ())
        return each.name == "*" or (unused and not each.is_standard)

    def _note_types(self, node: Node | None) -> None:
        self._in_types.update(re.findall(r"\w+", text(node)))

    def _is_read(self, owner: Node, annotation: Node | None) -> bool:
        """Say whether running code reads an annotation.

        A call, as in `Annotated[int, Depends(f)]`, is there to be read.
        """
        return self._all_live or owner in self._live or any(find(annotation, ("call", "named_expression")))

    def on_decorated_definition(self, node: Node) -> Parts:
        definition = undecorated(node)
        if any(last_word(each) not in _BLIND_TO_ANNOTATIONS for each in decorators(node)):
            self._live.add(definition)
            if (
                any(last_word(each) != "dataclass" for each in decorators(node))
                and definition.type == "class_definition"
            ):
                self._live.update(undecorated(member) for member in items(field(definition, "body")))
        kept = [each for each in decorators(node) if self._typing_name(first(each)) not in _ONLY_FOR_CHECKERS]
        return [*kept, definition]

    def on_class_definition(self, node: Node) -> Parts:
        parents = [last_word(field(each, "value") or each) for each in items(field(node, "superclasses"))]
        if node in self._live or not all(
            _PLAIN_BASES.fullmatch(each) or each in self._plain_classes for each in parents
        ):
            self._live.update(_fields(node))
            self._plain_classes.discard(name_of(node))
        elif b"__init_subclass__" not in self.data:
            self._plain_classes.add(name_of(node))
        return super().on_class_definition(node)

    def on_function_definition(self, node: Node) -> Parts:
        parameters, returns = field(node, "parameters"), field(node, "return_type")
        annotations = [returns, field(node, "type_parameters"), *(field(each, "type") for each in items(parameters))]
        if any(self._is_read(node, each) for each in annotations):
            return self.whole(node)
        for each in annotations:
            self._note_types(each)
        bare = [part for each in items(parameters) for part in group("parameter", _untyped(each))]
        return group("def", [node.children[0], name_of(node), *bare, *items(node)[-1:]])

    def on_assignment(self, node: Node) -> Parts:
        annotation = field(node, "type")
        if annotation is None or self._is_read(node, annotation):
            return self.whole(node)
        self._note_types(annotation)
        return self.without(node, annotation, first(node, ":"))

    def on_module(self, node: Node) -> Parts:
        return ["\0version" if _sets_version(part) else part for part in self.body(node)]

    def on_call(self, node: Node) -> Parts:
        arguments = items(field(node, "arguments"))
        if self._typing_name(first(node)) == "cast" and len(arguments) == 2 and not self._is_read(node, arguments[0]):
            self._note_types(arguments[0])
            return arguments[1:]
        return super().on_call(node)


def _fields(definition: Node) -> Iterator[Node]:
    pending = items(field(definition, "body"))
    while pending:
        node = pending.pop()
        if node.type == "assignment":
            yield node
        elif not node.type.endswith("_definition"):
            pending.extend(items(node))


def _untyped(parameter: Node) -> list[Node]:
    if parameter.type in ("typed_parameter", "typed_default_parameter", "default_parameter"):
        return [each for each in items(parameter) if each.type != "type"]
    return [parameter]


def _sets_version(part: Part) -> bool:
    assigned = None if isinstance(part, str) else assignment(part)
    name, value = text(field(assigned, "left")), field(assigned, "right")
    if value and value.type == "tuple" and "version" in name.lower():
        return bool(_VERSION_TUPLE.fullmatch(f"{name}={spell(value)}"))
    return is_own_version(name, value)
