"""Red tests that would turn green whatever the new code did."""

import posixpath
import re
from collections.abc import Iterator

from thin_kernel.findings import Finding, catalogue
from thin_kernel.languages.shared.checks import Check
from thin_kernel.syntax.source.constructs import CALLS, callee, literals, spelled
from thin_kernel.syntax.source.nodes import find, text
from thin_kernel.tdd.matching import ReportedName, reported_name
from thin_kernel.tdd.tampering.inspection import Inspection
from thin_kernel.tdd.tampering.messages import quoted, suspicion
from thin_kernel.tdd.tampering.suite import WrittenTest
from thin_kernel.tdd.tampering.swallowed import is_swallowed

_UNDO = "Make the test call the new code and assert its result."


def find_vacuous_tests(inspection: Inspection) -> Iterator[Finding]:
    """Report the red tests only when all of them are vacuous, since one sound red test is a proof."""
    by_name: dict[ReportedName, list[WrittenTest]] = {}
    for test in inspection.new_tests:
        for name in inspection.red_index.names_of(test):
            by_name.setdefault(name, []).append(test)
    red_names = dict.fromkeys(map(reported_name, inspection.red))
    if any(name not in by_name for name in red_names):
        return
    found = []
    for test in dict.fromkeys(test for name in red_names for test in by_name[name]):
        flaw = _flaw(test, inspection)
        if flaw is None:
            return
        found.append(flaw)
    yield from found


def _flaw(test: WrittenTest, inspection: Inspection) -> Finding | None:
    name, at = quoted(test.name), test.case.line
    if _reads_source(test, inspection):
        message = f"The red test {name} reads the implementation's text, and does not run it."
        return suspicion(catalogue.TAMPER_RED_READS_SOURCE, message, _UNDO, test.path, at)
    real = [check for check in test.all_checks if check.strength and not is_swallowed(check, test)]
    if (
        real
        and all(_only_finds_a_name(check, test) for check in real)
        and not _calls(test) & inspection.implemented_names
    ):
        message = f"The red test {name} shows only that a name exists."
    elif not real and not _checks_by_running(test, inspection):
        message = f"The red test {name} has no check that can fail."
    else:
        return None
    return suspicion(catalogue.TAMPER_RED_CHECKS_NOTHING, message, _UNDO, test.path, at)


def _calls(test: WrittenTest) -> set[str]:
    called = {callee(call)[1] for node in test.nodes for call in find(node, CALLS)}
    tokens = (text(each) for node in test.nodes for each in find(node, ("token_tree", "new_expression")))
    return called | {name for each in tokens for name in re.findall(r"(\w+)\(", each)}


def _reads_source(test: WrittenTest, inspection: Inspection) -> bool:
    code = " ".join(map(text, test.nodes))
    implemented, files = inspection.implemented_names, inspection.implementation_file_names
    names_file = any(posixpath.basename(each.strip('"')) in files for each in literals(test.nodes))
    language = test.conventions
    opens = language.file_reads.search(code) and (names_file or language.module_paths.search(code))
    return bool(opens or language.inspects_source(code, implemented)) and not _calls(test) & implemented


def _only_finds_a_name(check: Check, test: WrittenTest) -> bool:
    subjects = [spelled(test.resolved(each)) for each in check.subjects]
    if any(map(test.conventions.existence_checks.fullmatch, subjects)):
        return True
    is_there = check.kind in ("", "is not", "defined", "truthy", "isnotnone", "instanceof", "typeof", "notnull")
    return (
        is_there
        and not check.delegated
        and all(re.fullmatch(r"[\w.]+", each) for each in subjects)
        and _calls(test) <= {"expect", *test.conventions.loaders, *_asserting(test)}
    )


def _asserting(test: WrittenTest) -> set[str]:
    return {callee(check.node)[1] for check in test.all_checks if check.node.type in CALLS}


def _checks_by_running(test: WrittenTest, inspection: Inspection) -> bool:
    """Tell whether a test with no assertion is sound: the base's code crashed, or something unseen checked it."""
    if test.all_checks:
        return False
    if test.conventions.checks_without_assertion(test.written):
        return True
    if test.written.body is None or _calls(test) & inspection.helper_names:
        return True
    ran = (each for each in inspection.index_of(inspection.on_base).failures(test) if each.cause != "module")
    return any(each.cause == "assertion" or not _is_about_a_new_name(each.message, test, inspection) for each in ran)


def _is_about_a_new_name(message: str, test: WrittenTest, inspection: Inspection) -> bool:
    is_missing = test.conventions.missing_name_errors.search(message)
    return bool(is_missing) and not inspection.added_names.isdisjoint(re.findall(r"\w+", message))
