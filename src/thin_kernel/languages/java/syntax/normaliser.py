"""The form of Java code, less what google-java-format changes."""

import re
from textwrap import dedent

from tree_sitter import Node

from thin_kernel.syntax.source.nodes import field, first, items, name_of, spell, text
from thin_kernel.syntax.source.normaliser import Normaliser, Parts, digest, group, is_own_version, joined


def imported(declaration: Node) -> str:
    """Give what an import names, such as `a.b.C` or `a.b.*`."""
    return ".".join(spell(each) for each in items(declaration))


def digest_file(normaliser: Normaliser, root: Node) -> str:
    """Digest a file. Imports run no code, so their order says nothing, and nor does an import that is not used."""
    code = [node for node in items(root) if node.type != "import_declaration"]
    if all(node.type == "package_declaration" and len(items(node)) == 1 for node in code):
        return ""
    tokens = list(normaliser.tokens(code))
    needed = {"*", *tokens}
    names = {imported(node) for node in items(root) if node.type == "import_declaration"}
    return digest([*sorted(name for name in names if name.rpartition(".")[2] in needed), *tokens])


class JavaNormaliser(Normaliser):
    on_decimal_integer_literal = on_hex_integer_literal = on_decimal_floating_point_literal = Normaliser.number

    def __init__(self, data: bytes, root: Node) -> None:
        super().__init__(data)
        members = (member for node in items(root) for member in items(field(node, "body")))
        declarators = (each for member in members for each in member.children_by_field_name("declarator"))
        self._versions = {each for each in declarators if is_own_version(name_of(each), field(each, "value"))}

    def on_variable_declarator(self, node: Node) -> Parts:
        return self.without(node, field(node, "value") if node in self._versions else None)

    def on_modifiers(self, node: Node) -> Parts:
        return [*items(node), *sorted(child.type for child in node.children if not child.is_named)]

    def on_for_statement(self, node: Node) -> Parts:
        return self.by_field(node, "init", "condition", "update", "body")

    def on_lambda_expression(self, node: Node) -> Parts:
        taken, *body = items(node)
        return group("lambda", [*(items(taken) if taken.child_count else [taken]), *body])

    def on_enum_body_declarations(self, node: Node) -> Parts:
        return items(node)

    def on_string_literal(self, node: Node) -> Parts:
        return _sum([node])

    def on_binary_expression(self, node: Node) -> Parts:
        """A long string may be split into a sum of shorter ones."""
        operands: list[Node] = []
        while node.type == "binary_expression" and text(field(node, "operator")) == "+":
            operands += node.children_by_field_name("right")
            node = first(node) or node
            while node.type == "parenthesized_expression":
                node = first(node) or node
        return _sum([node, *reversed(operands)]) if operands else self.whole(node)


def _sum(operands: list[Node]) -> Parts:
    merged = joined(_content(each) if each.type == "string_literal" else each for each in operands)
    return group("+", [part for each in merged for part in group("text" if isinstance(each, str) else "term", [each])])


def _content(literal: Node) -> str:
    written = text(literal).replace("\r\n", "\n")
    if not written.startswith('"""'):
        return written[1:-1]
    # The closing quotes count towards the indentation that a text block sheds.
    return re.sub(r"[ \t]+\n", "\n", dedent(written.partition("\n")[2]))[:-3]
