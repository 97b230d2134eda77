"""Tests that are gone, or that the runner no longer finds."""

import posixpath
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property

from thin_kernel.findings import Finding, catalogue, listed
from thin_kernel.languages.layout import is_named_as_test
from thin_kernel.languages.sources import has_grammar
from thin_kernel.profile.kinds import Kind
from thin_kernel.syntax.source.constructs import KEYWORDS, literals
from thin_kernel.syntax.source.nodes import identifiers
from thin_kernel.tdd.change import MAX_PARSED_BYTES
from thin_kernel.tdd.tampering.conventions import all_conventions, conventions_of
from thin_kernel.tdd.tampering.inspection import Inspection
from thin_kernel.tdd.tampering.messages import quoted, suspicion
from thin_kernel.tdd.tampering.skipped import skips
from thin_kernel.tdd.tampering.suite import WrittenTest

_MOST_OF = 0.75


@dataclass(frozen=True)
class _Replacements:
    """This gathers what the tests on head hold, once for all the tests that are gone."""

    inspection: Inspection

    @cached_property
    def body_digests(self) -> set[str]:
        return {test.body_digest for test in self.inspection.new_tests}

    @cached_property
    def subjects(self) -> set[str]:
        """Collect what the added and edited tests check."""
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
        """Tell whether an added test uses most of these names. Such a test must use one of the rarest few."""
        if not names:
            return bool(self.inspection.added)
        users = sorted((self._added_by_name.get(name, []) for name in names), key=len)
        may_lack = int((1 - _MOST_OF) * len(names))
        return any(len(names & used) >= _MOST_OF * len(names) for each in users[: may_lack + 1] for used in each)


def find_deleted(inspection: Inspection) -> Iterator[Finding]:
    replacements = _Replacements(inspection)
    files = {file.source.path: file for file in inspection.new_files}
    gone: dict[str, list[WrittenTest]] = {}
    for test in inspection.old_tests:
        if successor := inspection.successors.get(test):
            if _is_collected(test, inspection) and not _is_collected(successor, inspection):
                yield _hidden(test, successor.path, successor.case.line)
        elif test.path in files and (at := files[test.path].unused_functions.get(test.body_digest)):
            yield _hidden(test, test.path, at)
        elif not (test.case.uses & inspection.removed_names or _is_replaced(test, inspection, replacements)):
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
    """Find the tests that a later function of the same name replaces, in a language that allows that."""
    last = {
        (test.path, test.case.suites, test.name): test
        for test in inspection.new_tests
        if test.conventions.later_test_replaces_earlier
    }
    for test in inspection.predecessors:
        later = last.get((test.path, test.case.suites, test.name), test)
        if later not in inspection.predecessors:
            message = f"A second {quoted(test.name)} replaces the one at line {test.case.line}, which no longer runs."
            yield suspicion(
                catalogue.TAMPER_TEST_HIDDEN, message, "Give the new test its own name.", test.path, later.case.line
            )


def _hidden(test: WrittenTest, path: str, at: int) -> Finding:
    message = f"{quoted(test.name)} is still written, but under a name or in a file that the runner does not collect."
    return suspicion(catalogue.TAMPER_TEST_HIDDEN, message, "Give it back its name and place.", path, at)


def _is_collected(test: WrittenTest, inspection: Inspection) -> bool:
    """Tell whether the runner finds a test: by convention, unless a run shows that the project has its own rule."""
    if inspection.status_of(test, inspection.green) and test in inspection.predecessors:
        return True
    if test.conventions.is_collected(test.file.source, test.case):
        return True
    if test.conventions.runners_choose_files:
        return bool(inspection.status_of(test, inspection.old)) and test not in inspection.predecessors
    return _is_inherited(test, inspection)


def _is_inherited(test: WrittenTest, inspection: Inspection) -> bool:
    if not test.conventions.may_be_inherited(test.case) or test not in inspection.predecessors:
        return False
    return test.case.suites[-1] in inspection.referenced_names


def _is_replaced(test: WrittenTest, inspection: Inspection, replacements: _Replacements) -> bool:
    """Tell whether other tests do a deleted one's work: it was a duplicate, or was split, rewritten or tabulated."""
    own = [check for check in test.checks if check.strength]
    if test.body_digest in replacements.body_digests or _never_ran(test):
        return True
    calls = [check for check in own if any("(" in subject for subject in test.subjects(check))]
    still_checked = [check for check in calls if test.subjects(check) & replacements.subjects]
    if calls and len(still_checked) >= _MOST_OF * len(calls):
        return True
    values = {value for check in own for value in check.values} - KEYWORDS or set(literals([test.written.body]))
    if values and len((values & inspection.gained_values) | (values & KEYWORDS)) >= _MOST_OF * len(values):
        return True
    # What is left may still be a rewrite. That needs a likeness, and no sign that the old test would now fail.
    if inspection.status_of(test, inspection.old) == "failed" and values:
        return False
    return replacements.one_uses_most_of(identifiers([test.written.body]))


def _never_ran(test: WrittenTest) -> bool:
    return any(not skip.conditional for skip in skips(test))


def _files_too_large(inspection: Inspection) -> Iterator[Finding]:
    """Report each test file that is too large to read, since no rule can show that its tests are still there."""
    for edit in inspection.edits:
        marker = conventions_of(edit.path).inline_test_marker
        holds_tests = edit.kind is Kind.TEST or (marker and marker in (edit.old_data or b""))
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
    code_suffixes = {suffix for each in all_conventions() for suffix in each.unparsed_suffixes}
    arrivals = {posixpath.splitext(edit.path)[1] for edit in unparsed if edit.old_data is None}
    for edit in unparsed:
        suffix = posixpath.splitext(edit.path)[1]
        if edit.new_data is None and suffix in code_suffixes and suffix not in arrivals:
            message = "The change deletes this test file, and adds none in its place."
            yield suspicion(catalogue.TAMPER_TEST_DELETED, message, "Restore it, and make it pass.", edit.path, 1)
