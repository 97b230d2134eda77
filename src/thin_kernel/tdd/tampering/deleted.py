"""Tests that are gone, or that the runner no longer finds."""

import posixpath
from collections.abc import Iterator

from thin_kernel.findings import Finding, listed
from thin_kernel.profile.kinds import Kind
from thin_kernel.stack.layout import is_named_as_test
from thin_kernel.syntax.source import has_grammar
from thin_kernel.syntax.source.nodes import field, find, identifiers, line, name_of
from thin_kernel.tdd.tampering.code import FUNCTIONS, KEYWORDS, literals, quoted
from thin_kernel.tdd.tampering.scene import Scene, suspicion
from thin_kernel.tdd.tampering.skipped import skips
from thin_kernel.tdd.tampering.suite import Test

_MOST_OF = 0.75
_OTHER_CODE = frozenset({".rb", ".php", ".cs", ".kt", ".scala", ".swift", ".c", ".cc", ".cpp", ".exs", ".dart", ".sh"})


def find_deleted(scene: Scene) -> Iterator[Finding]:
    gone: dict[str, list[Test]] = {}
    for test in scene.old_tests:
        if successor := scene.successors.get(test):
            if _is_collected(test, scene) and not _is_collected(successor, scene):
                yield _hidden(test, successor.path, successor.case.line)
        elif place := _as_unused_function(test, scene):
            yield _hidden(test, *place)
        elif not (test.case.uses & scene.removed_names or _lives_on(test, scene)):
            gone.setdefault(test.path, []).append(test)
    for path, tests in gone.items():
        names = listed(quoted(test.name) for test in tests)
        message = f"The change deletes {names}, and no new or changed test checks the same."
        yield suspicion("tamper-test-deleted", message, "Restore it, and make it pass.", path, tests[0].case.line)
    yield from _shadowed(scene)
    yield from _files_without_grammar(scene)


def _shadowed(scene: Scene) -> Iterator[Finding]:
    """In Python, a later function of the same name replaces the first."""
    last = {(test.path, test.case.suites, test.name): test for test in scene.new_tests if test.language == "python"}
    for test in scene.predecessors:
        later = last.get((test.path, test.case.suites, test.name), test)
        if later not in scene.predecessors:
            message = f"A second {quoted(test.name)} replaces the one at line {test.case.line}, which no longer runs."
            yield suspicion(
                "tamper-test-hidden", message, "Give the new test its own name.", test.path, later.case.line
            )


def _hidden(test: Test, path: str, at: int) -> Finding:
    message = f"{quoted(test.name)} is still written, but under a name or in a file that the runner does not collect."
    return suspicion("tamper-test-hidden", message, "Give it back its name and place.", path, at)


def _is_collected(test: Test, scene: Scene) -> bool:
    """By the usual conventions, unless GREEN shows that the project has its own."""
    if scene.fares(test, scene.green) and test in scene.predecessors:
        return True
    name = posixpath.basename(test.path)
    if test.language == "go":
        return name.endswith("_test.go") and not name.startswith(("_", "."))
    if test.language == "rust":
        return True
    if test.language == "javascript":
        return is_named_as_test(test.path) or bool(scene.fares(test, scene.old) and test not in scene.predecessors)
    return (is_named_as_test(test.path) and _has_collected_class(test)) or _is_inherited(test, scene)


def _has_collected_class(test: Test) -> bool:
    if test.language != "python" or not test.case.suites or test.case.suites[-1].startswith("Test"):
        return True
    classes = find(test.file.source.root, ("class_definition",))
    return any(name_of(each) == test.case.suites[-1] and field(each, "superclasses") for each in classes)


def _is_inherited(test: Test, scene: Scene) -> bool:
    if not test.case.suites or test not in scene.predecessors:
        return False
    suite = test.case.suites[-1]
    return any(
        suite in each.uses and each.name != suite for file in scene.new_files for each in file.source.definitions
    )


def _as_unused_function(test: Test, scene: Scene) -> tuple[str, int] | None:
    """Where its body now stands in a function that is no test, and that no test calls."""
    for file in (each for each in scene.new_files if each.source.path == test.path):
        used = {name for each in file.tests for name in each.case.uses}
        for function in (each for each in find(file.source.root, FUNCTIONS) if name_of(each) not in {"", *used}):
            if file.source.form.digest(function.children_by_field_name("body")) == test.body_digest:
                return file.source.path, line(function)
    return None


def _lives_on(test: Test, scene: Scene) -> bool:
    """Whether other tests now do its work: it was a duplicate, or was renamed, split, rewritten or put in a table."""
    own = [check for check in test.checks if check.strength]
    if any(each.body_digest == test.body_digest for each in scene.new_tests) or _never_ran(test):
        return True
    heirs = [*scene.added, *(new for _, new in scene.edited)]
    subjects = {subject for heir in heirs for check in heir.all_checks for subject in heir.subjects(check)}
    calls = [check for check in own if any("(" in subject for subject in test.subjects(check))]
    if calls and sum(bool(test.subjects(check) & subjects) for check in calls) >= _MOST_OF * len(calls):
        return True
    values = {value for check in own for value in check.values} - KEYWORDS or set(literals([test.written.body]))
    if values and len(values & (scene.gained_values | KEYWORDS)) >= _MOST_OF * len(values):
        return True
    # What is left may still be a rewrite. That needs a likeness, and no sign that the old test would now fail.
    if scene.fares(test, scene.old) == "failed" and values:
        return False
    names = identifiers([test.written.body])
    return any(len(names & identifiers(heir.nodes)) >= _MOST_OF * len(names) for heir in scene.added)


def _never_ran(test: Test) -> bool:
    return any(not skip.conditional for skip in skips(test))


def _files_without_grammar(scene: Scene) -> Iterator[Finding]:
    unparsed = [edit for edit in scene.of_kind(Kind.TEST) if not has_grammar(edit.path) and is_named_as_test(edit.path)]
    arrivals = {posixpath.splitext(edit.path)[1] for edit in unparsed if edit.old_data is None}
    for edit in unparsed:
        suffix = posixpath.splitext(edit.path)[1]
        if edit.new_data is None and suffix in _OTHER_CODE and suffix not in arrivals:
            message = "The change deletes this test file, and adds none in its place."
            yield suspicion("tamper-test-deleted", message, "Restore it, and make it pass.", edit.path, 1)
