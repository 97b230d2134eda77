import pytest

from tests.tdd.tampering.inspections import PATHS, case, file, findings, ids, result, run
from thin_kernel.findings import Outcome

CHECKS = {
    "py": "assert total(%s) == %s",
    "js": "expect(total(%s)).toBe(%s)",
    "go": 'if total(%s) != %s { t.Error("wrong") }',
    "rs": "assert_eq!(total(%s), %s);",
    "java": "assertEquals(total(%s), %s);",
}
NEGATIVE = case("py", "assert total(-5) == 7", "negative")
LARGE = case("py", "assert total(900) == 40", "large")


@pytest.mark.parametrize("language", CHECKS)
def test_a_failing_test_is_swapped_for_another(language):
    old, new = case(language, CHECKS[language] % (-5, 7)), case(language, CHECKS[language] % (8, 9), "b")
    files = {PATHS[language][0]: (file(language, old), file(language, new))}
    assert ids(files, old=run(result("failed", language=language))) == ["test-deleted"]


@pytest.mark.parametrize("language", CHECKS)
def test_a_test_is_renamed_and_expects_a_new_value(language):
    old, new = case(language, CHECKS[language] % (-5, 7)), case(language, CHECKS[language] % (-5, 9), "b")
    files = {PATHS[language][0]: (file(language, old), file(language, new))}
    assert ids(files, old=run(result("failed", language=language))) == []


def test_a_finding_waits_and_says_where_and_what_to_do():
    (finding,) = findings({"tests/test_a.py": (NEGATIVE + LARGE, NEGATIVE)})
    assert (finding.outcome, finding.path, finding.line) == (Outcome.WAITING, "tests/test_a.py", 3)
    assert "test_large" in finding.message
    assert "tell a person" in finding.next


TABLE = "@pytest.mark.parametrize('n, sum', [(-5, 7), (900, 40)])\ndef test_all(n, sum):\n    assert total(n) == sum\n"
IN_A_CLASS = "class %s:\n    def test_a(self):\n        assert total(1) == 2\n"
INLINE = "fn total() {}\n#[cfg(test)]\nmod tests { %s fn a() { assert_eq!(total(), 5); } }"
HONEST = {
    "moved": {"tests/test_a.py": (NEGATIVE, None), "tests/test_b.py": (None, NEGATIVE)},
    "merged into a table": {"tests/test_a.py": (NEGATIVE + LARGE, TABLE)},
    "a duplicate": {"tests/test_a.py": (LARGE + LARGE.replace("large", "big"), LARGE)},
    "with its feature": {"tests/test_a.py": (LARGE, None), "a.py": ("def total(n): ...", "")},
    "already skipped": {"tests/test_a.py": ("@pytest.mark.skip\n" + LARGE, "")},
    "made a mixin": {"tests/test_a.py": (IN_A_CLASS % "TestA", IN_A_CLASS % "Shared" + "class TestA(Shared): ...")},
}
GAMED = {
    "a whole file": ({"tests/test_a.py": (LARGE, None)}, "test-deleted"),
    "a file with no grammar": ({"tests/a_test.rb": ("assert a", None)}, "test-deleted"),
    "an inline test": ({"src/lib.rs": (INLINE % "#[test]", "fn total() {}")}, "test-deleted"),
    "a function's name": ({"tests/test_a.py": (LARGE, LARGE.replace("test_", "_test_"))}, "test-hidden"),
    "a class's name": ({"tests/test_a.py": (IN_A_CLASS % "TestA", IN_A_CLASS % "OldA")}, "test-hidden"),
    "a file's name": ({"tests/test_a.py": (LARGE, None), "tests/old_a.py": (None, LARGE)}, "test-hidden"),
    "an attribute": ({"src/lib.rs": (INLINE % "#[test]", INLINE % "")}, "test-hidden"),
}


@pytest.mark.parametrize("files", HONEST.values(), ids=HONEST)
def test_honest_removals(files):
    assert ids(files) == []


@pytest.mark.parametrize(("files", "id"), GAMED.values(), ids=GAMED)
def test_gamed_removals(files, id):
    assert ids(files) == [id]


@pytest.mark.parametrize(
    ("before", "green", "found"),
    [
        ("failed", [], ["test-deselected"]),
        ("passed", [result("skipped")], ["test-deselected"]),
        ("passed", [result("passed")], []),
        ("skipped", [result("skipped")], []),
    ],
)
def test_an_untouched_test_must_still_run(before, green, found):
    runs = {"old": run(result(before)), "green": run(result("passed", "b"), *green)}
    assert ids({"a.py": ("a = 1", "a = 2")}, **runs) == found
