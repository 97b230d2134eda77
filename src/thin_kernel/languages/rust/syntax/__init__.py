"""Rust source files: their behaviour, exports, definitions and tests."""

import posixpath
import re
from collections.abc import Collection, Iterator, Mapping, Sequence
from functools import cached_property

import tree_sitter_rust
from tree_sitter import Language, Node

from thin_kernel.languages.rust.syntax.exports import FUNCTIONS, module_exports
from thin_kernel.languages.rust.syntax.inline_tests import splice
from thin_kernel.languages.rust.syntax.items import CONTAINERS, RustItem, entries, is_all_tests, is_doc, used
from thin_kernel.languages.rust.syntax.normaliser import RustNormaliser
from thin_kernel.syntax.source.model import Definition, Export, Source
from thin_kernel.syntax.source.nodes import (
    STRINGS,
    field,
    find,
    first,
    header,
    identifiers,
    line,
    name_of,
    spell,
    text,
    unquoted,
    walk,
)
from thin_kernel.syntax.source.normaliser import Normaliser
from thin_kernel.syntax.source.parsed import CaseNodes, ParsedSource, ends_path

_GRAMMAR = Language(tree_sitter_rust.language())
_PROGRAM = re.compile(r"(^|/)(main\.rs$|build\.rs$|src/bin/|examples/|benches/)")
_INCLUDES = frozenset({"include", "include_str", "include_bytes"})
_DEFINED = FUNCTIONS | {
    *("struct_item", "enum_item", "union_item", "trait_item", "type_item", "const_item", "static_item", "mod_item"),
    *("macro_definition", "associated_type", "field_declaration", "enum_variant"),
}


def read(path: str, data: bytes) -> ParsedSource:
    return RustSource(path, data, _GRAMMAR)


class RustSource(ParsedSource):
    language = "rust"
    import_line = re.compile(rb"^\s*use\b")
    opening_calls = re.compile(rb"\b(File::open|read_to_string|fs::read)\(")

    @cached_property
    def normaliser(self) -> Normaliser:
        return RustNormaliser(self.data)

    @property
    def namespace(self) -> str:
        return self.path.removesuffix(".rs").removesuffix("/mod")

    @cached_property
    def exports(self) -> Mapping[str, Export]:
        return {} if _PROGRAM.search(self.path) else module_exports(self.root)

    @cached_property
    def definitions(self) -> Sequence[Definition]:
        found = []
        for node in walk(self.root, skip=lambda each: each.type == "block"):
            if node.type == "use_declaration":
                for path, bound in used(node):
                    found.append(Definition(bound, line(node), "", frozenset(path.split("::")[-2:])))
            elif node.type in _DEFINED:
                shape = spell(field(node, "body")) if node.type == "enum_variant" else ""
                uses = frozenset() if node.type == "mod_item" else identifiers([node])
                found.append(Definition(name_of(node), line(node), header(node, "value") + shape, uses))
            elif node.type == "impl_item" and field(node, "trait"):
                owner = text(next(find(field(node, "type"), ("type_identifier",)), None))
                found.append(Definition(owner, line(node), header(node), frozenset()))
        return found

    @cached_property
    def case_nodes(self) -> Sequence[CaseNodes]:
        return [_written(item, around) for item, around in self._items if item.is_case]

    @cached_property
    def _items(self) -> list[tuple[RustItem, tuple[RustItem, ...]]]:
        """List every item in source order, with the modules and `impl` blocks around it."""
        found = []
        pending: list[tuple[RustItem, tuple[RustItem, ...]]] = [(item, ()) for item in entries(self.root)]
        pending.reverse()
        while pending:
            item, around = pending.pop()
            found.append((item, around))
            if item.node.type in CONTAINERS:
                pending += [(inner, (*around, item)) for inner in entries(field(item.node, "body"))][::-1]
        return found

    @property
    def advice_on_tests(self) -> str | None:
        if b"/// ```" not in self.data:
            return None
        return "A doctest changes with its code and does not count, so write a `#[test]`."

    def is_import(self, node: Node) -> bool:
        return node.type in ("use_declaration", "extern_crate_declaration")

    def support_nodes(self) -> Iterator[Node]:
        """List the code that supports the tests. In a file with inline tests, the implementation is not part of it."""
        is_test_file = is_all_tests(self.root) or bool(re.search(r"(^|/)tests(/|\.rs$)", self.path))
        for item, around in self._items:
            is_leaf = item.node.type not in CONTAINERS and not item.is_case and not self.is_import(item.node)
            if is_leaf and (is_test_file or any(each.is_test for each in (*around, item))):
                yield item.node

    @cached_property
    def inline_tests(self) -> Collection[Node]:
        if is_all_tests(self.root):
            return set(self.root.children)
        return {node for item, _ in self._items if item.is_test for node in (*item.attributes, item.node)}

    def running(self) -> Iterator[Node]:
        return walk(self.root, skip=lambda node: node in self.inline_tests or is_doc(node))

    def loads(self, path: str) -> bool:
        return path in self._modules or any(self._means(name, path) for name in self._included) or self.opens(path)

    def _means(self, included: str, path: str) -> bool:
        """Say whether an included name means this path. One that begins with a slash follows `CARGO_MANIFEST_DIR`."""
        return ends_path(path, included) if included.startswith("/") else self.resolve(included) == path

    @cached_property
    def _included(self) -> list[str]:
        calls = (node for node in self.running() if node.type == "identifier" and text(node) in _INCLUDES)
        arguments = (bang.next_sibling for call in calls if (bang := call.next_sibling) and bang.type == "!")
        return [unquoted(strings[-1]) for each in arguments if (strings := list(find(each, STRINGS)))]

    @cached_property
    def _modules(self) -> set[str]:
        stem = posixpath.basename(self.path).removesuffix(".rs")
        folder = "" if stem in ("lib", "main", "mod") else stem
        paths: set[str] = set()
        for item, around in [] if is_all_tests(self.root) else self._items:
            if (
                item.node.type != "mod_item"
                or field(item.node, "body")
                or any(each.is_test for each in (*around, item))
            ):
                continue
            inside = posixpath.join(folder, *_names(around))
            given = [field(first(each), "value") for each in item.attributes if spell(each).startswith("#[path=")]
            usual = [posixpath.join(inside, name_of(item.node) + ending) for ending in (".rs", "/mod.rs")]
            named = [posixpath.join(inside if around else "", unquoted(each)) for each in given]
            paths.update(map(self.resolve, named or usual))
        return paths

    def with_tests_of(self, other: Source | None) -> bytes:
        if isinstance(other, RustSource):
            return splice(self.data, self.root, other.data, other.root)
        return splice(self.data, self.root, b"", None)


def _names(around: tuple[RustItem, ...]) -> tuple[str, ...]:
    return tuple(name_of(each.node) for each in around)


def _written(case: RustItem, around: tuple[RustItem, ...]) -> CaseNodes:
    outer = tuple(attribute for module in around for attribute in module.attributes)
    nodes = (*case.attributes, case.node)
    return CaseNodes(name_of(case.node), _names(around), nodes, field(case.node, "body"), case.attributes, outer)
