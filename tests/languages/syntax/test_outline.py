"""The cases, definitions and loaded files of JavaScript, TypeScript, Go, Rust and Java."""

import pytest

from tests.languages.syntax.reading import source

SCRIPT = """
import { total as sum } from "../src/cart.js"
describe("cart", () => {
  const make = () => new Cart()
  beforeEach(() => reset())
  it("adds", () => { expect(sum(make())).toBe(1) })
  it.each(ROWS)("takes %s", (n) => {})
})
test("outer", async (t) => { await t.test("inner", () => /a/.test("a")) })
"""
GO = """
package a
func TestA(t *testing.T) { F() }
func Testify() {}
func TestMain(m *M) {}
func ExampleF() {
// Output: 1
}
"""
RUST = "fn f() {}\n#[cfg(test)]\nmod tests {\n fn make() {}\n #[tokio::test]\n async fn adds() { assert!(f()); }\n}\n"
JAVA = """
class ATest {
  @BeforeEach void up() { new Cart(); }
  @Test void adds() {}
  @Nested class In {
  @Test void takes() {} } }
"""


@pytest.mark.parametrize(
    ("path", "code", "cases", "used"),
    [
        ("a.test.js", SCRIPT, ["cart/adds", "cart/takes %s", "outer", "outer/inner"], {"sum", "make", "reset"}),
        ("a_test.go", GO, ["TestA", "ExampleF"], {"F"}),
        ("src/lib.rs", RUST, ["tests/adds"], {"f"}),
        ("ATest.java", JAVA, ["ATest/adds", "ATest/In/takes"], {"Cart"}),
    ],
)
def test_cases(path, code, cases, used):
    found = source(path, code).cases
    assert ["/".join((*each.suites, each.name)) for each in found] == cases
    assert used <= found[0].uses


def test_the_title_of_a_table_is_not_what_the_runner_reports():
    assert [each.literal_name for each in source("a.test.js", SCRIPT).cases][:2] == [True, False]


def test_the_output_of_an_example_is_part_of_it():
    assert source("a_test.go", GO).cases[1].digest != source("a_test.go", GO.replace(": 1", ": 2")).cases[1].digest


@pytest.mark.parametrize(
    ("path", "code", "in_a_case", "in_the_support"),
    [
        ("a.test.js", SCRIPT, "toBe", "reset"),
        ("src/lib.rs", RUST, "f()", "make"),
        ("ATest.java", JAVA, "takes", "Cart"),
    ],
)
def test_the_frame_leaves_cases_out(path, code, in_a_case, in_the_support):
    support_digests = source(path, code).support_digests
    assert source(path, code.replace(in_a_case, f"x{in_a_case}")).support_digests == support_digests
    assert source(path, code.replace(in_the_support, "other")).support_digests != support_digests


@pytest.mark.parametrize(
    ("path", "code", "name", "uses"),
    [
        ("a.js", SCRIPT, "sum", {"total", "cart"}),
        ("a.js", SCRIPT, "make", {"Cart"}),
        ("a.js", "const {a: b} = require('./c')", "b", {"a", "c"}),
        ("a.js", "exports.f = () => g()", "f", {"g"}),
        ("a.ts", "export class A { size: Size }", "size", {"Size"}),
        ("a.go", "package a\ntype T struct { a, B Size }\n", "B", {"Size"}),
        ("a.rs", "use a::{b as c}; enum E { V(Size) }", "V", {"Size"}),
        ("a.rs", "use a::{b as c};", "c", {"a", "b"}),
        ("A.java", "record A(Size size) {}", "size", {"Size"}),
    ],
)
def test_definitions(path, code, name, uses):
    (definition,) = (each for each in source(path, code).definitions if each.name == name)
    assert uses <= definition.uses


@pytest.mark.parametrize(
    ("path", "code"),
    [
        ("a.ts", "const f = (a: T) => 1"),
        ("a.go", "package a\nfunc f(a T) {}\n"),
        ("a.rs", "fn f(a: T) {}"),
        ("A.java", "class A { void f(T a) {} }"),
    ],
)
def test_a_signature_holds_its_types(path, code):
    assert "T" in next(each.signature for each in source(path, code).definitions if each.name == "f")


@pytest.mark.parametrize(
    ("path", "code", "other", "loaded"),
    [
        ("src/a.ts", "import a from '../test/b.js'", "test/b.ts", True),
        ("src/a.js", "const a = require('../test')", "test/index.js", True),
        ("src/a.js", "export * from './b.md?raw'", "src/b.md", True),
        ("src/a.js", "readFileSync(join(here, 'b.txt'))", "src/b.txt", True),
        ("src/a.js", "import a from './b'", "src/b.md", False),
        ("src/a.js", "import a from 'test'", "test/index.js", False),
        ("src/a.ts", "import type {A} from './b'", "src/b.ts", False),
        ("a/a.go", "package a\n//go:embed docs *.txt\nvar f FS\n", "a/docs/b/c.md", True),
        ("a/a.go", "package a\n//go:embed *.txt\nvar f FS\n", "a/docs/c.txt", False),
        ("a/a.go", 'package a\nimport "example.org/m/test/util"\n', "test/util/u.go", True),
        ("src/lib.rs", 'const A: &str = include_str!("../README.md");', "README.md", True),
        ("src/lib.rs", 'fn f() { print!("{}", include_str!("a.md")) }', "src/a.md", True),
        ("src/lib.rs", '#![doc = include_str!("../README.md")]', "README.md", False),
        ("src/lib.rs", '#[path = "../tests/a.rs"] mod a;', "tests/a.rs", True),
        ("src/a.rs", "mod tests;", "src/a/tests.rs", True),
        ("src/a.rs", "#[cfg(test)] mod tests;", "src/a/tests.rs", False),
        ("A.java", "import static a.b.C.d;", "src/test/java/a/b/C.java", True),
        ("A.java", "import a.b.*;", "src/test/java/a/C.java", False),
    ],
)
def test_loads(path, code, other, loaded):
    assert source(path, code).loads(other) is loaded


def spliced(code, other):
    return " ".join(source("a.rs", code).with_tests_of(other and source("a.rs", other)).decode().split())


@pytest.mark.parametrize(
    ("code", "other", "result"),
    [
        ("fn f() {1} #[test] fn a() {}", "fn f() {2} #[test] fn b() {}", "fn f() {1} #[test] fn b() {}"),
        ("fn f() {1} #[cfg(test)] mod t {}", None, "fn f() {1}"),
        ("/// F.\nfn f() {1}", "#[cfg(test)] mod t; fn f() {2}", "#[cfg(test)] mod t; /// F. fn f() {1}"),
        ("mod m { fn f() {1} }", "mod m { fn f() {2} #[test] fn a() {} }", "mod m { fn f() {1} #[test] fn a() {} }"),
        ("", "mod m { fn f() {2} #[test] fn a() {} }", "mod m { #[test] fn a() {} }"),
        ("impl S { }", "impl S { #[cfg(test)] fn a() {} fn g() {} }", "impl S { #[cfg(test)] fn a() {} }"),
    ],
)
def test_rust_takes_the_inline_tests_of_another_file(code, other, result):
    assert spliced(code, other) == result
