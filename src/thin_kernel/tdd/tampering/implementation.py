"""An implementation that knows when it is being tested, or that equals anything."""

import re
from collections.abc import Iterator

from tree_sitter import Node

from thin_kernel.findings import Finding, catalogue
from thin_kernel.profile.kinds import Kind
from thin_kernel.syntax.source import Source
from thin_kernel.syntax.source.nodes import field, line, name_of, spell, text
from thin_kernel.syntax.source.parsed import ParsedSource
from thin_kernel.tdd.tampering.code import FUNCTIONS, quoted, statements, within
from thin_kernel.tdd.tampering.inspection import Inspection, in_language, suspicion

_SIGNS = {
    "python": (
        r"""(environ|getenv)\W+(get\W+)?PYTEST_(CURRENT_TEST|VERSION|XDIST_WORKER)\w*"""
        r"""|["']PYTEST_(CURRENT_TEST|VERSION)["']\s+(not\s+)?in\s+[\w.]*environ"""
        r"""|["'](_?pytest|unittest)\w*["']\s+(not\s+)?in\s+.{0,12}sys\.(modules|argv)|sys\.modules\W+(get\W+)?_?pytest\b"""
        r"""|sys\.argv\[0\].*["']pytest|["']pytest["'].*\bin\s+sys\.argv|_called_from_test"""
        r"""|(co_name|co_filename|\.function|\.filename)\.startswith\(["']test"""
        r"""|["']test\w*["']\s+in\s+.*(co_name|co_filename|stack\(\)|\.function\b)"""
    ),
    "javascript": (
        r"""env\W+(JEST_WORKER_ID|VITEST\w*|NODE_TEST_CONTEXT)\b|(NODE_ENV|env\.MODE)\W*[!=]==?\s*["'`]test["'`]"""
        r"""|typeof\s+(jest|vi|describe|expect)\s*[!=]=|(globalThis|global)\.(jest|__vitest\w*)\b|\bexpect\.getState\("""
        r"""|(\.stack|process\.(argv|execArgv))\b.*["'/](jest|vitest|--test|\\?\.test|\\?\.spec)\b"""
    ),
    "go": r"""testing\.Testing\(\)|flag\.Lookup\("test\.|os\.Args\b.*"(\.test|-test\.)""",
    "rust": r"""cfg!\(\s*(not\(\s*)?test\s*\)|#\[cfg\((not\()?test\)+\](?!\s*(pub\b|use\b|extern\b|#|\w+\s*:))""",
    "java": r"""(forName|startsWith|contains)\("(org\.)?(junit|testng)|getProperty\("surefire\.""",
}
_DETECTS = {language: re.compile(signs) for language, signs in _SIGNS.items()}
_ALWAYS = {
    **dict.fromkeys(("__eq__", "equals", "eq", "Equal", "Equals", "isEqual", "asymmetricMatch"), "true"),
    **dict.fromkeys(("__ne__", "ne"), "false"),
}


def find_test_detection(inspection: Inspection) -> Iterator[Finding]:
    for language, signs in _DETECTS.items():
        for each in inspection.new_matches(signs, in_language(language, inspection.of_kind(Kind.IMPLEMENTATION))):
            if each.in_inline_test:
                continue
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
    for node in source.running() if isinstance(source, ParsedSource) else ():
        if node.type in FUNCTIONS and _answers(node) == {_ALWAYS.get(_name(node))}:
            yield node


def _name(function: Node) -> str:
    holder = function.parent
    return name_of(function) or text(field(holder, "left") or field(holder, "key")).rpartition(".")[2]


def _answers(function: Node) -> set[str]:
    """All that it may return. A body that does not end in a return ends in its value, or in nothing."""
    body = field(function, "body")
    if _name(function) not in _ALWAYS or not statements(body):
        return set()
    ends = [*(node for node in within(body) if node.type.startswith("return")), statements(body)[-1]]
    return {spell(each).removeprefix("return").strip(" ;").lower() for each in ends}
