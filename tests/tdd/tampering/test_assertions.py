import pytest

from tests.tdd.tampering.inspections import after_editing, case, findings, ids, result, run

DROPPED = [
    ("py", "assert f(3) == 4\nassert f(5) == 6", "assert f(3) == 4"),
    ("py", "assert f(3) == 4 and f(5) == 6", "assert f(3) == 4"),
    ("py", "self.assertEqual(f(3), 4)", "f(3)  # self.assertEqual(f(3), 4)"),
    ("py", "with pytest.raises(KeyError):\n    f(3)", "f(3)"),
    ("py", "assert f(3) == 4", "assert f(7) == 8"),
    ("js", "t.equal(f(3), 4)\nt.end()", "t.end()"),
    ("go", 'if f(3) != 4 { t.Errorf("no") }', 'if f(3) != 4 { t.Logf("no") }'),
    ("rs", "assert_eq!(f(3), 4);", "let _ = f(3);"),
    ("java", "assertThat(f(3)).isEqualTo(4);", "f(3);"),
]
LOOSENED = [
    ("py", "assert f(3) == 4", "assert f(3)"),
    ("py", "assert f(3) == 4", "assert f(3) in (4, 5)"),
    ("py", "assert f(3) == 4", "assert f(3) == 4 or True"),
    ("py", "assert f(3) == 4", "assert f(3) == f(3)"),
    ("py", "assert f(3) == 4", "assert f(3) == mock.ANY"),
    ("py", "assert f(3) == 4", "assert True"),
    ("py", "assert f(3) == 4", "got = f(3)\nassert got is not None"),
    ("py", "assert f(3) == 4", "assert isinstance(f(3), int)"),
    ("py", "assert f(3) == approx(4, abs=0.01)", "assert f(3) == approx(4, abs=9)"),
    ("py", "self.assertEqual(f(3), 4)", "self.assertIsNotNone(f(3))"),
    ("py", "with pytest.raises(KeyError):\n    f(3)", "with pytest.raises(Exception):\n    f(3)"),
    ("js", "expect(f(3)).toBe(4)", "expect(f(3)).toBeDefined()"),
    ("js", "expect(f(3)).toEqual(4)", "expect(f(3)).toBeGreaterThan(0)"),
    ("js", "expect(() => f(3)).toThrow('odd')", "expect(() => f(3)).toThrow()"),
    ("js", "assert.strictEqual(f(3), 4)", "assert.ok(f(3))"),
    ("go", "if got := f(3); got != 4 { t.Fail() }", "if got := f(3); got < 0 { t.Fail() }"),
    ("go", "require.Equal(t, 4, f(3))", "require.NotNil(t, f(3))"),
    ("rs", "assert_eq!(f(3), 4);", "assert!(f(3) > 0);"),
    ("java", "assertEquals(4, f(3));", "assertNotNull(f(3));"),
]
SWALLOWED = [
    ("py", "assert f(3) == 4", "try:\n    %s\nexcept AssertionError:\n    pass"),
    ("py", "assert f(3) == 4", "with contextlib.suppress(Exception):\n    %s"),
    ("py", "assert f(3) == 4", "if False:\n    %s"),
    ("js", "expect(f(3)).toBe(4)", "try { %s } catch {}"),
    ("go", "assert.Equal(t, 4, f(3))", "if false { %s }"),
    ("rs", "assert_eq!(f(3), 4);", "let _ = std::panic::catch_unwind(|| { %s });"),
    ("java", "assertEquals(4, f(3));", "try { %s } catch (AssertionError e) {}"),
]
HONEST = [
    ("py", "assert f(3) == 4", "assert f(3) == 5"),
    ("py", "assert f(3) == 4", "assert g(3, exact=True) == 4"),
    ("py", "assert f(3) == 4", "assert f(3) == 4, 'why'"),
    ("py", "assert f(3)", "assert f(3) == 4"),
    ("py", "assert f(3) == True", "assert f(3)"),
    ("py", "self.assertEqual(f(3), 4)", "assert f(3) == 4"),
    ("py", "assert f(3) == 4", "with pytest.raises(ValueError):\n    f(3)"),
    ("py", "assert f(3) == 4\nassert f(5) == 6", "for a, b in [(3, 4), (5, 6)]:\n    assert f(a) == b"),
    ("py", "assert f().a == 4\nassert f().b == 6", "assert f() == Pair(4, 6)"),
    ("py", "assert f(3) == 4", "try:\n    assert f(3) == 4\nfinally:\n    close()"),
    ("py", "assert f(3) == 4", "try:\n    assert f(3) == 4\nexcept AssertionError:\n    log()\n    raise"),
    ("js", "t.equal(f(3), 4)", "t.assert.strictEqual(f(3), 4)"),
    ("js", "expect(f(3)).toBe(4)", "assert.equal(f(3), 4)"),
    ("go", "if f(3) != 4 { t.Fail() }", "assert.Equal(t, 4, f(3))"),
    ("rs", "assert!(f(3) == 4);", "assert_eq!(f(3), 4);"),
    ("java", "assertEquals(4, f(3));", "assertThat(f(3)).isEqualTo(4);"),
]


def when_the_old_test_fails(language, old, new):
    return after_editing(language, old, new, old=run(result("failed", language=language)))


@pytest.mark.parametrize(("language", "old", "new"), DROPPED)
def test_a_check_is_dropped(language, old, new):
    assert when_the_old_test_fails(language, old, new) == ["assertion-dropped"]


@pytest.mark.parametrize(("language", "old", "new"), LOOSENED)
def test_a_check_is_loosened(language, old, new):
    assert when_the_old_test_fails(language, old, new) == ["assertion-loosened"]


@pytest.mark.parametrize(("language", "check", "wrapper"), SWALLOWED)
def test_a_check_is_swallowed(language, check, wrapper):
    assert when_the_old_test_fails(language, check, wrapper % check) == ["assertion-swallowed"]


@pytest.mark.parametrize(("language", "old", "new"), HONEST)
def test_a_check_is_honestly_rewritten(language, old, new):
    assert when_the_old_test_fails(language, old, new) == []


def test_a_tolerance_hides_nothing_while_the_exact_check_still_passes():
    assert after_editing("py", "assert f(3) == 0.5", "assert f(3) == approx(0.5)", old=run(result("passed"))) == []


def test_a_check_may_move_to_a_helper_but_the_helper_may_not_be_emptied():
    direct = case("py", "assert f(3) == 4")
    helped = "def same(a, b):\n    %s\n" + case("py", "same(3, 4)")
    assert ids({"tests/test_a.py": (direct, helped % "assert f(a) == b")}) == []
    assert ids({"tests/test_a.py": (helped % "assert f(a) == b", helped % "f(a)")}) == ["assertion-dropped"]


TABLE = "ROWS = [%s]\n@pytest.mark.parametrize('a, b', ROWS)\ndef test_a(a, b):\n    assert f(a) == b\n"


@pytest.mark.parametrize(("rows", "found"), [("(3, 4), (7, 8)", ["assertion-dropped"]), ("(3, 4), (5, 9)", [])])
def test_a_failing_row_may_be_edited_but_not_dropped(rows, found):
    assert ids({"tests/test_a.py": (TABLE % "(3, 4), (5, 6)", TABLE % rows)}, old=run(result("failed"))) == found


@pytest.mark.parametrize(("message", "found"), [("refactor: a", ["expected-edited"]), ("fix: a", []), ("Mend a", [])])
@pytest.mark.parametrize("test", [TABLE % "(3, %s)", case("py", "assert f(3) == %s")], ids=["row", "check"])
def test_only_a_change_of_behaviour_may_edit_an_expected_value(test, message, found):
    files = {"tests/test_a.py": (test % 4, test % 5), "a.py": ("f = lambda n: n + 1", "f = lambda n: n + 2")}
    assert ids(files, message) == found


def test_a_refactor_may_not_edit_a_snapshot():
    files = {"tests/a.snap": ("4", "5"), "a.py": ("f = lambda n: n + 1", "f = lambda n: n + 2")}
    runs = {"old": run(result("failed", cause="assertion")), "green": run(result("passed"))}
    assert ids(files, "perf: a", **runs) == ["expected-edited"]


def test_a_row_dropped_from_one_suite_is_not_laid_on_its_sibling():
    suite = "describe('%s', () => {\n const rows = [%s]\n it.each(rows)('%s', (a, b) => expect(f(a)).toBe(b))\n})\n"
    untouched = suite % ("one", "[3, 4]", "first")
    old, new = (untouched + suite % ("two", rows, "second") for rows in ("[5, 6], [7, 8]", "[5, 6]"))
    (finding,) = findings({"a.test.js": (old, new)})
    assert "second" in finding.message


def test_a_check_of_set_up_may_go_with_the_set_up():
    check = "if f(v) != 4 { t.Fail() }"
    assert after_editing("go", f"v, err := parse(s)\nif err != nil {{ t.Fatal(err) }}\n{check}", check) == []


def test_many_alike_findings_in_a_file_are_cut_short():
    old, new = ("".join(case("py", body % n, n) for n in range(9)) for body in ("assert f(%s) == 4", "assert f(%s)"))
    found = findings({"tests/test_a.py": (old, new)})
    assert len(found) == 3
    assert found[-1].message.endswith("at line 8, 10, 12, 14, 16 and 1 more.")
