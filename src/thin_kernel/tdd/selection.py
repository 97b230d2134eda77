"""Which tests a change can affect, and which files make up the trees that mix its two sides."""

import posixpath
from collections import Counter
from collections.abc import Iterable, Sequence

from thin_kernel.git.fresh import Edits
from thin_kernel.git.trees import Entry, Tree
from thin_kernel.languages import layout
from thin_kernel.languages.shared.results import Result
from thin_kernel.languages.shared.runner import Selection
from thin_kernel.profile.kinds import Kind
from thin_kernel.syntax.source import Case, Source
from thin_kernel.tdd.analysis import Analysis, has_inline_tests
from thin_kernel.tdd.change import Edit
from thin_kernel.tdd.evidence import Run
from thin_kernel.tdd.matching import scopes

# Runners compare each test with each selected name, and take the names as one argument, whose size is limited.
MOST_SELECTED_NAMES = 500


def affected_tests(analysis: Analysis) -> Selection | None:
    """Select the new and edited tests, or a whole file when its helpers or tables changed.

    None means that only the whole suite will do.
    """
    selection: dict[str, frozenset[str] | None] = {}
    by_path: dict[str, list[Case]] = {}
    for new in analysis.new_cases:
        by_path.setdefault(new.path, []).append(new.case)
    for edit in analysis.test_edits:
        cases = by_path.get(edit.path)
        if not edit.file.new or not (edit.new.cases if edit.new else layout.is_named_as_test(edit.path)):
            continue
        if not (edit.old and edit.new) or set(edit.old.support_digests) - set(edit.new.support_digests):
            selection[edit.path] = None
        elif cases:
            selection[edit.path] = _names_of(cases)
    return _within_limit(selection) or None


def changed_test_files(analysis: Analysis) -> Selection:
    """Select each changed test file. Where a runner would take its whole folder for it, its tests are named."""
    selection: dict[str, frozenset[str] | None] = {}
    for edit in analysis.test_edits:
        if edit.new and (edit.new.cases or layout.is_named_as_test(edit.path)):
            is_by_folder = layout.conventions_of(edit.path).is_imported_by_folder(edit.path)
            selection[edit.path] = _names_of(edit.new.cases) if is_by_folder else None
    return _within_limit(selection)


def selection_of(tests: Iterable[Result], head: Tree) -> Selection | None:
    """Select these tests. The result is None when the runner does not say where one of them lies."""
    names: dict[str, set[str]] = {}
    for test in tests:
        names.setdefault(test.path, set()).add(test.name)
    files = {path: _test_file(path, head) for path in names}
    by_name = sum(map(len, names.values())) <= MOST_SELECTED_NAMES
    # A doctest has no name that a runner can select.
    by_name &= not any(not name or name.endswith("(doctest)") for each in names.values() for name in each)
    selection = {file: frozenset(names[path]) if by_name else None for path, file in files.items() if file}
    return selection if len(selection) == len(names) else None


def _test_file(reported: str, head: Tree) -> str | None:
    """Give a file for the path of a result, which is a folder where the runner knows no more."""
    if head.file(reported):
        return reported
    tests = (path for path in head.entries if posixpath.dirname(path) == reported and layout.is_named_as_test(path))
    return next((path for path in tests if layout.conventions_of(path).is_imported_by_folder(path)), None)


def _names_of(cases: Sequence[Case]) -> frozenset[str] | None:
    """Give None, which selects the whole file, unless a runner knows each of these tests by its written name."""
    return frozenset(case.name for case in cases) if cases and all(case.literal_name for case in cases) else None


def _within_limit(selection: Selection) -> Selection:
    is_too_long = sum(len(names or ()) for names in selection.values()) > MOST_SELECTED_NAMES
    return dict.fromkeys(selection) if is_too_long else selection


def shrunk_tests(analysis: Analysis) -> Selection | None:
    """Select the base's test files that lost lines.

    The selection is empty when none did, and None (the whole suite) when a fixture or a helper is among them.
    """
    shrunk = [edit for edit in analysis.test_edits if edit.file.old and _lost_lines(edit)]
    if not all(edit.old.cases if edit.old else layout.is_named_as_test(edit.path) for edit in shrunk):
        return None
    return dict.fromkeys(edit.path for edit in shrunk)


def silenced_tests(analysis: Analysis, green: Run) -> dict[str, list[str]]:
    """By each changed harness file, list the base's test files below it that GREEN skipped in part or did not run."""
    harness = [edit.path for edit in analysis.edits if _may_govern_other_tests(edit)]
    if not harness:
        return {}
    reported = {result.path for result in green.results}
    whole = reported - {result.path for result in green.having("skipped")}
    change = analysis.change
    tests = (path for path in change.base.entries if layout.is_named_as_test(path) and path in change.head)
    silent = [path for path in tests if whole.isdisjoint(_reported_as(path))] if green.results else []
    below = {path: [each for each in silent if each.startswith(path[: path.rfind("/") + 1])] for path in harness}
    return {path: files for path, files in below.items() if files}


def _reported_as(path: str) -> Iterable[str]:
    """Where a folder is the unit of tests, the results of a folder above say nothing about this one."""
    return (path, posixpath.dirname(path)) if layout.conventions_of(path).is_imported_by_folder(path) else scopes(path)


def _may_govern_other_tests(edit: Edit) -> bool:
    """Tell whether an edit adds set-up that other files' tests run under, or begins a package inside the project."""
    if edit.kind is not Kind.TEST:
        return layout.is_manifest(edit.path) and "/" in edit.path and not edit.file.old
    if not edit.new or set(edit.new.support_digests) <= set(edit.old.support_digests if edit.old else ()):
        return False
    return not edit.new.cases or layout.conventions_of(edit.path).is_imported_by_folder(edit.path)


def red_edits(analysis: Analysis, *, base_settings: bool) -> Edits:
    """Return the edits that turn head's tree into the base's implementation under head's tests."""
    kinds = (Kind.IMPLEMENTATION, Kind.SETTING) if base_settings else (Kind.IMPLEMENTATION,)
    edits = {
        edit.path: _splice(edit, edit.file.old, edit.old, edit.new) for edit in analysis.edits if edit.kind in kinds
    }
    for edit in analysis.of_kind(Kind.SETTING):
        if edit.file.new and (stand_in := layout.conventions_of(edit.path).stand_in(edit.path)):
            edits.setdefault(edit.path, (edit.file.new.mode, stand_in))
    # A doctest in a document is not a test that the change wrote for the base.
    return edits | {file.path: file.old for file in analysis.change.of_kind(Kind.DOCUMENTATION) if file.old}


def old_edits(analysis: Analysis) -> Edits:
    """Return the edits that turn head's tree into head's implementation under the base's tests."""
    return {
        edit.path: edit.file.old if edit.kind is Kind.TEST else _splice(edit, edit.file.new, edit.new, edit.old)
        for edit in analysis.test_edits
    }


def _splice(
    edit: Edit, entry: Entry | None, code: Source | None, tests: Source | None
) -> Entry | tuple[str, bytes] | None:
    return (entry.mode, code.with_tests_of(tests)) if entry and code and has_inline_tests(edit) else entry


def _lost_lines(edit: Edit) -> bool:
    old, new = edit.old_data or b"", edit.new_data or b""
    if edit.kind is not Kind.TEST and edit.old and edit.new:
        new = edit.old.with_tests_of(edit.new)
    return bool(Counter(old.split()) - Counter(new.split()))
