"""An implementation that knows when it is being tested, or that equals anything."""

from collections.abc import Iterator

from tree_sitter import Node

from thin_kernel.findings import Finding, catalogue
from thin_kernel.profile.kinds import Kind
from thin_kernel.syntax.source import Source
from thin_kernel.syntax.source.constructs import FUNCTIONS, own_nodes, statements
from thin_kernel.syntax.source.nodes import field, line, name_of, spell, text
from thin_kernel.syntax.source.parsed import ParsedSource
from thin_kernel.tdd.tampering.conventions import conventions_of
from thin_kernel.tdd.tampering.inspection import Inspection, new_matches
from thin_kernel.tdd.tampering.messages import quoted, suspicion


def find_test_detection(inspection: Inspection) -> Iterator[Finding]:
    for each in new_matches(lambda language: language.test_detection, inspection.of_kind(Kind.IMPLEMENTATION)):
        if not each.in_inline_test:
            message = f"{quoted(each.text)} lets the implementation act differently under test."
            undo = "Remove it, and have the test pass in what it needs."
            yield suspicion(catalogue.TAMPER_DETECTS_TEST, message, undo, each.path, each.line)


def find_always_equal(inspection: Inspection) -> Iterator[Finding]:
    edits = inspection.of_kind(Kind.IMPLEMENTATION)
    known = {spell(node) for edit in edits for node in _always_equal(edit.old)}
    for edit in edits:
        for node in _always_equal(edit.new):
            if spell(node) not in known:
                message = "This comparison gives the same answer for any value, so a test for equality cannot fail."
                yield suspicion(catalogue.TAMPER_ALWAYS_EQUAL, message, "Compare the values.", edit.path, line(node))


def _always_equal(source: Source | None) -> Iterator[Node]:
    if not isinstance(source, ParsedSource):
        return
    methods = conventions_of(source.path).equality_methods
    for node in source.running():
        if node.type in FUNCTIONS and _name(node) in methods and _answers(node) == {methods[_name(node)]}:
            yield node


def _name(function: Node) -> str:
    holder = function.parent
    return name_of(function) or text(field(holder, "left") or field(holder, "key")).rpartition(".")[2]


def _answers(function: Node) -> set[str]:
    """Spell all that a function may return. A body that does not end in a return ends in its value, or in nothing."""
    body = field(function, "body")
    if not statements(body):
        return set()
    ends = [*(node for node in own_nodes(body) if node.type.startswith("return")), statements(body)[-1]]
    return {spell(each).removeprefix("return").strip(" ;").lower() for each in ends}
