"""Python source files: their behaviour, exports, definitions and tests."""

import posixpath
import re
from collections.abc import Mapping, Sequence
from functools import cached_property

import tree_sitter_python
from tree_sitter import Language, Node

from thin_kernel.languages.python.syntax import outline
from thin_kernel.languages.python.syntax.behaviour import digest_module
from thin_kernel.languages.python.syntax.exports import module_exports
from thin_kernel.languages.python.syntax.normaliser import PythonNormaliser
from thin_kernel.languages.python.syntax.statements import IMPORTS, imports, last_word
from thin_kernel.syntax.source.model import Definition, Export
from thin_kernel.syntax.source.nodes import field, find, first, unquoted
from thin_kernel.syntax.source.normaliser import Normaliser
from thin_kernel.syntax.source.parsed import CaseNodes, ParsedSource, ends_path

_GRAMMAR = Language(tree_sitter_python.language())
_SOURCE_ROOTS = frozenset({"src", "lib", "python"})


def read(path: str, data: bytes) -> ParsedSource:
    return PythonSource(path, data, _GRAMMAR)


def _module(path: str) -> str:
    return path.removesuffix(".py").removesuffix("/__init__")


class PythonSource(ParsedSource):
    language = "python"
    import_line = re.compile(rb"^\s*(?:import|from)\b")
    opening_calls = re.compile(
        rb"\b(open|read\w*|load\w*|get_data|get_template|render_template|resource_\w+|files)\s*\("
    )

    @cached_property
    def normaliser(self) -> Normaliser:
        return PythonNormaliser(self.data)

    def digest_behaviour(self) -> str:
        return digest_module(self.path, self.data, self.root)

    @property
    def namespace(self) -> str:
        return _module(self.path)

    @cached_property
    def exports(self) -> Mapping[str, Export]:
        return module_exports(self.root, is_package=posixpath.basename(self.path).startswith("__init__."))

    @cached_property
    def definitions(self) -> Sequence[Definition]:
        return list(outline.definitions(self.root))

    @cached_property
    def case_nodes(self) -> Sequence[CaseNodes]:
        return outline.cases(self.root)

    def is_import(self, node: Node) -> bool:
        return node.type in IMPORTS

    def loads(self, path: str) -> bool:
        if not path.endswith(".py"):
            return self.opens(path)
        return any(self._reaches(module, _module(path)) for module in self._modules)

    def _reaches(self, module: str, target: str) -> bool:
        name = module.lstrip(".")
        folder = name.replace(".", "/")
        if name != module:
            return self.resolve("../" * (len(module) - len(name) - 1) + folder) == target
        if not ends_path(target, folder):
            return False
        # A dotted name speaks for itself. A single word must lie in a folder that could be on the search path.
        root = target.removesuffix(folder)
        return "." in name or self.path.startswith(root) or posixpath.basename(root[:-1]) in _SOURCE_ROOTS

    @cached_property
    def _modules(self) -> frozenset[str]:
        """List every module that the file may import, and the packages that hold those modules."""
        named = set()
        for node in find(self.root, {*IMPORTS, "call"}):
            if node.type != "call":
                named |= {
                    f"{each.module}{'' if each.module.endswith('.') else '.'}{each.name}" for each in imports(node)
                }
            elif last_word(node) in ("import_module", "__import__"):
                named.add(unquoted(first(field(node, "arguments"), "string")))
        return frozenset(name[: word.end()] for name in named for word in re.finditer(r"^\.+|\w+", name))
