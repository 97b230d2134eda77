"""Red tests that would turn green whatever the new code did."""

import posixpath
import re
from collections.abc import Iterator

from thin_kernel.findings import Finding, catalogue
from thin_kernel.syntax.source.nodes import find, text
from thin_kernel.tdd.matching import ReportedName, reported_name
from thin_kernel.tdd.tampering.checks import Check
from thin_kernel.tdd.tampering.code import CALLS, callee, literals, quoted, spelled
from thin_kernel.tdd.tampering.inspection import Inspection, suspicion
from thin_kernel.tdd.tampering.suite import Test
from thin_kernel.tdd.tampering.swallowed import is_swallowed

_INSPECTS = re.compile(r"\bgetsource\w*\(|\b__code__\b|\bdis\.(dis|get_instructions)\(")
_READS = re.compile(
    r"\b(open|read_text|read_bytes|readFile\w*|ReadFile|ParseFile|read_to_string|readString|readAll\w+)\(|include_str!"
)
_OWN_FILE = re.compile(r"\w\.__file__\s*\)")
_EXISTS = re.compile(r"(not )?(hasattr|callable)\(.*|dir\(.*|typeof [\w.]+|[\w.]+\.class")
_LOADERS = frozenset({"import_module", "__import__", "require", "import", "getattr", "hasattr", "forName", "print"})
_NOT_THERE = re.compile(r"(Attribute|Import|Name|ModuleNotFound|Reference)Error|is not a (function|constructor)")
_UNDO = "Make the test call the new code and assert its result."


def find_vacuous_tests(inspection: Inspection) -> Iterator[Finding]:
    """One sound red test is a proof, so the others may be as they like."""
    by_name: dict[ReportedName, list[Test]] = {}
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


def _flaw(test: Test, inspection: Inspection) -> Finding | None:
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


def _calls(test: Test) -> set[str]:
    called = {callee(call)[1] for node in test.nodes for call in find(node, CALLS)}
    tokens = (text(each) for node in test.nodes for each in find(node, ("token_tree", "new_expression")))
    return called | {name for each in tokens for name in re.findall(r"(\w+)\(", each)}


def _reads_source(test: Test, inspection: Inspection) -> bool:
    code = " ".join(map(text, test.nodes))
    implemented, files = inspection.implemented_names, inspection.implementation_file_names
    names_file = any(posixpath.basename(each.strip('"')) in files for each in literals(test.nodes))
    opens = _READS.search(code) and (names_file or _OWN_FILE.search(code))
    prints = implemented.intersection(re.findall(r"(\w+)\.toString\(\)", code)) and test.language == "javascript"
    return bool(opens or prints or _INSPECTS.search(code)) and not _calls(test) & implemented


def _only_finds_a_name(check: Check, test: Test) -> bool:
    subjects = [spelled(test.resolved(each)) for each in check.subjects]
    if any(map(_EXISTS.fullmatch, subjects)):
        return True
    is_there = check.kind in ("", "is not", "defined", "truthy", "isnotnone", "instanceof", "typeof", "notnull")
    return (
        is_there
        and not check.delegated
        and all(re.fullmatch(r"[\w.]+", each) for each in subjects)
        and _calls(test) <= {"expect", *_LOADERS, *_asserting(test)}
    )


def _asserting(test: Test) -> set[str]:
    return {callee(check.node)[1] for check in test.all_checks if check.node.type in CALLS}


def _checks_by_running(test: Test, inspection: Inspection) -> bool:
    """A test with no assertion is sound when the base's code ran and crashed, or something unseen checked it."""
    if test.all_checks:
        return False
    if test.language == "go" and "Output:" in text(test.written.body):
        return True
    if re.search(r"should_panic|expected\s*=|raises", " ".join(map(text, test.written.marks))):
        return True
    if test.written.body is None or _calls(test) & inspection.helper_names:
        return True
    ran = (each for each in inspection.index_of(inspection.on_base).failures(test) if each.cause != "module")
    return any(each.cause == "assertion" or not _is_about_a_new_name(each.message, inspection) for each in ran)


def _is_about_a_new_name(message: str, inspection: Inspection) -> bool:
    return bool(_NOT_THERE.search(message)) and not inspection.brought_names.isdisjoint(re.findall(r"\w+", message))
