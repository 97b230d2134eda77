"""The form of Rust code, less what rustfmt changes and what only tests compile."""

import re

from tree_sitter import Node

from thin_kernel.languages.rust.syntax.items import RustItem, entries, is_all_tests, is_doc, used
from thin_kernel.syntax.source.nodes import COMMENTS, field, first, items, name_of, spell, text
from thin_kernel.syntax.source.normaliser import Normaliser, Part, Parts, group, is_own_version, sorted_runs

_JUMPS = frozenset({"return_expression", "break_expression", "continue_expression"})
_BEFORE_A_TUPLE = frozenset({"in", "return", "match", "let", "mut", "if", "else", "break", "for", "while", "as"})


class RustNormaliser(Normaliser):
    punctuation = frozenset({","})

    on_raw_string_literal = Normaliser.verbatim
    on_empty_statement = Normaliser.nothing
    on_tuple_type = on_tuple_pattern = Normaliser.on_tuple

    def is_inert(self, node: Node) -> bool:
        return node.type in COMMENTS or is_doc(node)

    def on_integer_literal(self, node: Node) -> Parts:
        return [text(node).lower().replace("_", "")]

    def on_string_literal(self, node: Node) -> Parts:
        """A backslash at the end of a line swallows the next line's indentation."""
        written = self.between(node.start_byte, node.end_byte)
        return group("string", [re.sub(r"(\\\\)|\\\n\s*", lambda match: match[1] or "", written)])

    def on_source_file(self, node: Node) -> Parts:
        if is_all_tests(node):
            return []
        parts: list[Part | list[str]] = []
        for item in entries(node):
            if not item.is_test and not self.is_inert(item.node):
                parts.extend(self._item(item))
        return list(sorted_runs(parts))

    def on_declaration_list(self, node: Node) -> Parts:
        return group("items", self.on_source_file(node))

    def _item(self, item: RustItem) -> list[Part | list[str]]:
        node = item.node
        attributes = [each for each in item.attributes if not is_doc(each)]
        lead = "".join(map(spell, [*attributes, first(node, "visibility_modifier")]))
        if node.type == "use_declaration":
            return [[f"\0{lead} use {path} as {name}" for path, name in used(node)]]
        if (
            node.type in ("mod_item", "extern_crate_declaration")
            and not field(node, "body")
            and not item.has("macro_use")
        ):
            return [[f"\0{lead} {spell(node)}"]]
        if node.type in ("const_item", "static_item") and is_own_version(name_of(node), field(node, "value")):
            return [*attributes, *self.without(node, field(node, "value"))]
        return [*attributes, node]

    def on_use_declaration(self, node: Node) -> Parts:
        return group("use", [spell(first(node, "visibility_modifier")), *sorted(map(" as ".join, used(node)))])

    def on_expression_statement(self, node: Node) -> Parts:
        """A semicolon discards a value, unless there can be none."""
        return items(node) if _is_value(node) else self.whole(node)

    def on_closure_expression(self, node: Node) -> Parts:
        return self._unbraced(node, field(node, "body"))

    def on_match_arm(self, node: Node) -> Parts:
        return self._unbraced(node, field(node, "value"))

    def _unbraced(self, node: Node, body: Node | None) -> Parts:
        inner = body
        while inner and inner.type == "block" and len(items(inner)) == 1 and _is_value(items(inner)[0]):
            inner = first(inner)
        return group(node.type, [*self.children(node, body), *filter(None, [inner])])

    def on_or_pattern(self, node: Node) -> Parts:
        choices: list[Part] = []
        pending = [node]
        while pending:
            choice = pending.pop()
            if choice.type == "or_pattern":
                pending.extend(each for each in reversed(choice.children) if each.type not in {"|", *COMMENTS})
            else:
                choices.append(choice)
        return group("or", choices) if len(choices) > 1 else choices

    def on_extern_modifier(self, node: Node) -> Parts:
        return ["extern", text(first(node)) or '"C"']

    def on_token_tree(self, node: Node) -> Parts:
        """Normalise the arguments of a macro. A last comma is spare unless it may make a tuple of one."""
        inside: list[Part] = []
        end = node.start_byte
        for child in node.children:
            inside.extend(self.between(end, child.start_byte).split())
            inside.extend([] if child.type in COMMENTS else [child])
            end = child.end_byte
        commas = [each for each in inside if isinstance(each, Node) and each.type == ","]
        if commas and commas[-1] is inside[-2] and (len(commas) > 1 or not _may_be_tuple(node)):
            del inside[-2]
        return group("tokens", inside)


def _is_value(node: Node) -> bool:
    if node.type != "expression_statement":
        return not node.type.endswith(("_declaration", "_item", "_statement", "label"))
    inner = first(node)
    return not first(node, ";") or (inner is not None and inner.type in _JUMPS)


def _may_be_tuple(tree: Node) -> bool:
    before = tree.prev_sibling
    is_called = before is not None and (
        before.type == "!" or (before.type == "identifier" and text(before) not in _BEFORE_A_TUPLE)
    )
    return tree.children[0].type == "(" and not is_called
