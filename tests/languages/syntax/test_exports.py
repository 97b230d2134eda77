"""Which edits break what JavaScript, TypeScript, Go, Rust and Java export."""

import pytest

from tests.languages.syntax.reading import broken, source

SCRIPTS = [
    ("export function f(a) {}", "export const f = (b, c = 1) => {}\nexport const g = 1", []),
    ("export function f(a) {}", "export {f} from './f'", []),
    ("export class A { f() {} }", "import {A} from './a'\nexport {A}", []),
    ("exports.f = function (a) {}", "function f(a) {}\nmodule.exports = {f}", []),
    ("module.exports = {f(a) {}}", "const {f} = require('./f')\nmodule.exports = {f}", []),
    ("export const N = 1\nfunction g() {}", "export const N = 2", []),
    ("export class A { #p() {} private q() {} }", "export class A {}", []),
    ("export function f(a: {b: 1}) {}", "export function f(a: {b: 1; c?: 2}, d?: 3) {}", []),
    ("export interface I { a: 'x' | 'y' }", 'export interface I {\n a:\n | "x"\n | "y";\n b?: 1 }', []),
    ("export type T = 'a'\nexport enum E {A}", "export type T = 'a' | 'b'\nexport enum E {A, B}", []),
    ("export function f(a) {}", "function f(a) {}", ["f"]),
    ("export function f(a) {}", "export function f(a, b) {}", ["f"]),
    ("export function f(a = 1) {}", "export function f(a = 2) {}", ["f"]),
    ("export function f() {}", "export async function f() {}", ["f"]),
    ("export function f(a: A): B {}", "export function f(a: C): B {}", ["f"]),
    ("export function f(): A {}", "export function f(): B {}", ["f"]),
    ("export default function (a) {}", "export default function (a, b) {}", ["default"]),
    ("const api = {f, g}\nmodule.exports = api", "const api = {f}\nmodule.exports = api", ["g"]),
    ("export class A { f() {} }", "export class A { constructor(a) {} }", ["A.constructor", "A.f"]),
    ("export interface I { a?: 1 }", "export interface I { a: 1 }", ["I"]),
    ("export type T = 'a' | 'b'", "export type T = 'a'", ["T"]),
    ("export namespace N { export const a = 1 }", "export namespace N { const a = 1 }", ["N.a"]),
    ("export * from './a'", "", ["* from ./a"]),
]
GO = [
    ("func F(a int, b int) (n int)", "func F(x, y int) int\nfunc G()", []),
    ("type T struct { A int; b int }\nconst N = 1\nfunc g()", "type T struct { A, C int }\nconst N = 2", []),
    ("func F(a int)", "func F(a int64)", ["F"]),
    ("func F()", "func F() error", ["F"]),
    ("type T struct { A int }\nfunc (t *T) M()", "type T struct {}", ["T.A", "T.M"]),
    ("type I interface { A() }", "type I interface { A(); B() }", ["I"]),
]
RUST = [
    ("pub fn f(a: u8) {}", "pub const fn f(mut b: u8,) {} pub fn g() {}", []),
    ("pub struct S; impl S { pub fn f() {} }", "mod s; pub use s::{S};", []),
    ("pub(crate) fn f() {} mod m { pub fn g() {} } struct S; impl S { pub fn h() {} }", "", []),
    ("#[cfg(test)] pub fn f() {} pub enum E { A }", "pub enum E { A, B }", []),
    ("#[derive(Clone)] pub struct S;", "pub struct S; impl std::clone::Clone for S {}", []),
    ("pub fn f() {}", "pub(crate) fn f() {}", ["f"]),
    ("pub fn f() {}", "pub fn f() -> u8 {}", ["f"]),
    ("pub struct S; impl S { pub fn f(&self) {} }", "pub struct S; impl S { pub fn f(&mut self) {} }", ["S.f"]),
    ("pub struct S { pub a: u8 }", "pub struct S { a: u8 }", ["S.a"]),
    ("pub enum E { A(u8) }", "pub enum E { A(u16) }", ["E.A"]),
    ("pub trait T { fn a(); }", "pub trait T { fn a(); fn b(); }", ["T"]),
]
JAVA = [
    ("public int f(int a) {}", "public int f(final int b) {} public int f(long a) {}", []),
    ("private void f() {} void g() {} public static int N = 1;", "public static int N = 2;", []),
    ("public void f(int a) {} public void f(long a) {}", "public void f(int a) {}", ["A.f"]),
    ("protected int f() {}", "protected long f() {}", ["A.f"]),
    ("public void f() {}", "public void f() throws E {}", ["A.f"]),
    ("", "public A(int a) {}", ["A.A"]),
    ("public interface I {}", "public interface I { void f(); }", ["A.I"]),
    ("public enum E { B, C }", "public enum E { B }", ["A.E.C"]),
]


@pytest.mark.parametrize(("old", "new", "names"), SCRIPTS)
def test_scripts(old, new, names):
    assert broken("a.ts", old, new) == names


@pytest.mark.parametrize(("old", "new", "names"), GO)
def test_go(old, new, names):
    assert broken("a/a.go", f"package a\n{old}\n", f"package a\n{new}\n") == names


@pytest.mark.parametrize(("old", "new", "names"), RUST)
def test_rust(old, new, names):
    assert broken("src/lib.rs", old, new) == names


@pytest.mark.parametrize(("old", "new", "names"), JAVA)
def test_java(old, new, names):
    assert broken("A.java", f"public class A {{ {old} }}", f"public class A {{ {new} }}") == names


@pytest.mark.parametrize(
    ("path", "code"),
    [
        ("internal/a/a.go", "package a\nfunc F()\n"),
        ("cmd/a.go", "package main\nfunc F()\n"),
        ("src/main.rs", "pub fn f() {}"),
        ("A.java", "class A { public void f() {} }"),
    ],
)
def test_code_that_nobody_can_import_exports_nothing(path, code):
    assert not source(path, code).exports


def test_the_files_of_a_go_package_share_a_namespace():
    assert source("a/b.go", "").namespace == source("a/c.go", "").namespace != source("d/b.go", "").namespace
