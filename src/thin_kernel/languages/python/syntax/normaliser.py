"""The form of Python code, less what black, ruff format and their kin change."""

import re

from tree_sitter import Node

from thin_kernel.syntax.source.nodes import field, first, items, text
from thin_kernel.syntax.source.normaliser import Normaliser, Part, Parts, group, joined

_ESCAPE = re.compile(r"\\(x[0-9a-fA-F]{2}|u[0-9a-fA-F]{4}|U[0-9a-fA-F]{8}|N\{[^}]*\}|.)", re.DOTALL)
_SIMPLE_ESCAPES = {"\n": "", "'": "'", '"': '"'}


class PythonNormaliser(Normaliser):
    lists = frozenset(
        {"argument_list", "parameters", "lambda_parameters", "list", "set", "dictionary", "list_pattern"}
        | {"with_clause", "dict_pattern", "class_pattern"}
    )

    on_integer = on_float = Normaliser.number
    on_pass_statement = Normaliser.nothing

    def on_module(self, node: Node) -> Parts:
        return self.body(node)

    def on_block(self, node: Node) -> Parts:
        return group("block", self.body(node))

    def body(self, node: Node) -> Parts:
        return items(node)

    def on_expression_statement(self, node: Node) -> Parts:
        if first(node, ","):
            return group("statement", self.on_tuple(node))
        if all(_is_idle(child) for child in items(node)):
            return []
        return group("statement", items(node))

    on_expression_list = on_pattern_list = on_tuple_pattern = Normaliser.on_tuple

    def on_subscript(self, node: Node) -> Parts:
        value, *index = items(node)
        return group("subscript", [value, *(group("tuple", index) if first(node, ",") else index)])

    def on_type_parameter(self, node: Node) -> Parts:
        return group("types", self.on_tuple(node))

    def on_attribute(self, node: Node) -> Parts:
        return group("attribute", [*items(node)[:1], "." + text(field(node, "attribute"))])

    def on_keyword_argument(self, node: Node) -> Parts:
        name, *value = items(node)
        return group("keyword", [text(name) + "=", *value])

    def on_call(self, node: Node) -> Parts:
        callee, arguments = items(node)
        return group("call", [callee, *(items(arguments) if arguments.type == "argument_list" else [arguments])])

    def on_class_definition(self, node: Node) -> Parts:
        parents = field(node, "superclasses")
        return self.without(node, None if items(parents) else parents)

    def on_string(self, node: Node) -> Parts:
        return _string([node])

    def on_concatenated_string(self, node: Node) -> Parts:
        return _string(items(node))

    def on_interpolation(self, node: Node) -> Parts:
        """`{a = }` prints its own text."""
        return self.verbatim(node) if first(node, "=") else self.whole(node)

    on_format_specifier = Normaliser.verbatim


def _is_idle(node: Node) -> bool:
    """Say whether a statement does nothing, as a docstring or `...` does."""
    strings = items(node) if node.type == "concatenated_string" else [node]
    return node.type == "ellipsis" or all(
        each.type == "string" and not first(each, "interpolation") for each in strings
    )


def _string(strings: list[Node]) -> Parts:
    pieces: list[Part] = []
    prefix = ""
    for string in strings:
        prefix = text(string.children[0]).lower()
        start, written = string.start_byte, string.text or b""
        end = string.children[0].end_byte
        for child in string.children:
            if child.type in ("interpolation", "string_end"):
                # The closing token of a raw string may hold backslashes that belong to the text.
                stop = (
                    child.start_byte if child.type == "interpolation" else string.end_byte - len(prefix.lstrip("rbuft"))
                )
                pieces.append(_content(written[end - start : stop - start], prefix))
                pieces.extend([child] if child.type == "interpolation" else [])
                end = child.end_byte
    if "b" in prefix:
        return group("bytes", joined(pieces))
    return group("template" if "t" in prefix else "string", joined(pieces))


def _content(written: bytes, prefix: str) -> str:
    """Spell the text as a plain literal would, whatever its quotes."""
    content = written.decode("utf-8", "surrogateescape").replace("\r\n", "\n")
    if "f" in prefix or "t" in prefix:
        content = content.replace("{{", "{").replace("}}", "}")
    if "r" in prefix:
        return content.replace("\\", "\\\\")
    return _ESCAPE.sub(lambda match: _escape(match[1], "b" in prefix), content)


def _escape(code: str, in_bytes: bool) -> str:
    if len(code) > 1 and (code[0] == "x" or not in_bytes):
        return f"\\{code[0]}{code[1:].lower()}"
    return _SIMPLE_ESCAPES.get(code, f"\\{code}")
