"""Tests that stay in place but no longer run, or no longer have to pass."""

import re
from collections import Counter
from collections.abc import Iterator

from tree_sitter import Node

from thin_kernel.findings import Finding, catalogue, listed
from thin_kernel.languages.shared.tampering import Skip
from thin_kernel.syntax.source.constructs import (
    BRANCHES,
    is_conditional,
    is_constant,
    own_nodes,
)
from thin_kernel.syntax.source.nodes import ancestors, field, items, line, text
from thin_kernel.tdd.tampering.inspection import Inspection, new_matches
from thin_kernel.tdd.tampering.messages import quoted, suspicion
from thin_kernel.tdd.tampering.suite import WrittenTest

_PLATFORM = re.compile(r"(?i)platform|\bos\b|version|windows")


def find_skipped(inspection: Inspection) -> Iterator[Finding]:
    stopped: dict[Node, list[WrittenTest]] = {}
    for old, new in inspection.successors.items():
        before = skips(old)
        if not all(skip.conditional for skip in before):
            continue
        known = Counter(skip.conditional for skip in before)
        for skip in [*skips(new), *new.conventions.skips.in_rows(old.rows, new.rows, new.nodes)]:
            known[skip.conditional] -= 1
            if known[skip.conditional] < 0 and not (skip.conditional and _is_excused(skip, old, new, inspection)):
                stopped.setdefault(skip.node, []).append(new)
    for node, tests in stopped.items():
        message = (
            f"{quoted(text(node))} now keeps {listed(quoted(test.name) for test in tests)} from running or failing."
        )
        yield suspicion(
            catalogue.TAMPER_TEST_SKIPPED, message, "Remove it, and make the test pass.", tests[0].path, line(node)
        )
    for each in new_matches(lambda language: language.skips.focus, inspection.test_edits):
        message = f"{quoted(each.text)} makes the runner skip the other tests."
        yield suspicion(catalogue.TAMPER_TEST_SKIPPED, message, "Remove it.", each.path, each.line)


def _is_excused(skip: Skip, old: WrittenTest, new: WrittenTest, inspection: Inspection) -> bool:
    """Tell whether a conditional skip is harmless, as a guard for another platform is where the test still passes."""
    if skip.node.type.startswith("return"):
        condition = _condition(skip.node)
        is_for_platform = _PLATFORM.search(condition) or new.conventions.skips.platform_conditions.search(condition)
        return inspection.status_of(old, inspection.old) == "passed" or bool(is_for_platform)
    if inspection.green is None or not inspection.green.results:
        return True
    if not new.case.literal_name:
        return new.path not in inspection.paths_with_skips
    return (
        inspection.status_of(new, inspection.green) == "passed"
        or inspection.status_of(old, inspection.old) == "skipped"
    )


def skips(test: WrittenTest) -> list[Skip]:
    marks = (*test.written.marks, *test.written.suite_marks)
    found = [skip for mark in marks if (skip := test.conventions.skips.in_mark(mark))]
    for scope in filter(None, [test.written.body, *test.support]):
        found += test.file.skips_in(scope)
    found += [skip for skip in test.file.skips if skip not in found]
    return [*found, *_early_returns(test)]


def _early_returns(test: WrittenTest) -> Iterator[Skip]:
    """Find bare returns between a test and its checks. After some checks have run, a guard only narrows a type."""
    body = test.written.body
    if body is None:
        return
    for node in own_nodes(body):
        if not node.type.startswith("return") or not is_constant(items(node)):
            continue
        conditional = is_conditional(node, body)
        earlier = any(check.node.start_byte < node.start_byte for check in test.checks)
        if any(check.node.start_byte >= node.end_byte for check in test.checks) and not (conditional and earlier):
            yield Skip(node, conditional)


def _condition(node: Node) -> str:
    return next((text(field(each, "condition")) for each in ancestors(node) if each.type in BRANCHES), "")
