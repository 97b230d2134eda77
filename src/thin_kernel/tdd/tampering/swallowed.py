"""Checks that are still written, but whose failure no longer reaches the runner."""

import re
from collections.abc import Iterator

from tree_sitter import Node

from thin_kernel.findings import Finding, catalogue
from thin_kernel.languages.shared.checks import Check
from thin_kernel.languages.shared.tampering import TamperingConventions
from thin_kernel.syntax.source.constructs import unwrapped
from thin_kernel.syntax.source.nodes import ancestors, field, holds, items, line, spell, text
from thin_kernel.tdd.tampering.inspection import Inspection
from thin_kernel.tdd.tampering.messages import quoted, suspicion
from thin_kernel.tdd.tampering.suite import WrittenTest

_NEVER = re.compile(r"(?i)(false|0|none|null)((&&| and\b).*)?")


def find_swallowed(inspection: Inspection) -> Iterator[Finding]:
    for old, new in inspection.edited:
        effective = {check.key for check in old.all_checks if not is_swallowed(check, old)}
        effective -= {check.key for check in new.all_checks if not is_swallowed(check, new)}
        for check in [each for each in new.all_checks if each.key in effective][:1]:
            message = (
                f"{quoted(text(check.node))} can no longer fail {quoted(new.name)}: it is caught, or never reached."
            )
            undo = "Let the failure through, and make the check pass."
            yield suspicion(catalogue.TAMPER_ASSERTION_SWALLOWED, message, undo, new.path, line(check.node))


def is_swallowed(check: Check, test: WrittenTest) -> bool:
    return any(_silences(around, check.node, test.conventions) for around in ancestors(check.node))


def _silences(around: Node, check: Node, language: TamperingConventions) -> bool:
    if language.suppresses(around, check):
        return True
    guarded = field(around, "consequence") or field(around, "body")
    if guarded is None or not holds(guarded, check):
        return False
    if around.type.startswith("try_"):
        handlers = (each for each in items(around) if each.type in ("except_clause", "catch_clause"))
        return any(
            language.failure_handlers.match(text(each)) and not language.passes_failure_on(each) for each in handlers
        )
    return bool(_NEVER.fullmatch(spell(unwrapped(field(around, "condition")))))
