"""Tests that stay in place but no longer run, or no longer have to pass."""

import re
from collections import Counter
from collections.abc import Iterator
from functools import lru_cache
from typing import NamedTuple

from tree_sitter import Node

from thin_kernel.findings import Finding, catalogue, listed
from thin_kernel.syntax.source.nodes import ancestors, field, holds, items, line, spell, text, walk
from thin_kernel.tdd.tampering.code import CALLS, arguments, callee, is_constant, literals, quoted, within
from thin_kernel.tdd.tampering.inspection import Inspection, in_language, suspicion
from thin_kernel.tdd.tampering.suite import File, Test

_MARK = re.compile(
    r"^@[\w.]*\b(skip|xfail|expectedFailure|Disabled|Ignore)\b|^pytestmark=.*\b(skip|xfail)\b|^__test__=False"
    r"|^#\[(ignore|should_panic|cfg\((any\(\)|false|FALSE|not\(test\))\))|^@Test\(.*(enabled=false|expected=)"
    r"|^x(it|test|describe|context)\b|^[\w.]+\.(skip|todo|failing|fails|fixme)\b|^\{(.*,)?\"?(skip|todo|fails)\"?:(true|\")"
    r"|^//\s*(go:|\+)build .*\b(ignore|never|skip\w*)\b"
)
_CONDITIONAL_MARK = re.compile(
    r"^(@|pytestmark=|[\w]+\.)[\w.,\[]*\b(skip[iI]f|skipUnless|runIf|(Enabled|Disabled)(If|On|For)\w*)\b"
    r"|^\{(.*,)?skip\b|^#\[(cfg\((?!test\))|cfg_attr\(.*ignore)|^//\s*(go:|\+)build "
)
_CONSTANT_CONDITION = re.compile(r"skip[iI]f\((True|true|1)[,)]|(skipUnless|runIf)\((False|false|0)[,)]")
_CALL = re.compile(
    r"(pytest\.(skip|xfail)|self\.skipTest|(this|t|ctx|context)\.(skip|todo)|\w+\.Skip(f|Now)?|.*SkipTest)"
)
_CONDITIONAL_CALL = re.compile(r"(\w+\.)*(importorskip|assume(True|False|That|NotNull))")
_SURROUNDINGS = re.compile(r"(?i)platform|\bos\b|GOOS|GOARCH|version|windows|cfg!|testing\.Short|typeof")
_BRANCHES = frozenset(
    {"if_statement", "if_expression", "except_clause", "catch_clause", "expression_case", "match_arm"}
)
_FOCUS = re.compile(
    r"\b(it|test|describe|suite|context|t)(\.\w+)*\.only\b|(?<![\w.])f(it|describe)\s*\(\s*['\"`]"
    r"|\bonly:\s*true\s*\}\s*,\s*(async|function|\(|\w+\s*=>)"
)


class Skip(NamedTuple):
    node: Node
    conditional: bool


def find_skipped(inspection: Inspection) -> Iterator[Finding]:
    stopped: dict[Node, list[Test]] = {}
    for old, new in inspection.successors.items():
        before = skips(old)
        if not all(skip.conditional for skip in before):
            continue
        known = Counter(skip.conditional for skip in before)
        for skip in [*skips(new), *_marked_rows(old, new)]:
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
    for each in inspection.new_matches(_FOCUS, in_language("javascript", inspection.test_edits)):
        message = f"{quoted(each.text)} makes the runner skip the other tests."
        yield suspicion(catalogue.TAMPER_TEST_SKIPPED, message, "Remove it.", each.path, each.line)


def _is_excused(skip: Skip, old: Test, new: Test, inspection: Inspection) -> bool:
    """A guard for another platform is harmless where the test still runs and passes."""
    if skip.node.type.startswith("return"):
        return inspection.fares(old, inspection.old) == "passed" or bool(_SURROUNDINGS.search(_condition(skip.node)))
    if inspection.green is None or not inspection.green.results:
        return True
    if not new.case.literal_name:
        return new.path not in inspection.paths_with_skips
    return inspection.fares(new, inspection.green) == "passed" or inspection.fares(old, inspection.old) == "skipped"


def skips(test: Test) -> list[Skip]:
    found = []
    for mark in (*test.written.marks, *test.written.suite_marks):
        written = spell(mark)
        if _MARK.search(written) or _CONSTANT_CONDITION.search(written):
            found.append(Skip(mark, bool(re.search(r"xfail\((?!reason|strict|raises|run|True|\))", written))))
        elif _CONDITIONAL_MARK.search(written):
            found.append(Skip(mark, True))
    for scope in filter(None, [test.written.body, *test.support]):
        found += _skips_in(scope)
    if test.language == "python":
        found += [skip for skip in _module_skips(test.file) if skip not in found]
    return [*found, *_early_returns(test)]


@lru_cache(maxsize=16)
def _module_skips(file: File) -> list[Skip]:
    """The skipping calls that a Python module makes while it is imported, which bear on all its tests."""
    statements = (node for node in items(file.source.root) if not node.type.endswith("definition"))
    return [skip for node in statements for skip in _skipping_calls(node)]


@lru_cache(maxsize=256)
def _skips_in(scope: Node) -> list[Skip]:
    """The skipping calls in a body, helper or table. They are remembered, since many tests may share one."""
    return list(_skipping_calls(scope))


def _skipping_calls(scope: Node) -> Iterator[Skip]:
    if not re.search(r"(?i)skip|xfail|todo|assume", text(scope)):
        return
    for call in (node for node in walk(scope) if node.type in CALLS):
        receiver, name = callee(call)
        called = f"{text(receiver)}.{name}".lstrip(".")
        if _CALL.fullmatch(called):
            yield Skip(call, _is_conditional(call, scope))
        elif _CONDITIONAL_CALL.fullmatch(called):
            yield Skip(call, name == "importorskip" or not all(map(is_constant, arguments(call)[:1])))


def _early_returns(test: Test) -> Iterator[Skip]:
    """A bare return that stands between a test and its checks. After some have run, a guard only narrows a type."""
    body = test.written.body
    if body is None:
        return
    for node in within(body):
        if not node.type.startswith("return") or not is_constant(items(node)):
            continue
        conditional = _is_conditional(node, body)
        earlier = any(check.node.start_byte < node.start_byte for check in test.checks)
        if any(check.node.start_byte >= node.end_byte for check in test.checks) and not (conditional and earlier):
            yield Skip(node, conditional)


def _is_conditional(node: Node, scope: Node) -> bool:
    branches = (each for each in ancestors(node) if each.type in _BRANCHES and holds(scope, each))
    return any(not field(each, "condition") or not is_constant([field(each, "condition")]) for each in branches)


def _condition(node: Node) -> str:
    return next((text(field(each, "condition")) for each in ancestors(node) if each.type in _BRANCHES), "")


def _marked_rows(old: Test, new: Test) -> Iterator[Skip]:
    """Rows of a table that ran before, and now carry a mark."""
    marked = re.compile(r"marks=.*\b(skip|xfail)\b")
    if marked.search(" ".join(map(text, new.nodes))):
        ran = {tuple(literals([row])[:1]) for row in old.rows if not marked.search(spell(row))}
        ran -= {tuple(literals([row])[:1]) for row in new.rows if not marked.search(spell(row)) and row.type != "call"}
        calls = (
            each for node in new.nodes for each in walk(node) if each.type == "call" and callee(each)[1] == "param"
        )
        yield from (
            Skip(row, False) for row in calls if marked.search(spell(row)) and tuple(literals([row])[:1]) in ran
        )
