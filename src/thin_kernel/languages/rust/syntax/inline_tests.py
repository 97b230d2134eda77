"""Puts the inline tests of one Rust file into the implementation of another."""

from collections.abc import Iterator

from tree_sitter import Node

from thin_kernel.languages.rust.syntax.items import CONTAINERS, RustItem, entries, is_all_tests
from thin_kernel.syntax.source.nodes import field, header, name_of

Edit = tuple[int, int, bytes]


def splice(data: bytes, root: Node, other_data: bytes, other_root: Node | None) -> bytes:
    if is_all_tests(other_root) or (is_all_tests(root) and other_root is None):
        return other_data
    edits: list[Edit] = []
    pending: list[tuple[Node, Node | None]] = [(root, other_root)]
    while pending:
        body, other_body = pending.pop()
        own, theirs = list(entries(body)), list(entries(other_body))
        edits += [(item.start_byte, item.node.end_byte, b"") for item in own if item.is_test]
        kept = _by_key(own)
        matched = _by_key(theirs)
        for key, item in kept.items():
            if item.node.type in CONTAINERS and (inside := field(item.node, "body")):
                pending.append((inside, field(matched[key].node, "body") if key in matched else None))
        end = len(data) if body == root else body.end_byte - 1
        edits += _insertions(theirs, kept, other_data, end)
    pieces, position = [], 0
    for start, stop, replacement in sorted(edits, key=lambda edit: edit[:2]):
        pieces += [data[position:start], replacement]
        position = stop
    return b"".join([*pieces, data[position:]])


def _by_key(listed: list[RustItem]) -> dict[tuple[str, int], RustItem]:
    """Index the items that are not tests. Several `impl` blocks may share a header, so each is numbered."""
    keyed: dict[tuple[str, int], RustItem] = {}
    counts: dict[str, int] = {}
    for item in listed:
        if not item.is_test:
            name = f"{item.node.type} {name_of(item.node) or header(item.node)}"
            counts[name] = counts.get(name, 0) + 1
            keyed[name, counts[name]] = item
    return keyed


def _insertions(
    theirs: list[RustItem], kept: dict[tuple[str, int], RustItem], other_data: bytes, end: int
) -> Iterator[Edit]:
    """Place each test before the same item as in the other file, since macros are known only below themselves."""
    keys = {item: key for key, item in _by_key(theirs).items()}
    position = end
    found = []
    for item in reversed(theirs):
        if item.is_test:
            found.append((position, other_data[item.start_byte : item.node.end_byte]))
        elif keys[item] in kept:
            position = _above_docs(kept[keys[item]])
        elif item.node.type == "mod_item" and (tests := _tests_within(item, other_data)):
            found.append((position, tests))
    for position, written in reversed(found):
        yield position, position, b"\n" + written + b"\n"


def _above_docs(item: RustItem) -> int:
    top = (*item.attributes, item.node)[0]
    while (earlier := top.prev_named_sibling) and field(earlier, "outer"):
        top = earlier
    return top.start_byte


def _tests_within(module: RustItem, data: bytes) -> bytes:
    """Write out a module that the implementation lacks, with its tests and nothing else."""
    pieces, has_tests = [], False
    pending: list[RustItem | bytes] = [module]
    while pending:
        item = pending.pop()
        if isinstance(item, bytes):
            pieces.append(item)
        elif item.is_test:
            pieces.append(data[item.start_byte : item.node.end_byte])
            has_tests = True
        elif item.node.type == "mod_item" and (body := field(item.node, "body")):
            pieces.append(data[item.node.start_byte : body.start_byte + 1])
            pending += [b"}", *reversed(list(entries(body)))]
    return b"\n".join(pieces) if has_tests else b""
