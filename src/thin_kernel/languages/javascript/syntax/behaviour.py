"""What a script does when it runs: its form, less imports for types and the project's version."""

import re

from tree_sitter import Node

from thin_kernel.languages.javascript.syntax.modules import DECLARATIONS, imports
from thin_kernel.languages.javascript.syntax.normaliser import TYPES, JavaScriptNormaliser, bare, pragmas
from thin_kernel.syntax.source.nodes import field, first, items, name_of, spell, text, unquoted
from thin_kernel.syntax.source.normaliser import Part, Parts, digest, group, is_own_version, sorted_runs


def digest_script(path: str, data: bytes, root: Node) -> str:
    if re.search(r"\.d\.[cm]?ts$", path):
        return ""
    normaliser = _JavaScriptBehaviour(data, root, is_typed=bool(re.search(r"\.[cm]?tsx?$", path)))
    # The first pass leaves imports out, to learn which names the running code needs.
    normaliser.needed = {*normaliser.tokens([root]), *(["React", "h"] if path.endswith("x") else [])}
    return digest([*pragmas(root), *normaliser.tokens([root])])


class _JavaScriptBehaviour(JavaScriptNormaliser):
    def __init__(self, data: bytes, root: Node, *, is_typed: bool) -> None:
        super().__init__(data)
        self.needed: set[str] | None = None
        self._is_typed = is_typed
        declared = [field(node, "declaration") or node for node in items(root)]
        self._versions = {
            each
            for node in declared
            if node.type in DECLARATIONS
            for each in items(node)
            if is_own_version(name_of(each), bare(field(each, "value")))
        }
        values = {name_of(each) for node in declared if node.type not in TYPES for each in (node, *items(node))}
        self._only_types = {name_of(node) for node in declared if node.type in TYPES} - values

    def on_program(self, node: Node) -> Parts:
        entries: list[Part | list[str]] = []
        for statement in items(node):
            if statement.type == "import_statement" and first(statement, "import_clause"):
                entries.append(self._imported(statement))
            elif not self._is_erased(statement):
                entries.append(statement)
        return list(sorted_runs(entries))

    def _imported(self, statement: Node) -> list[str]:
        """TypeScript erases an import that no running code uses. One with no names is there for its effect."""
        if self.needed is None:
            return []
        attributes = spell(first(statement, "import_attribute"))
        named = list(imports(statement))
        kept = [each for each in named if not each.only_type and (each.bound in self.needed or not self._is_typed)]
        keys = [f"\0import {each.module} {each.name} {each.bound} {attributes}" for each in kept]
        return keys if named else [f"\0import {unquoted(field(statement, 'source'))}"]

    def _is_erased(self, statement: Node) -> bool:
        return statement.type in TYPES or (
            statement.type == "export_statement" and not self.on_export_statement(statement)
        )

    def on_export_statement(self, node: Node) -> Parts:
        declaration, clause, source = field(node, "declaration"), first(node, "export_clause"), field(node, "source")
        if first(node, "type") or (declaration and declaration.type in TYPES):
            return []
        if clause is None:
            return self.whole(node)
        named = [each for each in items(clause) if not first(each, "type")]
        named = [each for each in named if source or name_of(each) not in self._only_types]
        pairs = sorted((name_of(each), text(field(each, "alias")) or name_of(each)) for each in named)
        loads = source and not items(clause)
        return (
            group("export", [*(word for pair in pairs for word in pair), *filter(None, [source])])
            if pairs or loads
            else []
        )

    def on_variable_declarator(self, node: Node) -> Parts:
        return group("version", [name_of(node)]) if node in self._versions else super().on_variable_declarator(node)
