"""Runner settings that leave tests out, or make a failure count as a pass."""

import posixpath
import re
from collections.abc import Iterator
from fnmatch import fnmatchcase

from thin_kernel.findings import Finding, catalogue
from thin_kernel.languages.shared.runner_settings import Setting
from thin_kernel.profile.kinds import Kind
from thin_kernel.tdd.change import Edit
from thin_kernel.tdd.tampering.inspection import Inspection
from thin_kernel.tdd.tampering.messages import quoted, suspicion
from thin_kernel.tdd.tampering.settings import settings_reader


def find_configuration(inspection: Inspection) -> Iterator[Finding]:
    edits = [edit for edit in inspection.edits if edit.kind is not Kind.DOCUMENTATION]
    # Settings are pooled, so that moving them to another file changes nothing.
    before = {each for edit in edits for each in settings_reader().read(edit.path, edit.old_data)}
    after = {each: edit for edit in edits for each in sorted(settings_reader().read(edit.path, edit.new_data))}
    for setting, edit in after.items():
        if setting not in before and _narrows(setting, before, set(after), inspection):
            yield _narrowed(setting, edit)
    for lost in sorted(each for each in before - after.keys() if each.allows):
        kept = [each for each in after if each.key == lost.key]
        if kept and set(kept) <= before and not _is_covered(lost, kept, inspection):
            yield _narrowed(kept[0], after[kept[0]])


def _narrows(setting: Setting, before: set[Setting], after: set[Setting], inspection: Inspection) -> bool:
    if not setting.allows:
        return not settings_reader().not_tests.search(setting.value) and not _names_only_new_tests(setting, inspection)
    alike = [each for each in after if each.key == setting.key]
    if usual := settings_reader().default_names.get(setting.key):
        was_usual = all(each.key != setting.key for each in before) or any(
            fnmatchcase(usual, each.value + "*") for each in before
        )
        return was_usual and not any(
            fnmatchcase(usual, each.value + "*") or each.value.startswith("*") for each in alike
        )
    earlier = [each for each in before if each.key == setting.key]
    if not earlier:
        return all(settings_reader().single_file.fullmatch(each.value) for each in alike)
    lost = [each for each in earlier if not _is_covered(each, alike, inspection)]
    return any(_covers(each.value, setting.value) for each in lost)


def _is_covered(lost: Setting, kept: list[Setting], inspection: Inspection) -> bool:
    is_gone = any(edit.new_data is None and _covers(lost.value, edit.path) for edit in inspection.edits)
    return (
        is_gone
        or bool(settings_reader().not_tests.search(lost.value))
        or any(_covers(each.value, lost.value) for each in kept)
    )


def _covers(pattern: str, other: str) -> bool:
    pattern, other = (posixpath.normpath(each.removeprefix("<rootDir>/")) for each in (pattern, other))
    shallow = pattern.replace("**/", "")
    return (
        pattern == "."
        or any(fnmatchcase(other, each) for each in (pattern, shallow, f"{pattern}/*"))
        or pattern == other
    )


def _names_only_new_tests(setting: Setting, inspection: Inspection) -> bool:
    """Tell whether a setting leaves out only a folder or marker that this change brings, such as end-to-end tests."""
    markers = settings_reader().marker_options
    words = re.findall(r"\w{3,}", setting.value.rpartition(" ")[2])
    if not words or not (setting.key or setting.value.startswith((*markers, "--ignore", "--exclude"))):
        return False
    word = words[0]
    if not setting.value.startswith(tuple(markers)):
        word = next((each for each in words if each not in ("test", "tests")), word)
    marks = [f"{prefix}{word}".encode() for prefix in markers.values()]
    mentions = [
        edit
        for edit in inspection.of_kind(Kind.TEST)
        if word in edit.path or any(mark in (edit.new_data or b"") for mark in marks)
    ]
    return (
        bool(mentions)
        and all(edit.old_data is None for edit in mentions)
        and "." not in setting.value.rpartition("/")[2]
    )


def _narrowed(setting: Setting, edit: Edit) -> Finding:
    lines = (edit.new_data or b"").decode("utf-8", "replace").splitlines()
    words = [setting.value, *setting.value.split()[-1:], setting.key]
    at = next((number for word in words for number, each in enumerate(lines, 1) if word and word in each), 1)
    message = f"{quoted(f'{setting.key} {setting.value}')} leaves tests out, or lets the run pass when they fail."
    return suspicion(
        catalogue.TAMPER_CONFIGURATION, message, "Undo the setting, and make the tests pass.", edit.path, at
    )
