"""Find the strings that a Python module assigns, so that a version among them can be edited in place."""

import tree_sitter_python
from tree_sitter import Language, Node, Parser

from thin_kernel.syntax.data import Found, Key, Scalar
from thin_kernel.syntax.source.nodes import items, text


def assigned_strings(data: bytes) -> Found:
    """Yield the strings given to the module's names, and to the keywords of its calls, as `("setup", "version")`."""

    def walk(node: Node, keys: list[Key]) -> Found:
        parts = items(node)
        if node.type == "string":
            start, end = parts[0].end_byte, parts[-1].start_byte
            yield from ((key, Scalar(data[start:end].decode(errors="replace"), start, end)) for key in keys)
        elif node.type == "assignment":
            yield from walk(parts[-1], [*keys, (text(parts[0]),)])
        elif node.type == "call":
            function = text(parts[0]).rpartition(".")[2]
            for argument in (part for part in items(parts[-1]) if part.type == "keyword_argument"):
                yield from walk(items(argument)[-1], [(function, text(items(argument)[0]))])
        elif node.type in ("module", "expression_statement", "if_statement", "block"):
            for part in parts:
                yield from walk(part, [])

    return walk(Parser(Language(tree_sitter_python.language())).parse(data).root_node, [])
