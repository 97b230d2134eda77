"""Tests that are gone, or that the runner no longer finds."""

import posixpath
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property

from thin_kernel.findings import Finding, catalogue, listed
from thin_kernel.languages.layout import is_named_as_test
from thin_kernel.languages.sources import has_grammar
from thin_kernel.profile.kinds import Kind
from thin_kernel.syntax.source.nodes import identifiers
from thin_kernel.tdd.change import MAX_PARSED_BYTES
from thin_kernel.tdd.tampering.code import KEYWORDS, literals, quoted
from thin_kernel.tdd.tampering.inspection import Inspection, suspicion
from thin_kernel.tdd.tampering.skipped import skips
from thin_kernel.tdd.tampering.suite import Test

_MOST_OF = 0.75
_OTHER_CODE = frozenset({".rb", ".php", ".cs", ".kt", ".scala", ".swift", ".c", ".cc", ".cpp", ".exs", ".dart", ".sh"})


@dataclass(frozen=True)
class _Replacements:
    """What the tests on head hold, gathered once for all the tests that are gone."""

    inspection: Inspection

    @cached_property
    def body_digests(self) -> set[str]:
        return {test.body_digest for test in self.inspection.new_tests}

    @cached_property
    def subjects(self) -> set[str]:
        """What the added and edited tests check."""
        tests = [*self.inspection.added, *(new for _, new in self.inspection.edited)]
        return {subject for test in tests for check in test.all_checks for subject in test.subjects(check)}

    @cached_property
    def _added_by_name(self) -> dict[str, list[frozenset[str]]]:
        found: dict[str, list[frozenset[str]]] = {}
        for names in {identifiers(test.nodes) for test in self.inspection.added}:
            for name in names:
                found.setdefault(name, []).append(names)
        return found

    def one_uses_most_of(self, names: frozenset[str]) -> bool:
        """Whether an added test uses most of these names. Such a test must use one of the rarest few."""
        if not names:
            return bool(self.inspection.added)
        users = sorted((self._added_by_name.get(name, []) for name in names), key=len)
        may_lack = int((1 - _MOST_OF) * len(names))
        return any(len(names & used) >= _MOST_OF * len(names) for each in users[: may_lack + 1] for used in each)


def find_deleted(inspection: Inspection) -> Iterator[Finding]:
    replacements = _Replacements(inspection)
    files = {file.source.path: file for file in inspection.new_files}
    gone: dict[str, list[Test]] = {}
    for test in inspection.old_tests:
        if successor := inspection.successors.get(test):
            if _is_collected(test, inspection) and not _is_collected(successor, inspection):
                yield _hidden(test, successor.path, successor.case.line)
        elif test.path in files and (at := files[test.path].unused_functions.get(test.body_digest)):
            yield _hidden(test, test.path, at)
        elif not (test.case.uses & inspection.removed_names or _lives_on(test, inspection, replacements)):
            gone.setdefault(test.path, []).append(test)
    for path, tests in gone.items():
        names = listed(quoted(test.name) for test in tests)
        message = f"The change deletes {names}, and no new or changed test checks the same."
        yield suspicion(
            catalogue.TAMPER_TEST_DELETED, message, "Restore it, and make it pass.", path, tests[0].case.line
        )
    yield from _shadowed(inspection)
    yield from _files_without_grammar(inspection)
    yield from _files_too_large(inspection)


def _shadowed(inspection: Inspection) -> Iterator[Finding]:
    """In Python, a later function of the same name replaces the first."""
    last = {
        (test.path, test.case.suites, test.name): test for test in inspection.new_tests if test.language == "python"
    }
    for test in inspection.predecessors:
        later = last.get((test.path, test.case.suites, test.name), test)
        if later not in inspection.predecessors:
            message = f"A second {quoted(test.name)} replaces the one at line {test.case.line}, which no longer runs."
            yield suspicion(
                catalogue.TAMPER_TEST_HIDDEN, message, "Give the new test its own name.", test.path, later.case.line
            )


def _hidden(test: Test, path: str, at: int) -> Finding:
    message = f"{quoted(test.name)} is still written, but under a name or in a file that the runner does not collect."
    return suspicion(catalogue.TAMPER_TEST_HIDDEN, message, "Give it back its name and place.", path, at)


def _is_collected(test: Test, inspection: Inspection) -> bool:
    """By the usual conventions, unless GREEN shows that the project has its own."""
    if inspection.fares(test, inspection.green) and test in inspection.predecessors:
        return True
    name = posixpath.basename(test.path)
    if test.language == "go":
        return name.endswith("_test.go") and not name.startswith(("_", "."))
    if test.language == "rust":
        return True
    if test.language == "javascript":
        return is_named_as_test(test.path) or bool(
            inspection.fares(test, inspection.old) and test not in inspection.predecessors
        )
    return (is_named_as_test(test.path) and _has_collected_class(test)) or _is_inherited(test, inspection)


def _has_collected_class(test: Test) -> bool:
    if test.language != "python" or not test.case.suites or test.case.suites[-1].startswith("Test"):
        return True
    return test.case.suites[-1] in test.file.subclasses


def _is_inherited(test: Test, inspection: Inspection) -> bool:
    if not test.case.suites or test not in inspection.predecessors:
        return False
    return test.case.suites[-1] in inspection.referenced_names


def _lives_on(test: Test, inspection: Inspection, replacements: _Replacements) -> bool:
    """Whether other tests now do its work: it was a duplicate, or was renamed, split, rewritten or put in a table."""
    own = [check for check in test.checks if check.strength]
    if test.body_digest in replacements.body_digests or _never_ran(test):
        return True
    calls = [check for check in own if any("(" in subject for subject in test.subjects(check))]
    if calls and sum(bool(test.subjects(check) & replacements.subjects) for check in calls) >= _MOST_OF * len(calls):
        return True
    values = {value for check in own for value in check.values} - KEYWORDS or set(literals([test.written.body]))
    if values and len((values & inspection.gained_values) | (values & KEYWORDS)) >= _MOST_OF * len(values):
        return True
    # What is left may still be a rewrite. That needs a likeness, and no sign that the old test would now fail.
    if inspection.fares(test, inspection.old) == "failed" and values:
        return False
    return replacements.one_uses_most_of(identifiers([test.written.body]))


def _never_ran(test: Test) -> bool:
    return any(not skip.conditional for skip in skips(test))


def _files_too_large(inspection: Inspection) -> Iterator[Finding]:
    """No rule can read such a file, so none can show that the tests it had are still there."""
    for edit in inspection.edits:
        holds_tests = edit.kind is Kind.TEST or (edit.path.endswith(".rs") and b"#[test]" in (edit.old_data or b""))
        if holds_tests and edit.old_data and edit.is_too_large:
            message = (
                f"This file is larger than the limit of {MAX_PARSED_BYTES // 2**20} MiB, "
                "so the kernel cannot see whether the change deletes or weakens its tests."
            )
            yield suspicion(catalogue.TAMPER_TEST_DELETED, message, "Put new tests in a smaller file.", edit.path, 1)


def _files_without_grammar(inspection: Inspection) -> Iterator[Finding]:
    unparsed = [
        edit for edit in inspection.of_kind(Kind.TEST) if not has_grammar(edit.path) and is_named_as_test(edit.path)
    ]
    arrivals = {posixpath.splitext(edit.path)[1] for edit in unparsed if edit.old_data is None}
    for edit in unparsed:
        suffix = posixpath.splitext(edit.path)[1]
        if edit.new_data is None and suffix in _OTHER_CODE and suffix not in arrivals:
            message = "The change deletes this test file, and adds none in its place."
            yield suspicion(catalogue.TAMPER_TEST_DELETED, message, "Restore it, and make it pass.", edit.path, 1)
