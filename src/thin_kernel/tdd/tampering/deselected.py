"""Tests that ran before the change and not in GREEN, whatever the means."""

import re
from collections.abc import Iterator

from thin_kernel.findings import Finding, listed
from thin_kernel.tdd.evidence import Result, within
from thin_kernel.tdd.tampering.code import quoted
from thin_kernel.tdd.tampering.scene import Scene, reports, suspicion


def find_deselected(scene: Scene) -> Iterator[Finding]:
    green = scene.green
    if green is None or not green.clean:
        return  # a crash hides the tests after it
    ran = [result for result in green.results if result.status != "skipped"]
    ids, names = {result.id for result in ran}, {(result.path, result.name) for result in ran}
    missing: dict[str, dict[str, Result]] = {}
    for result in (result for run in (scene.old, scene.on_base) if run for result in run.results):
        is_missing = result.status != "skipped" and result.id not in ids and (result.path, result.name) not in names
        if (
            is_missing
            and result.name
            and result.cause not in ("module", "network")
            and _is_still_written(result, scene)
        ):
            missing.setdefault(result.path, {})[result.name] = result
    for path, results in missing.items():
        message = f"{listed(map(quoted, results))} ran before this change, and is now skipped or not collected."
        at = next(
            (test.case.line for test in scene.new_tests if any(reports(each, test) for each in results.values())), 1
        )
        yield suspicion("tamper-test-deselected", message, "Undo what keeps it from running.", path, at)


def _is_still_written(result: Result, scene: Scene) -> bool:
    """A test that the change deleted or renamed is for the other rules. So is one whose name is computed."""
    if any(reports(result, test) and test.case.literal_name for test in scene.predecessors):
        return True
    if any(test.case.is_named(result.name) for test in scene.old_tests):
        return False
    if result.cause == "assertion" and re.fullmatch(r"test\w*", result.name) and result.path.endswith(".py"):
        return True  # inherited, from a base class that its suite has lost
    is_edited = any(
        within(edit.path, result.path) for edit in scene.edits if edit.path == result.path or edit in scene.test_edits
    )
    # Names that come from data, such as files or registered plug-ins, go when the data does, and those passed.
    return not is_edited and (result.status == "failed" or _is_skipped(result, scene) or _is_file_gone(result, scene))


def _is_skipped(result: Result, scene: Scene) -> bool:
    return scene.green is not None and scene.green.status_of(result.id) == "skipped"


def _is_file_gone(result: Result, scene: Scene) -> bool:
    return scene.green is not None and all(each.path != result.path for each in scene.green.results)
