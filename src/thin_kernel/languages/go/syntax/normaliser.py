"""The form of Go code, less what gofmt changes."""

import re

from tree_sitter import Node

from thin_kernel.syntax.source.nodes import field, find, first, items, name_of, text, unquoted
from thin_kernel.syntax.source.normaliser import Normaliser, Part, Parts, group, is_own_version, sorted_runs

# The last two alternatives begin the output that an Example function expects.
_DIRECTIVE = re.compile(r"//(go:(?!generate)|export |line |\s*\+build |\s*Output:|\s*Unordered output:)|/\*line ")


def specs(declaration: Node) -> list[Node]:
    """List the entries of a `const`, `var`, `type` or `import`, grouped or not."""
    return items(first(declaration, "var_spec_list", "import_spec_list") or declaration)


class GoNormaliser(Normaliser):
    on_int_literal = on_float_literal = on_imaginary_literal = Normaliser.number
    on_interpreted_string_literal = on_raw_string_literal = Normaliser.verbatim
    on_empty_statement = Normaliser.nothing
    on_parenthesized_type = Normaliser.on_parenthesized_expression

    def __init__(self, data: bytes, root: Node) -> None:
        super().__init__(data)
        top = [node for node in items(root) if node.type in ("const_declaration", "var_declaration")]
        self._versions = {
            spec for node in top for spec in specs(node) if is_own_version(name_of(spec), _only(field(spec, "value")))
        }
        self._obeyed = _obeyed_comments(root) if re.search(rb'go:|export |line |build |utput:|"C"', data) else set()

    def is_inert(self, node: Node) -> bool:
        return node.type == "comment" and node not in self._obeyed

    def on_comment(self, node: Node) -> Parts:
        return [text(node).replace("\r", "").rstrip()]

    def on_source_file(self, node: Node) -> Parts:
        entries: list[Part | list[str]] = []
        for child in node.named_children:
            if child.type == "import_declaration":
                entries.extend(each for each in find(child, ("comment",)) if not self.is_inert(each))
                entries.append([f"\0import {name_of(each)} {unquoted(field(each, 'path'))}" for each in specs(child)])
            elif not self.is_inert(child):
                entries.append(child)
        return list(sorted_runs(entries)) if len(entries) > 1 else []

    def on_const_spec(self, node: Node) -> Parts:
        return self.without(node, field(node, "value") if node in self._versions else None)

    on_var_spec = on_const_spec

    def on_for_clause(self, node: Node) -> Parts:
        if field(node, "initializer") or field(node, "update"):
            return self.by_field(node, "initializer", "condition", "update")
        return items(node)

    def on_parameter_list(self, node: Node) -> Parts:
        """gofmt takes the parentheses off a lone result."""
        only = _only(node)
        lone = only and only.type == "parameter_declaration" and not field(only, "name")
        return items(only) if lone and field(node.parent, "result") == node else group("parameters", items(node))


def _only(node: Node | None) -> Node | None:
    return first(node) if len(items(node)) == 1 else None


def _obeyed_comments(root: Node) -> set[Node]:
    """List the comments that tools obey: directives, an example's output, and the C code above `import "C"`."""
    obeyed = set()
    for node in find(root, ("comment", "import_spec")):
        if node.type == "comment":
            earlier = node.prev_named_sibling
            continues_output = earlier in obeyed and not text(earlier).startswith(("//go:", "//export", "// +build"))
            is_superseded = text(node).startswith("// +build") and text(earlier).startswith("//go:build")
            if (_DIRECTIVE.match(text(node)) or continues_output) and not is_superseded:
                obeyed.add(node)
        elif unquoted(field(node, "path")) == "C":
            for start in (node, node.parent, node.parent and node.parent.parent):
                earlier = start.prev_named_sibling if start else None
                while earlier and earlier.type == "comment":
                    obeyed.add(earlier)
                    earlier = earlier.prev_named_sibling
    return obeyed
