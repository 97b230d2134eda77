"""Go source files: their behaviour, exports, definitions and tests."""

import posixpath
import re
from collections.abc import Iterator, Mapping, Sequence
from fnmatch import fnmatchcase
from functools import cached_property

import tree_sitter_go
from tree_sitter import Language, Node

from thin_kernel.languages.go.syntax.exports import file_exports, names, signature
from thin_kernel.languages.go.syntax.normaliser import GoNormaliser, specs
from thin_kernel.syntax.source.model import Definition, Export
from thin_kernel.syntax.source.nodes import field, find, first, identifiers, items, line, name_of, spell, text, unquoted
from thin_kernel.syntax.source.normaliser import Normaliser
from thin_kernel.syntax.source.parsed import CaseNodes, ParsedSource, ends_path

_GRAMMAR = Language(tree_sitter_go.language())
_CASE = re.compile(r"(?!TestMain$)(Test|Example|Fuzz)(?![a-z])")
_EMBED = re.compile(r"^\s*//go:embed\s+(.*)", re.MULTILINE)


def read(path: str, data: bytes) -> ParsedSource:
    return GoSource(path, data, _GRAMMAR)


class GoSource(ParsedSource):
    language = "go"
    opening_calls = re.compile(rb"\b(Open|OpenFile|ReadFile|ParseFiles|ServeFile)\(")

    @cached_property
    def normaliser(self) -> Normaliser:
        return GoNormaliser(self.data, self.root)

    @property
    def namespace(self) -> str:
        return posixpath.dirname(self.path) + "/"

    @cached_property
    def exports(self) -> Mapping[str, Export]:
        if "internal" in self.path.split("/") or self.path.endswith("_test.go"):
            return {}
        return {} if text(first(first(self.root, "package_clause"))) == "main" else file_exports(self.root)

    @cached_property
    def definitions(self) -> Sequence[Definition]:
        return [each for node in items(self.root) for each in _defined(node)]

    @cached_property
    def case_nodes(self) -> Sequence[CaseNodes]:
        constraints = tuple(each for each in self.root.children if re.match(r"//(go:build|\s*\+build) ", text(each)))
        return [
            CaseNodes(name_of(node), (), (node,), field(node, "body"), suite_marks=constraints)
            for node in items(self.root)
            if node.type in ("function_declaration", "method_declaration") and _CASE.match(name_of(node))
        ]

    def is_import(self, node: Node) -> bool:
        return node.type == "import_declaration"

    def loads(self, path: str) -> bool:
        if path.endswith(".go") and not path.endswith("_test.go"):
            imported = (spec for node in items(self.root) if self.is_import(node) for spec in specs(node))
            packages = (unquoted(field(spec, "path")) for spec in imported)
            if any("/" in package and ends_path(package, posixpath.dirname(path)) for package in packages):
                return True
        return any(_embeds(pattern, path) for pattern in self._embedded) or self.opens(path)

    @cached_property
    def _embedded(self) -> list[str]:
        listed = " ".join(_EMBED.findall(text(self.root)))
        patterns = re.findall(r'"[^"]*"|`[^`]*`|\S+', listed)
        return [self.resolve(each.strip('"`').removeprefix("all:")) for each in patterns]


def _embeds(pattern: str, path: str) -> bool:
    """Say whether a `go:embed` pattern takes a path. A pattern that matches a folder takes all that lies in it."""
    wanted, words = pattern.split("/"), path.split("/")
    return len(wanted) <= len(words) and all(map(fnmatchcase, words, wanted))


def _defined(node: Node) -> Iterator[Definition]:
    if node.type in ("function_declaration", "method_declaration"):
        yield Definition(name_of(node), line(node), signature(node).signature, identifiers([node]))
    elif node.type == "import_declaration":
        for spec in specs(node):
            package = posixpath.basename(unquoted(field(spec, "path")))
            yield Definition(name_of(spec) or package, line(spec), "", frozenset({package}))
    else:
        for each in find(
            node, ("const_spec", "var_spec", "type_spec", "type_alias", "field_declaration", "method_elem")
        ):
            yield from (Definition(name, line(each), _stated_type(each), identifiers([each])) for name in names(each))


def _stated_type(declared: Node) -> str:
    """Spell the type of a declaration. A struct or an interface has none here, since its members are listed apart."""
    if declared.type == "method_elem":
        return signature(declared).signature
    stated = field(declared, "type")
    if stated is not None and stated.type in ("struct_type", "interface_type"):
        return ""
    return spell(stated)
