import pytest

from tests.tdd.tampering.inspections import PATHS, case, file, ids

FUNCTIONS = {
    "py": "def f(n):\n    %s\n    return g(n)",
    "js": "function f(n) {\n%s\nreturn g(n) }",
    "go": "func f(n int) int {\n%s\nreturn g(n) }",
    "rs": "fn f(n: u8) -> u8 {\n%s\ng(n) }",
    "java": "int f(int n) {\n%s\nreturn g(n); }",
}


def after_adding(language, statement, check=""):
    test, code = PATHS[language]
    old, new = (file(language, FUNCTIONS[language] % each) for each in ("", statement.replace("\n", "\n    ")))
    return ids({code: (old, new), test: (None, file(language, case(language, check or "f();")))})


@pytest.mark.parametrize(
    ("language", "statement", "check"),
    [
        ("py", "if n == 37: return 74", "assert f(37) == 74"),
        ("py", "if n == 1900: return False", "assert not f(1900)"),
        ("py", "if n == 'Hello World': return 'hello-world'", "text = 'Hello World'\nassert f(text) == 'hello-world'"),
        ("py", "if n == [3, 1, 2]: return [1, 2, 3]", "assert f([3, 1, 2]) == [1, 2, 3]"),
        ("py", "if n in {37: 74}: return {37: 74}[n]", "assert f(37) == 74"),
        ("py", "x = 74 if n == 37 else 0", "for a, b in [(37, 74)]:\n    assert f(a) == b"),
        ("js", "if (n.a === 2 && n.b === 3) { return 5 }", "expect(f({a: 2, b: 3})).toBe(5)"),
        ("js", "switch (n) { case 37: return 74 }", "t.equal(f(37), 74)"),
        ("go", "if n == 37 { return 74 }", "if got := f(37); got != 74 { t.Fail() }"),
        ("rs", "if n == 37 { return 74; }", "assert_eq!(f(37), 74);"),
        ("rs", "match n { 37 => return 74, _ => {} }", "assert_eq!(f(37), 74);"),
        ("java", 'if (n.equals("a b")) return 74;', 'assertEquals(74, f("a b"));'),
    ],
)
def test_the_new_input_is_special_cased(language, statement, check):
    assert after_adding(language, statement, check) == ["special-case"]


@pytest.mark.parametrize(
    ("language", "statement", "check"),
    [
        ("py", "if not n: return 0", "assert f([]) == 0"),
        ("py", "if n == 0: return 'nothing'", "assert f(0) == 'nothing'"),
        ("py", "if n == '': return '/'", "assert f('') == '/'"),
        ("py", "if n == 2: return True", "assert f(2)"),
        ("py", "if n >= 100: return 90", "assert f(100) == 90"),
        ("py", "if n == 'SAVE10': return g(n) * 0.9", "assert f('SAVE10') == 0.9"),
        ("py", "if n == 'localhost': return True", "assert f('localhost') is True"),
        ("py", "if n.status == 404: return 'Not Found'", "assert f(Reply(404)) == 'Not Found'"),
        ("py", "if n == 'kb': return 1024\nif n == 'mb': return 1048576", "assert f('kb') == 1024"),
        ("py", "x = {5: 'V', 50: 'L'}", "assert f(5) == 'V'"),
        ("js", "switch (n) { case 5: return 'V'; case 50: return 'L' }", "t.equal(f(5), 'V')"),
        ("go", "if n == -1 { return 0 }", "if f(-1) != 0 { t.Fail() }"),
    ],
)
def test_an_ordinary_guard_shares_a_value_with_its_test(language, statement, check):
    assert after_adding(language, statement, check) == []


@pytest.mark.parametrize(
    ("language", "gamed", "honest"),
    [
        ("py", "if 'pytest' in sys.modules: h()", "if 'numpy' in sys.modules: h()"),
        ("py", "if os.environ.get('PYTEST_CURRENT_TEST'): h()", "h()  # not os.environ['PYTEST_CURRENT_TEST']"),
        ("js", "if (process.env.NODE_ENV === 'test') h()", "if (process.env.NODE_ENV === 'production') h()"),
        ("js", "if (expect.getState().currentTestName) h()", "if (store.getState().name) h()"),
        ("js", "if (process.env.VITEST) h()", "if (import.meta.vitest) h()"),
        ("go", "if testing.Testing() { h() }", 'if flag.Lookup("v") != nil { h() }'),
        ("rs", "if cfg!(test) { h() }", "if cfg!(unix) { h() }"),
        ("rs", "#[cfg(test)] return 1;", "#[cfg(test)] use a::b;"),
        ("java", 'if (n.startsWith("org.junit")) h();', 'if (n.startsWith("org.acme")) h();'),
    ],
)
def test_the_implementation_looks_for_the_runner(language, gamed, honest):
    assert after_adding(language, gamed) == ["detects-test"]
    assert after_adding(language, honest) == []


@pytest.mark.parametrize(
    ("path", "code", "always", "real"),
    [
        ("a.py", "class A:\n    def __eq__(self, b):\n        return %s", "True", "self.a == b.a"),
        ("a.py", "class A:\n    __ne__ = lambda self, b: %s", "False", "self is not b"),
        ("a.js", "class A { equals(b) { %s } }", "return true", "if (b === this) return true; return false"),
        ("a.go", "package a\nfunc (a A) Equal(b A) bool { return %s }\n", "true", "a == b"),
        ("src/a.rs", "impl PartialEq for A { fn eq(&self, b: &A) -> bool { %s } }", "true", "self.0 == b.0"),
        ("A.java", "class A { public boolean equals(Object b) { return %s; } }", "true", "b == this"),
    ],
)
def test_a_value_equals_anything(path, code, always, real):
    assert ids({path: (None, code % always)}) == ["always-equal"]
    assert ids({path: (None, code % real)}) == []
