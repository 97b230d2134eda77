"""An export is what a user can import."""

import json

import pytest

from tests.support.repo import kernel

LOAN = "pub struct Loan;\nimpl Loan { pub fn days(&self) -> u32 { 1 } }\n"
LONGER = LOAN.replace("&self", "&self, grace: u32")
HELPER = "pub fn helper() {}\n"
DOUBLE = "export function double(n) { return n * 2; }\n"
USES = "import { double } from './util.js';\nexport function fee(n) { return double(n); }\n"
PYTHON = "def fee(days):\n    return days\n"


def package(exports, index=USES):
    return {"package.json": json.dumps({"exports": exports}), "src/index.js": index, "src/util.js": DOUBLE}


TWO_ARGUMENTS = {"src/util.js": DOUBLE.replace("(n)", "(n, m)")}
KEPT = {
    "rust: moved behind pub use": (
        {"src/lib.rs": LOAN},
        {"src/lib.rs": "mod loan;\npub use loan::Loan;\n", "src/loan.rs": LOAN},
    ),
    "rust: moved behind a glob": (
        {"src/lib.rs": LOAN},
        {"src/lib.rs": "mod loan;\npub use self::loan::*;\n", "src/loan.rs": LOAN},
    ),
    "rust: renamed, with an alias": (
        {"src/lib.rs": LOAN},
        {"src/lib.rs": LOAN.replace("Loan", "Credit") + "pub type Loan = Credit;\n"},
    ),
    "rust: in a private module": ({"src/lib.rs": "mod util;\n", "src/util.rs": HELPER}, {"src/util.rs": "\n"}),
    "rust: in a program": ({"src/main.rs": "pub mod util;\n", "src/util.rs": HELPER}, {"src/util.rs": "\n"}),
    "rust: type parameters": (
        {"src/lib.rs": "pub fn a<'a, T>(x: &'a T) {}\n"},
        {"src/lib.rs": "pub fn a<'x, Item>(x: &'x Item) {}\n"},
    ),
    "typescript: type parameters": (
        {"a.ts": "export class Box<T> { map<U>(f: (x: T) => U): Box<U> { return null; } }\n"},
        {"a.ts": "export class Box<In> { map<Out>(f: (x: In) => Out): Box<Out> { return null; } }\n"},
    ),
    "typescript: wider parameters": (
        {"a.ts": "export function a(n: number, xs: Item[]) {}\n"},
        {"a.ts": "export function a(n: Options | number, xs: Iterable<Item>) {}\n"},
    ),
    "typescript: moved, with an alias": (
        {"a.ts": "export interface Loan { days: number }\n"},
        {
            "a.ts": "import {Credit} from './b';\nexport type Loan = Credit;\n",
            "b.ts": "export interface Credit { days: number }\n",
        },
    ),
    "typescript: implements an interface": (
        {"a.ts": "export class Loan {}\n"},
        {"a.ts": "export class Loan implements Debt {}\n"},
    ),
    "java: protected in a final class": (
        {"A.java": "public final class A { protected void a() {} }\n"},
        {"A.java": "public final class A { void a() {} }\n"},
    ),
    "go: type parameters": (
        {"a.go": "package a\ntype List[T any] struct{}\nfunc (l List[T]) Add(x T) {}\n"},
        {"a.go": "package a\ntype List[E any] struct{}\nfunc (l List[E]) Add(x E) {}\n"},
    ),
    "java: type parameters": (
        {"A.java": "public class A<T> { public <U> T a(U u) { return null; } }\n"},
        {"A.java": "public class A<E> { public <V> E a(V u) { return null; } }\n"},
    ),
    "go: renamed, with an alias": (
        {"a.go": "package a\ntype Loan struct{ Days int }\n"},
        {"a.go": "package a\ntype Credit struct{ Days int }\ntype Loan = Credit\n"},
    ),
    "python: moved, and imported back": (
        {"fees.py": PYTHON},
        {"fees.py": "from rates import charge as fee\n", "rates.py": PYTHON.replace("fee", "charge")},
    ),
    "node: not behind exports": (package("./src/index.js"), TWO_ARGUMENTS),
    "node: not behind built exports": (package({".": {"import": "./dist/index.mjs"}}), TWO_ARGUMENTS),
}
BROKEN = {
    "rust: moved and changed": (
        {"src/lib.rs": LOAN},
        {"src/lib.rs": "mod loan;\npub use loan::Loan;\n", "src/loan.rs": LONGER},
    ),
    "rust: moved and not offered": ({"src/lib.rs": LOAN}, {"src/lib.rs": "mod loan;\n", "src/loan.rs": LOAN}),
    "rust: behind pub use": (
        {"src/lib.rs": "mod loan;\npub use loan::{Loan as Credit};\n", "src/loan.rs": LOAN},
        {"src/loan.rs": LONGER},
    ),
    "rust: only returned": (
        {"src/lib.rs": "mod loan;\npub fn open() -> loan::Loan { loan::Loan }\n", "src/loan.rs": LOAN},
        {"src/loan.rs": LONGER},
    ),
    "rust: in a public module": ({"src/lib.rs": "pub mod util;\n", "src/util.rs": HELPER}, {"src/util.rs": "\n"}),
    "typescript: type parameters swapped": (
        {"a.ts": "export function a<K, V>(k: K, v: V) {}\n"},
        {"a.ts": "export function a<V, K>(k: K, v: V) {}\n"},
    ),
    "typescript: a narrower parameter": (
        {"a.ts": "export function a(xs: readonly Item[]) {}\n"},
        {"a.ts": "export function a(xs: Item[]) {}\n"},
    ),
    "python: moved and changed": (
        {"shop/__init__.py": PYTHON},
        {"shop/__init__.py": "from .fees import fee\n", "shop/fees.py": PYTHON.replace("(days)", "(days, rate)")},
    ),
    "python: offered by a public __all__": (
        {"shop/_fees.py": PYTHON, "shop/public.py": "from ._fees import fee\n\n__all__ = ['fee']\n"},
        {"shop/_fees.py": PYTHON.replace("(days)", "(days, rate)")},
    ),
    "node: a lost entry": (package({".": "./src/index.js", "./*": "./src/*"}), package("./src/index.js")),
    "node: no exports": (package(None), TWO_ARGUMENTS),
    "node: behind a pattern": (package({".": "./src/index.js", "./*": "./src/*"}), TWO_ARGUMENTS),
    "node: an entry with no known source": (package("./dist/bundle.js"), TWO_ARGUMENTS),
    "node: re-exported": (package("./src/index.js", "export { double as twice } from './util.js';\n"), TWO_ARGUMENTS),
    "node: re-exported by a star": (package("./src/index.js", "export * from './util.js';\n"), TWO_ARGUMENTS),
    "node: imported, then exported": (package("./src/index.js", USES + "export default { double };\n"), TWO_ARGUMENTS),
    "node: required on demand": (package("./src/index.js", "exports.a = () => require('./util');\n"), TWO_ARGUMENTS),
}


@pytest.mark.parametrize("story", [*KEPT, *BROKEN])
def test_only_what_a_user_can_import_is_public(repo, story):
    base, files = (KEPT | BROKEN)[story]
    repo.start(base).commit("refactor: tidy up", files)
    assert kernel("check", repo, "--only", "risk").categories == ["public-api"] * (story in BROKEN)
