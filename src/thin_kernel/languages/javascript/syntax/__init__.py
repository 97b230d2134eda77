"""JavaScript and TypeScript source files: their behaviour, exports, definitions and tests."""

import re
from collections.abc import Collection, Iterator, Mapping, Sequence
from functools import cache, cached_property

from tree_sitter import Language, Node

from thin_kernel.languages.javascript.syntax import modules, outline
from thin_kernel.languages.javascript.syntax.behaviour import digest_script
from thin_kernel.languages.javascript.syntax.exports import script_exports
from thin_kernel.languages.javascript.syntax.normaliser import JavaScriptNormaliser
from thin_kernel.syntax.source.model import Definition, Export, Source
from thin_kernel.syntax.source.nodes import field, holds, items, spell, walk
from thin_kernel.syntax.source.normaliser import Normaliser
from thin_kernel.syntax.source.parsed import CaseNodes, ParsedSource

_SCRIPT = re.compile(r"(/index)?\.[cm]?[jt]sx?$")

_MOCKED = re.compile(rb"""\b(?:jest|vi)\.mock\(\s*["'][^"'\n]*?([\w-]+)(?:\.\w+)?["']""")


def read(path: str, data: bytes) -> "JavaScriptSource":
    return JavaScriptSource(path, data, _grammar(path.rpartition(".")[2]))


@cache
def _grammar(suffix: str) -> Language:
    if "js" in suffix:
        import tree_sitter_javascript

        return Language(tree_sitter_javascript.language())
    import tree_sitter_typescript as typescript

    return Language(typescript.language_tsx() if suffix == "tsx" else typescript.language_typescript())


class JavaScriptSource(ParsedSource):
    language = "javascript"
    import_line = re.compile(rb"^\s*import\b|\brequire\(")
    opening_calls = re.compile(rb"\b(readFile\w*|createReadStream|sendFile|Worker|fork)\s*\(|import\.meta\.url")

    @cached_property
    def normaliser(self) -> Normaliser:
        return JavaScriptNormaliser(self.data)

    def digest_behaviour(self) -> str:
        return digest_script(self.path, self.with_tests_of(None), self._without_tests)

    @property
    def namespace(self) -> str:
        return _SCRIPT.sub("", self.path)

    @cached_property
    def exports(self) -> Mapping[str, Export]:
        return script_exports(self.root)

    @cached_property
    def definitions(self) -> Sequence[Definition]:
        return list(outline.definitions(self.root))

    @cached_property
    def case_nodes(self) -> Sequence[CaseNodes]:
        return outline.cases(self.root)

    @property
    def mocked_modules(self) -> frozenset[str]:
        return frozenset(name.decode() for name in _MOCKED.findall(self.data))

    def is_import(self, node: Node) -> bool:
        return node.type == "import_statement" or any(modules.imports(node))

    def loads(self, path: str) -> bool:
        return any(modules.resolves_to(request, path) for request in self._requests) or self.opens(path)

    def may_mean(self, module: str, path: str) -> bool:
        """Tell whether a module, as this script names it, may be the file at a path. An alias goes by its last word."""
        if request := self._request(module):
            return modules.resolves_to(request, path)
        return modules.last_word(module.lstrip("#$")) == modules.last_word(path)

    @cached_property
    def _requests(self) -> frozenset[str]:
        return frozenset(filter(None, map(self._request, set(modules.specifiers(self._without_tests)))))

    def _request(self, module: str) -> str | None:
        """Turn a module into a repository path. By custom, `@/` and `~/` stand for the nearest `src`."""
        if module.startswith(("@/", "~/")):
            return "".join(self.path.rpartition("src/")[:2]) + module[2:]
        return self.resolve(module) if module.startswith(".") else None

    @cached_property
    def inline_tests(self) -> Collection[Node]:
        """List vitest's in-source tests: each `if (import.meta.vitest)` at the top of the file."""
        candidates = items(self.root) if b"import.meta.vitest" in self.data else ()
        return [
            node
            for node in candidates
            if spell(field(node, "condition")) == "(import.meta.vitest)" and not field(node, "alternative")
        ]

    def with_tests_of(self, other: Source | None) -> bytes:
        data = self.data
        for node in reversed(list(self.inline_tests)):
            data = data[: node.start_byte] + data[node.end_byte :]
        tests = other.inline_tests if isinstance(other, JavaScriptSource) else ()
        return b"\n".join([data, *(node.text or b"" for node in tests)])

    @cached_property
    def _without_tests(self) -> Node:
        return read(self.path, self.with_tests_of(None)).root if self.inline_tests else self.root

    def running(self) -> Iterator[Node]:
        return walk(self.root, self.inline_tests.__contains__ if self.inline_tests else None)

    def support_nodes(self) -> Iterator[Node]:
        """List the code that supports the tests. In a file with inline tests, the implementation is not part of it."""
        tests = self.inline_tests
        return (node for node in super().support_nodes() if not tests or any(holds(each, node) for each in tests))
