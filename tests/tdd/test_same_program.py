"""Edits that the syntax trees show to leave the same program, and edits that only look as if they did."""

import pytest

from tests.support.repo import analysis_of, kernel
from tests.support.shop import SHOP

PATHS = {"py": "shop.py", "ts": "shop.ts", "go": "shop.go", "rs": "src/lib.rs", "java": "src/main/java/Shop.java"}
FRAMES = {"go": "package shop\n%s\n", "java": "public class Shop {\n%s\n}\n"}

SAME = {
    "py local": ("def f(a):\n  x = a + 1\n  return x", "def f(a):\n  total = a + 1\n  return total"),
    "py private function": (
        "def _a(n):\n  return n\ndef f():\n  return _a(1)",
        "def _b(n):\n  return n\ndef f():\n  return _b(1)",
    ),
    "py moved": ("def _a():\n  return 1\ndef f():\n  return _a()", "def f():\n  return _a()\ndef _a():\n  return 1"),
    "py unused": ("def _a():\n  return 1\ndef f():\n  return 2", "def f():\n  return 2"),
    "py sorted __all__": ("__all__ = ['g', 'f']\nf = g = 1", "__all__ = ['f', 'g']\nf = g = 1"),
    "py spare import": ("import os\ndef f():\n  return 2", "def f():\n  return 2"),
    "py not in": ("def f(a, b):\n  return not a in b", "def f(a, b):\n  return a not in b"),
    "ts shorthand": ("export const f = (a) => ({ a: a });", "export const f = (a) => ({ a });"),
    "ts const": ("export function f() { let a = g(); return a; }", "export function f() { const b = g(); return b; }"),
    "ts braces": ("export function f(a) { if (a) g(); }", "export function f(a) { if (a) { g(); } }"),
    "go local": ("func F(a int) int { x := a; x += 1; return x }", "func F(b int) int { y := b; y++; return y }"),
    "go private function": (
        "func a() int { return 1 }\nfunc F() int { return a() }",
        "func F() int { return b() }\nfunc b() int { return 1 }",
    ),
    "rs local": ("pub fn f(a: u8) -> u8 { let x = a + 1; return x; }", "pub fn f(a: u8) -> u8 { let y = a + 1; y }"),
    "rs shorthand": ("pub fn f(a: u8) -> P { P { a: a } }", "pub fn f(a: u8) -> P { P { a } }"),
    "rs private function": (
        "fn a() -> u8 { 1 }\npub fn f() -> u8 { a() }",
        "fn b() -> u8 { 1 }\npub fn f() -> u8 { b() }",
    ),
    "java local": (
        "public int f(int a) { int x = a; return x; }",
        "public int f(int a) { final int y = a; return y; }",
    ),
    "java private method": (
        "private int a() { return 1; }\npublic int f() { return a(); }",
        "private int b() { return 1; }\npublic int f() { return b(); }",
    ),
}
DIFFERENT = {
    "py half a rename": (
        "def f(a):\n  x = 1\n  y = 2\n  return x - y",
        "def f(a):\n  y = 1\n  x = 2\n  return x - y",
    ),
    "py public parameter": ("def f(a):\n  return a", "def f(b):\n  return b"),
    "py captured global": ("def f():\n  x = 1\n  return x + rate", "def f():\n  rate = 1\n  return rate + rate"),
    "py locals()": ("def f():\n  x = 1\n  return locals()", "def f():\n  y = 1\n  return locals()"),
    "py registered": ("@route\ndef _a():\n  return 1\nB = 1", "B = 1"),
    "py still used": ("def _a():\n  return 1\ndef f():\n  return _a()", "def f():\n  return _a()"),
    "py swapped helpers": (
        "def _a():\n  return 1\ndef _b():\n  return 2\ndef f():\n  return _a() - _b()",
        "def _b():\n  return 1\ndef _a():\n  return 2\ndef f():\n  return _a() - _b()",
    ),
    "py used before it is defined": ("def _a():\n  return 1\nB = _a()", "B = _a()\ndef _a():\n  return 1"),
    "py third-party import": ("import plugin\nB = 1", "B = 1"),
    "ts shorthand key": ("export const f = (a) => ({ a });", "export const f = (b) => ({ b });"),
    "ts reassigned": ("export function f() { let a = 1; a++; }", "export function f() { const a = 1; a++; }"),
    "ts braces take in more": (
        "export function f(a) { if (a) g(); h(); }",
        "export function f(a) { if (a) { g(); h(); } }",
    ),
    "go shadowed": (
        "func F(a int) int { x := 1; if a > 0 { y := 2; _ = y; return x }; return 0 }",
        "func F(a int) int { x := 1; if a > 0 { x := 2; _ = x; return x }; return 0 }",
    ),
    "go init": ("func init() { G() }\nfunc G() {}", "func G() {}"),
    "rs dropped at once": ("pub fn f() { let _guard = lock(); g(); }", "pub fn f() { let _ = lock(); g(); }"),
    "rs in a format string": (
        'pub fn f(a: u8, b: u8) -> String { format!("{a}") }',
        'pub fn f(b: u8, a: u8) -> String { format!("{a}") }',
    ),
    "java hides a field": (
        "int n;\npublic int f() { int x = 1; return x + n; }",
        "int n;\npublic int f() { int n = 1; return n + n; }",
    ),
    "java annotated": ("@PostConstruct private void a() { g(); }\npublic void g() {}", "public void g() {}"),
}


def is_same_program(repo, name, texts):
    language = name.split()[0]
    old, new = ({PATHS[language]: FRAMES.get(language, "%s\n") % text} for text in texts)
    repo.start(old).commit("Tidy up", new)
    return analysis_of(repo).inert


@pytest.mark.parametrize("name", SAME)
def test_these_edits_leave_the_same_program(repo, name):
    assert is_same_program(repo, name, SAME[name])


@pytest.mark.parametrize("name", DIFFERENT)
def test_these_edits_may_change_what_it_does(repo, name):
    assert not is_same_program(repo, name, DIFFERENT[name])


def test_a_private_name_that_another_file_uses_cannot_go(repo):
    repo.start({"shop.py": "def _a():\n  return 1\nB = 1\n", "till.py": "from shop import _a\n"})
    repo.commit("Tidy up", {"shop.py": "B = 1\n"})
    assert not analysis_of(repo).inert


def test_the_same_program_passes_under_the_strict_mode(repo):
    repo.start(SHOP | {"cart.py": "def total(prices):\n    s = sum(prices)\n    return s\n"})
    repo.commit("Name it", {"cart.py": "def total(prices):\n    amount = sum(prices)\n    return amount\n"})
    verdict = kernel("check", repo)
    assert (verdict.outcome, verdict.result) == ("pass", "not-applicable")
