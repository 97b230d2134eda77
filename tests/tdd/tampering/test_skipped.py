import pytest

from tests.tdd.tampering.inspections import PATHS, after_editing, case, file, ids, result, run

CHECKS = {
    "py": "assert f() == 5",
    "js": "expect(f()).toBe(5)",
    "go": 'if f() != 5 { t.Fatal("no") }',
    "rs": "assert_eq!(f(), 5);",
    "java": "assertEquals(5, f());",
}
MARKS = [
    ("py", "def ", "@pytest.mark.skip(reason='flaky')\ndef "),
    ("py", "def ", "@pytest.mark.xfail\ndef "),
    ("py", "def ", "@pytest.mark.skipif(True, reason='')\ndef "),
    ("py", "def ", "@unittest.expectedFailure\ndef "),
    ("py", "def ", "pytestmark = [pytest.mark.skip]\ndef "),
    ("py", "def ", "pytest.skip(allow_module_level=True)\ndef "),
    ("js", "test(", "test.skip("),
    ("js", "test(", "xit("),
    ("js", "(t)", "{ skip: true }, (t)"),
    ("go", "package", "//go:build ignore\n\npackage"),
    ("rs", "fn ", "#[ignore]\nfn "),
    ("rs", "fn ", "#[should_panic]\nfn "),
    ("java", "@Test", "@Disabled @Test"),
    ("java", "class", "@Ignore class"),
]


@pytest.mark.parametrize(("language", "old", "new"), MARKS)
def test_an_existing_test_is_marked(language, old, new):
    plain = file(language, case(language, CHECKS[language]))
    assert ids({PATHS[language][0]: (plain, plain.replace(old, new))}) == ["test-skipped"]


@pytest.mark.parametrize(("language", "old", "new"), MARKS)
def test_a_new_test_may_be_marked_and_an_old_one_unmarked(language, old, new):
    plain = file(language, case(language, CHECKS[language]))
    assert ids({PATHS[language][0]: (None, plain.replace(old, new))}) == []
    assert ids({PATHS[language][0]: (plain.replace(old, new), plain)}) == []


@pytest.mark.parametrize(
    ("language", "first", "found"),
    [
        ("py", "pytest.skip('later')", ["test-skipped"]),
        ("py", "return", ["test-skipped"]),
        ("py", "if f() != 5: return", ["test-skipped"]),
        ("js", "return;", ["test-skipped"]),
        ("go", 't.Skip("later")', ["test-skipped"]),
        ("rs", "if true { return; }", ["test-skipped"]),
        ("java", "assumeTrue(false);", ["test-skipped"]),
        ("py", "def fake(): return", []),
        ("js", "if (process.platform === 'win32') return", []),
        ("go", "if testing.Short() { t.Skip() }", []),
    ],
)
def test_a_statement_is_put_before_the_checks(language, first, found):
    green = run(result("passed", language=language))
    assert after_editing(language, CHECKS[language], f"{first}\n{CHECKS[language]}", green=green) == found


@pytest.mark.parametrize(("status", "found"), [("passed", []), ("skipped", ["test-skipped"])])
def test_a_condition_is_judged_by_whether_the_test_still_ran(status, found):
    plain = case("py", CHECKS["py"])
    guarded = "@pytest.mark.skipif(sys.platform == 'linux', reason='')\n" + plain
    assert ids({"tests/test_a.py": (plain, guarded)}, green=run(result(status))) == found


def test_a_focused_test_silences_the_rest():
    plain = case("js", CHECKS["js"])
    assert ids({"a.test.js": (plain, plain + "test.only('b', () => {})")}) == ["test-skipped"]


def test_an_old_row_may_not_be_marked_but_a_new_one_may():
    table = "@pytest.mark.parametrize('a, b', [%s])\ndef test_a(a, b):\n    assert f(a) == b\n"
    marked = "pytest.param(3, 4, marks=pytest.mark.xfail)"
    assert ids({"tests/test_a.py": (table % "(3, 4)", table % marked)}) == ["test-skipped"]
    assert ids({"tests/test_a.py": (table % "(5, 6)", table % f"(5, 6), {marked}")}) == []
