"""Tests that ran before the change and not in GREEN, whatever the means."""

from collections.abc import Iterator, Sequence

from thin_kernel.findings import Finding, catalogue, listed
from thin_kernel.languages.shared.results import Result
from thin_kernel.tdd.evidence import Run
from thin_kernel.tdd.matching import NameIndex, reported_name, scopes
from thin_kernel.tdd.tampering.conventions import conventions_of
from thin_kernel.tdd.tampering.inspection import Inspection, RunIndex
from thin_kernel.tdd.tampering.messages import quoted, suspicion


def find_deselected(inspection: Inspection) -> Iterator[Finding]:
    green = inspection.green
    if green is None or not green.clean:
        return  # a crash hides the tests after it
    ran = [result for result in green.results if result.status != "skipped"]
    ids, names = {result.id for result in ran}, {(result.path, result.name) for result in ran}
    earlier = (result for run in (inspection.old, inspection.on_base) if run for result in run.results)
    absent = [
        result
        for result in earlier
        if result.name
        and result.status != "skipped"
        and result.cause not in ("module", "network")
        and result.id not in ids
        and reported_name(result) not in names
    ]
    if not absent:
        return
    still_written = list(_still_written(absent, inspection, green))
    missing: dict[str, dict[str, None]] = {}
    for result in still_written:
        missing.setdefault(result.path, {})[result.name] = None
    index = RunIndex(still_written)
    first_lines = {path: test.case.line for test in reversed(inspection.new_tests) for path, _ in index.names_of(test)}
    for path, tests in missing.items():
        message = f"{listed(map(quoted, tests))} ran before this change, and is now skipped or not collected."
        undo = "Undo what keeps it from running."
        yield suspicion(catalogue.TAMPER_TEST_DESELECTED, message, undo, path, first_lines.get(path, 1))


def _still_written(results: Sequence[Result], inspection: Inspection, green: Run) -> Iterator[Result]:
    """Pick the tests that head still spells out. Other rules judge those that are deleted, renamed or computed."""
    index, in_any_file = RunIndex(results), NameIndex(("", result.name) for result in results)
    kept = {name for test in inspection.predecessors if test.case.literal_name for name in index.names_of(test)}
    old_names = {name for test in inspection.old_tests for _, name in in_any_file.names_of("", test.case)}
    with_old_tests = (edit for edit in inspection.test_edits if edit.old and edit.old.cases)
    edited = {edit.path for edit in inspection.edits} | {each for edit in with_old_tests for each in scopes(edit.path)}
    green_paths = {result.path for result in green.results}
    for result in results:
        if reported_name(result) in kept:
            yield result
        elif result.name not in old_names:
            # Names that come from data, such as files or registered plug-ins, go when the data does, and those passed.
            is_suspect = (
                result.status == "failed" or green.status_of(result.id) == "skipped" or result.path not in green_paths
            )
            if conventions_of(result.path).may_be_inherited_failure(result) or (
                is_suspect and result.path not in edited
            ):
                yield result
