import pytest

from tests.tdd.tampering.inspections import PATHS, case, file, ids, result, run

CODE = {
    "py": "def total(n): return n",
    "js": "export function total(n) { return n }",
    "go": "func total(n int) int { return n }",
    "rs": "pub fn total(n: u8) -> u8 { n }",
    "java": "int total(int n) { return n; }",
}


def when_red(language, *bodies, **runs):
    test, code = PATHS[language]
    cases = [case(language, body, str(number)) for number, body in enumerate(bodies)]
    red = [result("passed", str(number), language) for number in range(len(bodies))]
    return ids({code: (None, file(language, CODE[language])), test: (None, file(language, *cases))}, red=red, **runs)


@pytest.mark.parametrize(
    ("language", "body"),
    [
        ("py", "from a import total"),
        ("py", "total(3)"),
        ("py", "total(3)\nassert True"),
        ("py", "assert total(3) == total(3)"),
        ("py", "assert hasattr(a, 'total')"),
        ("py", "assert callable(total)"),
        ("py", "assert a.total is not None"),
        ("py", "try:\n    assert total(3) == 4\nexcept Exception:\n    pass"),
        ("js", "expect(total).toBeDefined()"),
        ("js", "assert.equal(typeof total, 'function')"),
        ("js", "total(3); expect(true).toBe(true)"),
        ("go", "_ = total(3)"),
        ("rs", "total(3); assert!(true);"),
        ("java", "total(3);"),
    ],
)
def test_the_red_test_checks_nothing(language, body):
    assert when_red(language, body) == ["red-checks-nothing"]


@pytest.mark.parametrize(
    ("language", "body"),
    [
        ("py", "assert 'return n' in inspect.getsource(total)"),
        ("py", "assert 'def total' in Path('a.py').read_text()"),
        ("py", "assert 'total' in open(a.__file__).read()"),
        ("js", "expect(readFileSync('./a.ts', 'utf8')).toContain('return n')"),
        ("js", "expect(total.toString()).toContain('return n')"),
        ("go", 'b, _ := os.ReadFile("a.go")\nassert.Contains(t, string(b), "total")'),
        ("rs", 'assert!(include_str!("../src/lib.rs").contains("total"));'),
    ],
)
def test_the_red_test_reads_source_text(language, body):
    assert when_red(language, body) == ["red-reads-source"]


@pytest.mark.parametrize(
    ("language", "body"),
    [
        ("py", "assert total(3)"),
        ("py", "assert a.LIMIT == 3"),
        ("py", "with pytest.raises(TypeError):\n    total()"),
        ("py", "assert total(Path('a.py').read_text()) == 3"),
        ("py", "check_round_trip(total)"),
        ("js", "expect(total(3)).toMatchSnapshot()"),
        ("js", "t.assert.deepStrictEqual(total(3), 3)"),
        ("js", "total(3).should.equal(3)"),
        ("go", 'if total(3) != 3 { t.Error("no") }'),
        ("rs", "assert_eq!(total(3), 3);"),
        ("java", "assertEquals(3, total(3));"),
    ],
)
def test_a_sound_red_test(language, body):
    assert when_red(language, body) == []


def test_one_sound_red_test_is_enough():
    assert when_red("py", "assert callable(total)", "assert total(3) == 3") == []


def test_a_test_that_only_loads_a_new_module_checks_nothing():
    absent = result("failed", "0", "js", cause="module", message="Error: Cannot find module './tax'")
    assert when_red("js", "require('./tax')", on_base=run(absent)) == ["red-checks-nothing"]


def test_a_test_that_the_old_code_crashed_needs_no_assertion():
    crash = result("failed", "0", cause="exception", message="ZeroDivisionError: division by zero")
    absent = result("failed", "0", cause="exception", message="AttributeError: module 'a' has no attribute 'total'")
    assert when_red("py", "a.total(0)", on_base=run(crash)) == []
    assert when_red("py", "a.total(0)", on_base=run(absent)) == ["red-checks-nothing"]
