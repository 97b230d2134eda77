"""JavaScript and TypeScript source files: their behaviour, exports, definitions and tests."""

import re
from collections.abc import Mapping, Sequence
from functools import cache, cached_property

from tree_sitter import Language, Node

from thin_kernel.languages.javascript.syntax import modules, outline
from thin_kernel.languages.javascript.syntax.behaviour import digest_script
from thin_kernel.languages.javascript.syntax.exports import script_exports
from thin_kernel.languages.javascript.syntax.normaliser import JavaScriptNormaliser
from thin_kernel.syntax.source.model import Definition, Export
from thin_kernel.syntax.source.normaliser import Normaliser
from thin_kernel.syntax.source.parsed import CaseNodes, ParsedSource

_SCRIPT = re.compile(r"(/index)?\.[cm]?[jt]sx?$")

_MOCKED = re.compile(rb"""\b(?:jest|vi)\.mock\(\s*["'][^"'\n]*?([\w-]+)(?:\.\w+)?["']""")


def read(path: str, data: bytes) -> ParsedSource:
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
        return digest_script(self.path, self.data, self.root)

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

    @cached_property
    def _requests(self) -> frozenset[str]:
        """List the repository paths that the script loads. By custom, `@/` and `~/` stand for the nearest `src`."""
        source_root = "".join(self.path.rpartition("src/")[:2])
        named = set(modules.specifiers(self.root))
        relative = {self.resolve(each) for each in named if each.startswith(".")}
        return frozenset(relative | {source_root + each[2:] for each in named if each.startswith(("@/", "~/"))})
