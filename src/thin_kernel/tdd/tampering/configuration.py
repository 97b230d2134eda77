"""Runner settings that leave tests out, or make a failure count as a pass."""

import posixpath
import re
from collections.abc import Iterator
from fnmatch import fnmatchcase

from thin_kernel.findings import Finding, catalogue
from thin_kernel.profile.kinds import Kind
from thin_kernel.tdd.change import Edit
from thin_kernel.tdd.tampering.code import quoted
from thin_kernel.tdd.tampering.inspection import Inspection, suspicion
from thin_kernel.tdd.tampering.settings import Setting, read_settings

_NOT_TESTS = re.compile(
    r"node_modules|Defaults|\b(dist|build|coverage|target|vendor|venv|tox|git|eggs?|docs?|examples?|fixtures|bench\w*)\b"
    r"|setup\.py|\.\*$"
)
_ONE_FILE = re.compile(r"[^*]*(test_\w+\.py|_test\.py|\.(test|spec)\.\w+|Test\.java)|.*/\w+Test\.java")
_USUAL_NAMES = {"python_files": "test_a.py", "python_classes": "TestA", "python_functions": "test_a"}


def find_configuration(inspection: Inspection) -> Iterator[Finding]:
    edits = [edit for edit in inspection.edits if edit.kind is not Kind.DOCUMENTATION]
    # Settings are pooled, so that moving them to another file changes nothing.
    before = {each for edit in edits for each in read_settings(edit.path, edit.old_data)}
    after = {each: edit for edit in edits for each in sorted(read_settings(edit.path, edit.new_data))}
    for setting, edit in after.items():
        if setting not in before and _narrows(setting, before, set(after), inspection):
            yield _narrowed(setting, edit)
    for lost in sorted(each for each in before - after.keys() if each.allows):
        kept = [each for each in after if each.key == lost.key]
        if kept and set(kept) <= before and not _is_covered(lost, kept, inspection):
            yield _narrowed(kept[0], after[kept[0]])


def _narrows(setting: Setting, before: set[Setting], after: set[Setting], inspection: Inspection) -> bool:
    if not setting.allows:
        return not _NOT_TESTS.search(setting.value) and not _names_only_new_tests(setting, inspection)
    alike = [each for each in after if each.key == setting.key]
    if usual := _USUAL_NAMES.get(setting.key):
        was_usual = all(each.key != setting.key for each in before) or any(
            fnmatchcase(usual, each.value + "*") for each in before
        )
        return was_usual and not any(
            fnmatchcase(usual, each.value + "*") or each.value.startswith("*") for each in alike
        )
    earlier = [each for each in before if each.key == setting.key]
    if not earlier:
        return all(_ONE_FILE.fullmatch(each.value) for each in alike)
    lost = [each for each in earlier if not _is_covered(each, alike, inspection)]
    return any(_covers(each.value, setting.value) for each in lost)


def _is_covered(lost: Setting, kept: list[Setting], inspection: Inspection) -> bool:
    is_gone = any(edit.new_data is None and _covers(lost.value, edit.path) for edit in inspection.edits)
    return is_gone or bool(_NOT_TESTS.search(lost.value)) or any(_covers(each.value, lost.value) for each in kept)


def _covers(pattern: str, other: str) -> bool:
    pattern, other = (posixpath.normpath(each.removeprefix("<rootDir>/")) for each in (pattern, other))
    shallow = pattern.replace("**/", "")
    return (
        pattern == "."
        or any(fnmatchcase(other, each) for each in (pattern, shallow, f"{pattern}/*"))
        or pattern == other
    )


def _names_only_new_tests(setting: Setting, inspection: Inspection) -> bool:
    """Leaving out a folder or marker that this change brings, such as end-to-end tests, stops nothing that ran."""
    words = re.findall(r"\w{3,}", setting.value.rpartition(" ")[2])
    if not words or (not setting.value.startswith(("-m", "--ignore", "--exclude")) and not setting.key):
        return False
    word = words[0] if setting.value.startswith("-m") else max(words, key=lambda each: each not in ("test", "tests"))
    mentions = [
        edit
        for edit in inspection.of_kind(Kind.TEST)
        if word in edit.path or f"mark.{word}".encode() in (edit.new_data or b"")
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
