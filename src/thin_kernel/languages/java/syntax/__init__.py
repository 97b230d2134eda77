"""Java source files: their behaviour, exports, definitions and tests."""

import posixpath
import re
from collections.abc import Iterator, Mapping, Sequence
from functools import cached_property

import tree_sitter_java
from tree_sitter import Language, Node

from thin_kernel.languages.java.syntax.exports import METHODS, TYPES, file_exports, members, signature
from thin_kernel.languages.java.syntax.normaliser import JavaNormaliser, digest_file, imported
from thin_kernel.syntax.source.model import Definition, Export
from thin_kernel.syntax.source.nodes import field, find, first, identifiers, items, line, name_of, spell, unquoted
from thin_kernel.syntax.source.normaliser import Normaliser
from thin_kernel.syntax.source.parsed import CaseNodes, ParsedSource, ends_path

_GRAMMAR = Language(tree_sitter_java.language())
_CASES = frozenset({"Test", "ParameterizedTest", "RepeatedTest", "TestFactory", "TestTemplate", "Theory"})
_HOOKS = frozenset({"Before", "BeforeClass", "BeforeEach", "BeforeAll"})


def read(path: str, data: bytes) -> ParsedSource:
    return JavaSource(path, data, _GRAMMAR)


class JavaSource(ParsedSource):
    language = "java"
    opening_calls = re.compile(rb"\b(getResource\w*|Files\.\w+|File\w*(Stream|Reader)|ClassPathResource)\(")

    @cached_property
    def normaliser(self) -> Normaliser:
        return JavaNormaliser(self.data, self.root)

    def digest_behaviour(self) -> str:
        return digest_file(self.normaliser, self.root)

    @property
    def namespace(self) -> str:
        return self.path.removesuffix(".java")

    @cached_property
    def exports(self) -> Mapping[str, Export]:
        return file_exports(self.root)

    @cached_property
    def definitions(self) -> Sequence[Definition]:
        found = [
            Definition(imported(node).rpartition(".")[2], line(node), "", frozenset(imported(node).split(".")[-2:]))
            for node in items(self.root)
            if self.is_import(node)
        ]
        for *_, owner in self._types:
            components = items(field(owner, "parameters"))
            spelled = signature(owner).signature if components else ""
            found.append(Definition(name_of(owner), line(owner), spelled, identifiers([owner])))
            found += [each for member in (*components, *members(owner)) for each in _defined(member)]
        return found

    @cached_property
    def _types(self) -> list[tuple[Node, ...]]:
        """Yield each type, after the types that it lies in."""
        found: list[tuple[Node, ...]] = [(node,) for node in items(self.root) if node.type in TYPES]
        for owners in found:
            found.extend((*owners, member) for member in members(owners[-1]) if member.type in TYPES)
        return found

    @cached_property
    def case_nodes(self) -> Sequence[CaseNodes]:
        found = []
        for owners in self._types:
            shared = [member for owner in owners for member in members(owner) if _is_set_up(member)]
            set_up = identifiers([*shared, *(field(owner, "superclass") for owner in owners)])
            suites = tuple(map(name_of, owners))
            outer = tuple(each for owner in owners for each in _annotations(owner))
            for member in members(owners[-1]):
                if _is_case(member, owners[-1]):
                    marks = _annotations(member)
                    uses = set_up | _providers(marks)
                    found.append(
                        CaseNodes(name_of(member), suites, (member,), field(member, "body"), marks, outer, uses)
                    )
        return sorted(found, key=lambda each: each.nodes[0].start_byte)

    def is_import(self, node: Node) -> bool:
        return node.type == "import_declaration"

    def loads(self, path: str) -> bool:
        if not path.endswith(".java"):
            return self.opens(path)
        for name in (imported(node).replace(".", "/") for node in items(self.root) if self.is_import(node)):
            # A static import, or one of a nested class, names something inside the file.
            if ends_path(path, re.sub(r"(/[A-Z]\w*)/.*", r"\1", name) + ".java"):
                return True
            if name.endswith("*") and ends_path(posixpath.dirname(path), name[:-1]):
                return True
        return False


def _defined(member: Node) -> Iterator[Definition]:
    if member.type in METHODS:
        yield Definition(name_of(member), line(member), signature(member).signature, identifiers([member]))
    elif member.type not in TYPES:
        for each in filter(name_of, member.children_by_field_name("declarator") or [member]):
            yield Definition(name_of(each), line(each), spell(field(member, "type")), identifiers([member]))


def _annotations(node: Node) -> tuple[Node, ...]:
    return tuple(items(first(node, "modifiers")))


def _marked(node: Node, names: frozenset[str]) -> bool:
    return any(name_of(each).rpartition(".")[2] in names for each in _annotations(node))


def _is_case(member: Node, owner: Node) -> bool:
    by_name = name_of(member).startswith("test") and spell(field(owner, "superclass")).endswith("TestCase")
    return member.type == "method_declaration" and (_marked(member, _CASES) or by_name)


def _is_set_up(member: Node) -> bool:
    return member.type in ("field_declaration", "constructor_declaration") or _marked(member, _HOOKS)


def _providers(marks: tuple[Node, ...]) -> frozenset[str]:
    sources = (each for each in marks if name_of(each).endswith("MethodSource"))
    return frozenset(unquoted(name) for each in sources for name in find(each, ("string_literal",)))
