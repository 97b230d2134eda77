"""Rust's items, with the attributes that stand before them."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from tree_sitter import Node

from thin_kernel.syntax.source.nodes import field, first, items, spell, text

CONTAINERS = frozenset({"mod_item", "impl_item"})
_CASE = re.compile(r"#\[(\w+::)*(test|rstest|test_case|quickcheck|proptest|wasm_bindgen_test)[](]")
_DOC = re.compile(r"#!?\[(doc=|cfg_attr\(.*,doc=)", re.DOTALL)


class RustItem(NamedTuple):
    attributes: tuple[Node, ...]
    node: Node

    @property
    def start_byte(self) -> int:
        return (*self.attributes, self.node)[0].start_byte

    def has(self, attribute: str) -> bool:
        return any(spell(each).startswith(f"#[{attribute}") for each in self.attributes)

    @property
    def is_case(self) -> bool:
        return self.node.type == "function_item" and any(_CASE.match(spell(each)) for each in self.attributes)

    @property
    def is_test(self) -> bool:
        """Say whether only a test build holds the item."""
        inside = field(self.node, "body") if self.node.type == "mod_item" else None
        return self.is_case or any(map(needs_test_build, self.attributes)) or is_all_tests(inside)


def entries(body: Node | None) -> Iterator[RustItem]:
    attributes: list[Node] = []
    for node in items(body):
        if node.type == "attribute_item":
            attributes.append(node)
        else:
            yield RustItem(tuple(attributes), node)
            attributes.clear()


def is_all_tests(body: Node | None) -> bool:
    return any(needs_test_build(each) for each in items(body) if each.type == "inner_attribute_item")


def needs_test_build(attribute: Node) -> bool:
    condition = re.fullmatch(r"#!?\[cfg\((.*)\)\]", spell(attribute))
    if condition is None:
        return False
    terms = condition[1][4:-1] if condition[1].startswith("all(") else condition[1]
    while (flatter := re.sub(r'"[^"]*"|\([^()]*\)', "", terms)) != terms:
        terms = flatter
    return not {"test", "doctest"}.isdisjoint(terms.split(","))


def is_doc(attribute: Node) -> bool:
    return attribute.type.endswith("attribute_item") and bool(_DOC.match(spell(attribute)))


def used(declaration: Node) -> Iterator[tuple[str, str]]:
    """List each full path that a `use` names, with the name that it gets here."""
    pending = [("", each) for each in declaration.children_by_field_name("argument")]
    while pending:
        prefix, node = pending.pop()
        if node.type == "scoped_use_list":
            pending.extend((f"{prefix}{spell(field(node, 'path'))}::", each) for each in items(field(node, "list")))
        elif node.type == "use_list":
            pending.extend((prefix, each) for each in items(node))
        else:
            path = (prefix + spell(first(node) if node.type == "use_as_clause" else node)).removesuffix("::self")
            yield path, text(field(node, "alias")) or path.rpartition("::")[2]
