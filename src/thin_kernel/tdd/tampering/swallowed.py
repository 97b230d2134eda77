"""Checks that are still written, but whose failure no longer reaches the runner."""

import re
from collections.abc import Iterator

from tree_sitter import Node

from thin_kernel.findings import Finding, catalogue
from thin_kernel.syntax.source.nodes import ancestors, field, first, holds, items, line, spell, text, walk
from thin_kernel.tdd.tampering.checks import Check, find_checks
from thin_kernel.tdd.tampering.code import CALLS, callee, quoted, unwrapped
from thin_kernel.tdd.tampering.inspection import Inspection, suspicion
from thin_kernel.tdd.tampering.suite import Test

_CATCHES_FAILURE = {
    "python": re.compile(r"except\s*:|except[^:]*\b(AssertionError|(Base)?Exception)\b"),
    "java": re.compile(r"catch\s*\([^)]*\b(Assertion\w*Error|Throwable|Error)\b"),
    "javascript": re.compile(r"catch"),
}
_SUPPRESSES = re.compile(r"suppress\(.*\b(AssertionError|(Base)?Exception)\b|[rR]aises\(AssertionError")
_NEVER = re.compile(r"(?i)(false|0|none|null)((&&| and\b).*)?")


def find_swallowed(inspection: Inspection) -> Iterator[Finding]:
    for old, new in inspection.edited:
        heard = {check.key for check in old.all_checks if not is_swallowed(check, old)}
        heard -= {check.key for check in new.all_checks if not is_swallowed(check, new)}
        for check in [each for each in new.all_checks if each.key in heard][:1]:
            message = (
                f"{quoted(text(check.node))} can no longer fail {quoted(new.name)}: it is caught, or never reached."
            )
            undo = "Let the failure through, and make the check pass."
            yield suspicion(catalogue.TAMPER_ASSERTION_SWALLOWED, message, undo, new.path, line(check.node))


def is_swallowed(check: Check, test: Test) -> bool:
    return any(_silences(around, check.node, test.language) for around in ancestors(check.node))


def _silences(around: Node, check: Node, language: str) -> bool:
    guarded = field(around, "consequence") or field(around, "body")
    if around.type in CALLS:
        return _catches(around, check)
    if guarded is None or not holds(guarded, check):
        return False
    if around.type.startswith("try_") and language in _CATCHES_FAILURE:
        handlers = (each for each in items(around) if each.type in ("except_clause", "catch_clause"))
        return any(_CATCHES_FAILURE[language].match(text(each)) and not _passes_on(each) for each in handlers)
    if around.type == "with_statement":
        return bool(_SUPPRESSES.search(spell(first(around, "with_clause"))))
    return bool(_NEVER.fullmatch(spell(unwrapped(field(around, "condition")))))


def _catches(call: Node, check: Node) -> bool:
    receiver, name = callee(call)
    if name == "catch" and receiver and holds(receiver, check):
        handler = first(field(call, "arguments"))
        return field(handler, "body") is not None and handler is not None and not _passes_on(handler)
    return name == "catch_unwind" and call != check


def _passes_on(handler: Node) -> bool:
    """It throws again, fails the test, or hands the error to a callback."""
    throws = any(node.type in ("raise_statement", "throw_statement") for node in walk(handler))
    return (
        throws
        or bool(find_checks(handler))
        or bool(re.search(r"\b(done|reject|end|append|push|add)\(\w", text(handler)))
    )
