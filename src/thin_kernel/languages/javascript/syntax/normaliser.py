"""The form of JavaScript and TypeScript, less what prettier changes and what the compiler erases."""

import re
from collections.abc import Iterator

from tree_sitter import Node

from thin_kernel.syntax.source.nodes import COMMENTS, field, find, first, items, spell, text, unquoted, walk
from thin_kernel.syntax.source.normaliser import Normaliser, Part, Parts, group, joined

TYPES = frozenset(
    {"type_annotation", "type_arguments", "type_parameters", "type_predicate_annotation", "asserts_annotation"}
    | {"interface_declaration", "type_alias_declaration", "ambient_declaration", "implements_clause"}
    | {"function_signature", "method_signature", "abstract_method_signature", "index_signature"}
    | {"accessibility_modifier", "override_modifier"}
)
CASTS = frozenset({"as_expression", "satisfies_expression", "non_null_expression"})
_CHAINS = frozenset({"member_expression", "subscript_expression", "call_expression", "non_null_expression"})
_PRAGMA = re.compile(
    r"@jsx\w*\s+\S+|@(jest|vitest)-environment.*|[@#]__\w+__|\bwebpack[A-Z]\w+:.*|@vite-ignore|@ngInject"
)
_ESCAPE = re.compile(r"\\(x[0-9a-fA-F]{2}|u[0-9a-fA-F]{4}|.)", re.DOTALL)


def pragmas(root: Node) -> Iterator[str]:
    """List the comments that compilers and bundlers obey."""
    if _PRAGMA.search(text(root)):
        for comment in find(root, COMMENTS):
            yield from (match[0].removesuffix("*/").strip() for match in _PRAGMA.finditer(text(comment)))


def bare(node: Node | None) -> Node | None:
    """Give an expression without the parentheses and casts around it."""
    while node and (node.type in CASTS or node.type == "parenthesized_expression"):
        node = first(node)
    return node


class JavaScriptNormaliser(Normaliser):
    on_number = Normaliser.number
    on_empty_statement = Normaliser.nothing

    def is_inert(self, node: Node) -> bool:
        return node.type in COMMENTS or node.type in TYPES

    def on_parenthesized_expression(self, node: Node) -> Parts:
        """Parentheses end an optional chain, and keep a string from being a directive."""
        link, around = bare(node), node.parent
        if link and link.type == "string" and around and around.type == "expression_statement":
            return group("parentheses", items(node))
        while link and link.type in _CHAINS and around and around.type in _CHAINS:
            if first(link, "optional_chain", "?."):
                return group("parentheses", items(node))
            link = first(link)
        return items(node)

    def on_binary_expression(self, node: Node) -> Parts:
        operator = text(field(node, "operator"))
        if operator not in ("&&", "||", "??"):
            return self.whole(node)
        operands: list[Part] = []
        pending = [node]
        while pending:
            operand = pending.pop()
            inner = bare(operand)
            if inner and inner.type == "binary_expression" and text(field(inner, "operator")) == operator:
                pending.extend(reversed(items(inner)))
            else:
                operands.append(operand)
        return group(operator, operands)

    def on_array(self, node: Node) -> Parts:
        """Commas make holes, so only one that follows the last item is spare."""
        inside = [child for child in node.children[1:-1] if child.type not in COMMENTS]
        spare = len(inside) > 1 and inside[-1].type == "," and inside[-2].type != ","
        return group(node.type, inside[:-1] if spare else inside)

    on_array_pattern = on_array

    def on_for_statement(self, node: Node) -> Parts:
        header = [
            each for name in ("initializer", "condition", "increment", "body") for each in (name, field(node, name))
        ]
        return group("for", filter(None, header))

    def on_new_expression(self, node: Node) -> Parts:
        return group("new", [*items(node)[:1], *items(field(node, "arguments"))])

    def on_arrow_function(self, node: Node) -> Parts:
        only = field(node, "parameter")
        taken = group("formal_parameters", [only]) if only else node.children_by_field_name("parameters")
        return group("arrow", [*filter(None, [first(node, "async")]), *taken, *node.children_by_field_name("body")])

    def on_string(self, node: Node) -> Parts:
        return group("string", [_ESCAPE.sub(_escape, text(node)[1:-1].replace("\r\n", "\n"))])

    def on_template_string(self, node: Node) -> Parts:
        pieces: list[Part] = []
        end = node.start_byte
        for child in node.named_children:
            if child.type == "template_substitution":
                pieces += [self.between(end, child.start_byte), child]
                end = child.end_byte
        return group("template", [*pieces, self.between(end, node.end_byte)])

    def on_regex(self, node: Node) -> Parts:
        return group("regex", [text(field(node, "pattern")), *sorted(text(field(node, "flags")))])

    def on_property_identifier(self, node: Node) -> Parts:
        """A key reads the same with quotes and without."""
        return group("string", [text(node)])

    def on_jsx_attribute(self, node: Node) -> Parts:
        value = first(node, "string")
        return group("attribute", [*items(node)[:1], unquoted(value)]) if value else self.whole(node)

    def on_jsx_element(self, node: Node) -> Parts:
        pieces: list[Part] = []
        end = node.start_byte
        for child in node.named_children:
            if child.type not in ("jsx_text", "html_character_reference"):
                pieces.append(_jsx_text(self.between(end, child.start_byte)))
                pieces.append(_jsx_child(child))
                end = child.end_byte
        return group("element", joined(pieces))

    def on_as_expression(self, node: Node) -> Parts:
        return items(node)[:1]

    on_satisfies_expression = on_non_null_expression = on_instantiation_expression = on_as_expression

    def on_type_assertion(self, node: Node) -> Parts:
        return items(node)[-1:]

    def on_variable_declarator(self, node: Node) -> Parts:
        return self.without(node, first(node, "!"))

    def on_required_parameter(self, node: Node) -> Parts:
        pattern, default = node.children_by_field_name("pattern"), node.children_by_field_name("value")
        if text(field(node, "pattern")) == "this":
            return []
        is_property = first(node, "accessibility_modifier", "readonly", "override_modifier")
        marks: list[Part] = [*node.children_by_field_name("decorator"), *(["\0property"] if is_property else [])]
        return [*marks, *(group("assignment_pattern", [*pattern, "=", *default]) if default else pattern)]

    on_optional_parameter = on_required_parameter

    def on_public_field_definition(self, node: Node) -> Parts:
        if first(node, "declare", "abstract") and not first(node, "decorator"):
            return []
        return self.without(node, first(node, "readonly"), first(node, "?"), first(node, "!"))

    def on_class_declaration(self, node: Node) -> Parts:
        heritage = first(node, "class_heritage")
        only_implements = heritage if all(each.type in TYPES for each in items(heritage)) else None
        return group("class", self.children(node, first(node, "abstract"), only_implements))

    on_abstract_class_declaration = on_class_declaration

    def on_class_body(self, node: Node) -> Parts:
        """The compiler hands the types of decorated members to their decorators."""
        owner = node.parent
        decorated_class = bool(first(owner, "decorator") or first(owner and owner.parent, "decorator"))
        parts: list[Part] = []
        after_decorator = False
        for member in items(node):
            parts.append(member)
            head = list(walk(member, skip=lambda each: each.type == "statement_block"))
            injected = decorated_class and text(field(member, "name")) == "constructor"
            if after_decorator or injected or any(each.type == "decorator" for each in head):
                types = (spell(each) for each in head if each.type == "type_annotation")
                parts += [word for each in types for word in re.findall(r"[\w$]+|\S", each)]
            after_decorator = member.type == "decorator"
        return group("members", parts)


def _escape(match: re.Match[str]) -> str:
    code = match[1]
    if code in "'\"":
        return code
    return "\\" + (code.lower() if len(code) > 1 else code)


def _jsx_child(child: Node) -> Part:
    """Read `{" "}` as a space, and braces that hold no code as nothing."""
    if child.type != "jsx_expression":
        return child
    if spell(child) == '{" "}':
        return " "
    return child if items(child) else ""


def _jsx_text(written: str) -> str:
    """Space that holds a line break vanishes beside a tag, and is one space between words."""
    return re.sub(r"[ \t]*\n[ \t\n]*", " ", re.sub(r"\A[ \t]*\n[ \t\n]*|[ \t]*\n[ \t\n]*\Z", "", written))
