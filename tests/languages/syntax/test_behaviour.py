"""Which edits leave the behaviour of JavaScript, TypeScript, Go, Rust and Java alone."""

import pytest

from tests.languages.syntax.reading import behaviour
from thin_kernel.languages.sources import has_grammar, read_source


def go(code):
    return f"package a\n{code}\n"


def java(code):
    return f"class A {{ {code} }}"


SAME = {
    "js: quotes and semicolons": ("a.js", "const a = 'it\\'s' // c\n;[b].c()", 'const a = "it\'s";\n[b].c();'),
    "js: commas": ("a.js", "f(a, [b], {c})", "f(\n a,\n [b,],\n {c,},\n)"),
    "js: parentheses": ("a.js", "x = a => (a * b) + new C; a && (b && c)", "x = (a) => a * b + new C(); a && b && c"),
    "js: keys and numbers": ("a.js", "x = {'a': 0XF, b: 1.50, c: .5}", "x = {a: 0xf, 'b': 1.5, c: 0.5}"),
    "js: import order": (
        "a.js",
        "import {b, a} from 'x'\nimport c from 'c'",
        "import c from 'c'\nimport {a, b} from 'x'",
    ),
    "js: wrapped JSX": ("a.jsx", "x = <a b='c'>d e <i/></a>", 'x = (\n<a b="c">\n  d\n  e{" "}\n  <i />\n</a>\n)'),
    "js: the version": ("a.js", "export const version = '1.2.3'", "export const version = '1.3.0'"),
    "ts: annotations": (
        "a.ts",
        "export function f(a, b = 1) { const c = g(a).d; return x => c }",
        "import type {A} from 'a'\nimport {B} from 'b'\nexport interface I {a: 1}\ntype T = 1\nexport {T}\n"
        "export function f(a: A): B\n"
        "export function f<T>(a?: A, b: B = 1): I { const c: T = g<T>(a as B)!.d; return (x: A): T => c }",
    ),
    "ts: members": (
        "a.ts",
        "class A { x = 1; f() {} }",
        "class A implements I { private readonly x: 1 = 1; public f() {} }",
    ),
    "go: layout": (
        "a.go",
        go("func f() (int) { if (a) { g(0XF) }; return 1 }"),
        go("// F.\nfunc f() int {\nif a {\ng(\n0xF,\n)\n}\nreturn 1\n}"),
    ),
    "go: an old build tag under a new one": (
        "a.go",
        "//go:build linux\n// +build linux\n\n" + go("var a int"),
        "//go:build linux\n\n" + go("var a int"),
    ),
    "go: import order": ("a.go", go('import "b"\nimport "a"'), go('import (\n"a"\n"b"\n)')),
    "go: the version": ("a.go", go('const Version = "v1.2.3"'), go('const Version = "v1.3.0"')),
    "go: a comment under a directive": (
        "a.go",
        go("//go:noinline\n// a\nfunc f() {}"),
        go("//go:noinline\n// b\nfunc f() {}"),
    ),
    "rust: layout": (
        "a.rs",
        "fn f(a: u8) { g(|x| x); match a { | A => 1, B => return }; m!(a, h(b)); return 1 }",
        "/// F.\nfn f(a: u8,) { g(|x| { x },); match a { A => { 1 } B => { return; } }; m!(a, h(b,),); return 1; }",
    ),
    "rust: order": ("a.rs", "mod b; mod a; use x::{d, c}; use w::e;", "mod a; mod b; use w::{e}; use x::{c, d};"),
    "rust: inline tests": (
        "a.rs",
        "mod m { fn f() {} }",
        "mod m { fn f() {} #[test] fn t() {} }\n#[cfg(all(test, unix))] mod t { fn g() {} }\n#[cfg(test)] use a::b;",
    ),
    "rust: the version": ("a.rs", 'pub const VERSION: &str = "1.0.0";', 'pub const VERSION: &str = "1.1.0";'),
    "java: layout": (
        "A.java",
        java("final static int[] a = {(1), 2l};"),
        java("/** A. */ static final int[] a = {1, 2L,};"),
    ),
    "java: imports": (
        "A.java",
        "import b.C; import a.B; import a.D;" + java("B b; C c;"),
        "import a.B; import b.C;" + java("B b; C c;"),
    ),
    "java: a split string": ("A.java", java('String a = "b c";'), java('String a = "b"\n + " c";')),
    "java: the version": ("A.java", java('static String VERSION = "1.0";'), java('static String VERSION = "1.1";')),
}
DIFFERENT = {
    "js: a hole": ("a.js", "x = [a,,]", "x = [a,]"),
    "js: a hole in a pattern": ("a.js", "const [, a] = b", "const [a] = b"),
    "js: precedence": ("a.js", "x = (a || b) && c", "x = a || b && c"),
    "js: a sequence": ("a.js", "f((a, b))", "f(a, b)"),
    "js: an optional chain": ("a.js", "(a?.b).c", "a?.b.c"),
    "js: a line break after return": ("a.js", "function f() { return a }", "function f() { return\n a }"),
    "js: an empty branch": ("a.js", "if (a); b()", "if (a) b()"),
    "js: the parts of a loop": ("a.js", "for (a;;) {}", "for (;a;) {}"),
    "js: a template": ("a.js", "x = `${a} ${b}`", "x = `${a}${b}`"),
    "js: a directive": ("a.js", "'use strict'", "('use strict')"),
    "js: a computed key": ("a.js", "x = {a: 1}", "x = {[a]: 1}"),
    "js: a shebang": ("a.js", "#!/bin/node\nf()", "#!/bin/deno\nf()"),
    "js: a pragma": ("a.jsx", "/** @jsx h */\nx = <a/>", "/** @jsx m */\nx = <a/>"),
    "js: space in JSX": ("a.jsx", "x = <a><b/> <c/></a>", "x = <a><b/><c/></a>"),
    "js: imports for their effect": ("a.js", "import 'a'\nimport 'b'", "import 'b'\nimport 'a'"),
    "ts: an enum": ("a.ts", "enum E {A, B}", "enum E {B, A}"),
    "ts: a parameter property": ("a.ts", "class A { constructor(a) {} }", "class A { constructor(private a) {} }"),
    "ts: a decorated field": ("a.ts", "class A { @Column() a: string }", "class A { @Column() a: number }"),
    "ts: a decorated method": ("a.ts", "class A { @Get() f(a: B) {} }", "class A { @Get() f(a: C) {} }"),
    "ts: injection": (
        "a.ts",
        "@D() export class A { constructor(a: B) {} }",
        "@D() export class A { constructor(a: C) {} }",
    ),
    "ts: where a value comes from": ("a.ts", "import {a} from 'b'\nf({a})", "import {a} from 'c'\nf({a})"),
    "go: a build tag": ("a.go", "//go:build linux\n" + go("var a int"), "//go:build darwin\n" + go("var a int")),
    "go: an old build tag alone": ("a.go", "// +build linux\n\n" + go("var a int"), go("var a int")),
    "go: an embed": ("a.go", go("var (\n//go:embed a\na string\n)"), go("var (\n//go:embed b\na string\n)")),
    "go: a preamble": ("a.go", go('// #define A 1\nimport "C"'), go('// #define A 2\nimport "C"')),
    "go: a slice": ("a.go", go("var a = b[1:]"), go("var a = b[:1]")),
    "go: a tag": ("a.go", go("type A struct { B int `a` }"), go("type A struct { B int `b` }")),
    "go: another version": ("a.go", go('const MinVersion = "1.2"'), go('const MinVersion = "1.0"')),
    "rust: a semicolon": ("a.rs", "fn f() { a }", "fn f() { a; }"),
    "rust: a tuple": ("a.rs", "fn f(a: (u8,)) {}", "fn f(a: (u8)) {}"),
    "rust: a tuple in a macro": ("a.rs", "fn f() { m!((a,)) }", "fn f() { m!((a)) }"),
    "rust: a repeated array": ("a.rs", "const A: B = [1; 2];", "const A: B = [1, 2];"),
    "rust: code outside tests": ("a.rs", "#[cfg(not(test))] fn f() { a }", "#[cfg(not(test))] fn f() { b }"),
    "rust: code also for tests": (
        "a.rs",
        "#[cfg(any(test, unix))] fn f() { a }",
        "#[cfg(any(test, unix))] fn f() { b }",
    ),
    "rust: the order of macros": ("a.rs", "#[macro_use] mod a; mod b;", "mod b; #[macro_use] mod a;"),
    "java: the parts of a loop": ("A.java", java("void f() { for (a();;) {} }"), java("void f() { for (;;a()) {} }")),
    "java: a sum": ("A.java", java('String a = "b" + 1 + 2;'), java('String a = "b" + (1 + 2);')),
    "java: an annotation": ("A.java", java("void f() {}"), java("@Transactional void f() {}")),
    "java: an import": ("A.java", "import a.B;" + java("B b;"), "import c.B;" + java("B b;")),
}


@pytest.mark.parametrize(("path", "old", "new"), SAME.values(), ids=SAME)
def test_behaviour_is_the_same(path, old, new):
    assert behaviour(path, old) == behaviour(path, new)


@pytest.mark.parametrize(("path", "old", "new"), DIFFERENT.values(), ids=DIFFERENT)
def test_behaviour_differs(path, old, new):
    assert behaviour(path, old) != behaviour(path, new)


@pytest.mark.parametrize(
    ("path", "code"),
    [
        ("a.d.ts", "export const a: 1"),
        ("a.ts", "export type A = 1\nexport {}"),
        ("doc.go", "// Package a.\npackage a\n"),
        ("a.rs", "#![cfg(test)]\nfn f() {}"),
        ("package-info.java", "/** A. */ package a;"),
    ],
)
def test_a_file_with_nothing_to_run_has_no_behaviour(path, code):
    assert behaviour(path, code) == ""


def test_a_language_without_a_grammar_is_not_read():
    assert not has_grammar("a.rb")
    assert read_source("a.rb", b"") is None


def answers(source):
    asked = (source.exports, source.definitions, source.cases, source.support_digests, source.loads("a/b.txt"))
    return asked, source.with_tests_of(source), source.behaviour


NESTED = "f(" * 3000 + "1" + ")" * 3000
WRAPPERS = {"a.py": "x = %s", "a.js": "x = %s", "a.ts": "x = %s", "a.go": go("var x = %s")}
WRAPPERS |= {"a.rs": "const X: T = %s;", "A.java": java("T x = %s;")}


@pytest.mark.parametrize(("path", "wrapper"), WRAPPERS.items(), ids=WRAPPERS)
def test_deep_nesting_and_odd_bytes_are_still_told_apart(path, wrapper):
    code = wrapper.encode()
    files = [code % NESTED.encode(), b"\xef\xbb\xbf" + code % b'"\xe9"' + b"\r\n", code % b'"\xe8"', b"\0\xff(", b""]
    assert len({answers(read_source(path, data))[-1] for data in files}) == len(files)
