"""An export's declaration as its author wrote it, for a person to read."""

from textwrap import dedent

from tree_sitter import Node

from thin_kernel.syntax.source.model import Export
from thin_kernel.syntax.source.nodes import COMMENTS, end_line, field, line, walk
from thin_kernel.syntax.source.parsed import ParsedSource
from thin_kernel.syntax.source.signatures import Forwarded, Overloads, TypeExport, ValueExport


def written_lines(source: ParsedSource, export: Export, name: str, *, whole: bool = False) -> list[str]:
    """Give the lines that declare an export. Without `whole`, its body is left out.

    Comments are always left out, and so is a constant's value, which may be long or secret.
    """
    if isinstance(export, Overloads):
        return [each for one in export.each for each in written_lines(source, one, name, whole=whole)]
    node = _declaration_at(source, export.line)
    if node is None:
        return []
    later = walk(node, skip=lambda each: line(each) > export.line or each.type.endswith("parameters"))
    body = None if whole else next(filter(None, (field(each, "body") for each in later)), None)
    start = source.data.rfind(b"\n", 0, node.start_byte) + 1
    written = _without_comments(source.data, node, start, _end_of_header(body) if body else node.end_byte)
    if isinstance(export, ValueExport):
        written = written.partition("=")[0]
    lines = [each.rstrip().expandtabs(4) for each in dedent(written).splitlines() if each.strip()]
    if isinstance(export, Forwarded):  # One statement may pass on many names.
        return [each for each in lines if name.rpartition(".")[2] in each][:1] or lines[:1]
    return lines[:1] if isinstance(export, TypeExport) and not (body or whole) else lines


def _declaration_at(source: ParsedSource, number: int) -> Node | None:
    """Find the smallest node that starts where a line's code does, and that no more code follows on its last line."""
    written = source.data.split(b"\n", number)[number - 1 : number]
    if not written or not written[0].strip():
        return None
    point = (number - 1, len(written[0]) - len(written[0].lstrip()))
    node = source.root.descendant_for_point_range(point, (point[0], point[1] + 1))
    while node and node.parent and _goes_on(node):
        node = node.parent
    return node


def _goes_on(node: Node) -> bool:
    """Tell whether a node is only the start of a declaration, as a keyword or an annotation is."""
    following, parent = node.next_sibling, node.parent
    if parent is None or parent.start_byte != node.start_byte:
        return False
    if following is None or node.type == "modifiers" or parent.type == "modifiers":
        return True
    return line(following) == end_line(node) and following.type not in (*COMMENTS, ";", ",")


def _without_comments(data: bytes, node: Node, start: int, end: int) -> str:
    kept = []
    for each in walk(node, skip=lambda each: each.start_byte >= end):
        if each.type in COMMENTS and each.start_byte >= start:
            kept += [data[start : each.start_byte], b"\n" * data.count(b"\n", each.start_byte, each.end_byte)]
            start = each.end_byte
    return b"".join([*kept, data[start:end]]).decode(errors="replace")


def _end_of_header(body: Node) -> int:
    before = body.prev_sibling
    while before and before.type in COMMENTS:
        before = before.prev_sibling
    return before.end_byte if before else body.start_byte
