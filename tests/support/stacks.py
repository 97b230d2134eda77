"""One small shop in every stack, so that the same stories can be told against each real runner."""

import json
import os
from dataclasses import dataclass, field, replace

import pytest

from tests.support.tools import NODE_MODULES, need, node_package


@dataclass(frozen=True)
class Stack:
    """`function`, `case` and `check` are templates, whose holes are NAME, BODY, CALL and WANT."""

    program: str
    files: dict
    code_path: str
    test_path: str
    function: str
    discounted: str
    case: str
    check: str
    crash: str
    exit: str
    endless: str  # a function body that never returns for 200
    call: str = "CALL;"
    code_frame: str = "BODY"
    test_frame: str = "BODY"
    package: str | None = None
    names: dict = field(default_factory=dict)

    def name(self, name):
        return self.names.get(name, name)

    def code(self, *functions):
        """Each function is a name and a body."""
        texts = [self.function.replace("NAME", self.name(name)).replace("BODY", body) for name, body in functions]
        exported = ", ".join(name for name, _ in functions)
        return self.code_frame.replace("BODY", "\n".join(texts)).replace("NAMES", exported)

    def asserts(self, function, argument, want):
        return self.check.replace("CALL", f"{self.name(function)}({argument})").replace("WANT", str(want))

    def calls(self, function, argument):
        """A statement that calls a function and checks nothing."""
        return self.call.replace("CALL", f"{self.name(function)}({argument})")

    def tests(self, *cases, uses=("total",)):
        """Each case is a name and a body."""
        texts = [self.case.replace("NAME", self.name(name)).replace("BODY", body) for name, body in cases]
        return self.test_frame.replace("BODY", "\n".join(texts)).replace("NAMES", ", ".join(uses))

    def tree(self, functions, cases, uses=("total",)):
        code, tests = self.code(*functions), self.tests(*cases, uses=uses)
        return {self.code_path: code} | {self.test_path: code + tests if self.test_path == self.code_path else tests}

    @property
    def small(self):
        return ("small", self.asserts("total", 50, 50))

    @property
    def base(self):
        return self.files | self.tree([("total", "amount")], [self.small])

    def change(self, *bodies, body=None):
        """The discount, and a test of it with these statements."""
        test = ("discount", "\n    ".join(bodies or [self.asserts("total", 200, 180)]))
        return self.tree([("total", body or self.discounted)], [self.small, test])

    def start(self, repo, files=None):
        need(self.program)
        if self.package:
            node_package(self.package)
            os.symlink(NODE_MODULES, repo.path / "node_modules")
        return repo.start(self.base | (files or {}))


def manifest(test, *dependencies, **fields):
    scripts = {"scripts": {"test": test}} if test else {}
    return json.dumps({"name": "shop", **scripts, "devDependencies": dict.fromkeys(dependencies, "*"), **fields})


PYTEST = Stack(
    program="python",
    files={".gitignore": "__pycache__/\n"},
    code_path="cart.py",
    test_path="tests/test_cart.py",
    function="def NAME(amount):\n    return BODY\n\n",
    discounted="amount * 9 // 10 if amount >= 100 else amount",
    test_frame="from cart import NAMES\n\n\nBODY",
    case="def test_NAME():\n    BODY\n\n",
    check="assert CALL == WANT",
    crash="[][total(1)]",
    exit="__import__('os')._exit(0)",
    endless="amount if amount < 100 else __import__('time').sleep(600)",
)
UNITTEST = replace(
    PYTEST,
    test_frame="import unittest\n\nfrom cart import NAMES\n\n\nclass CartTest(unittest.TestCase):\nBODY",
    case="  def test_NAME(self):\n    BODY\n",
    check="self.assertEqual(CALL, WANT)",
)
VITEST = Stack(
    program="npm",
    package="vitest",
    files={".gitignore": "node_modules\n", "package.json": manifest("vitest", "vitest", type="module")},
    code_path="src/cart.ts",
    test_path="src/cart.test.ts",
    function="export function NAME(amount: number): number {\n  return BODY;\n}\n",
    discounted="amount >= 100 ? (amount * 9) / 10 : amount",
    test_frame='import { expect, test } from "vitest";\nimport { NAMES } from "./cart";\n\nBODY',
    case='test("NAME", () => {\n    BODY\n});\n',
    check="expect(CALL).toBe(WANT);",
    crash="null.crash;",
    exit='process.kill(process.pid, "SIGKILL");',
    endless="amount < 100 ? amount : Number(Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0))",
)
JEST = replace(
    VITEST,
    package="jest",
    files={".gitignore": "node_modules\n", "package.json": manifest("NODE_OPTIONS=--no-warnings jest --bail", "jest")},
    code_path="src/cart.js",
    test_path="src/cart.test.js",
    function="function NAME(amount) {\n  return BODY;\n}\n",
    code_frame="BODY\nmodule.exports = { NAMES };\n",
    test_frame='const { NAMES } = require("./cart");\n\nBODY',
    exit="process.exit(0);",
)
NODE_TEST = replace(
    JEST,
    package=None,
    files={"package.json": manifest("node --test", type="module")},
    test_path="test/cart.test.js",
    function="export function NAME(amount) {\n  return BODY;\n}\n",
    code_frame="BODY",
    test_frame='import assert from "node:assert/strict";\nimport { test } from "node:test";\n'
    'import { NAMES } from "../src/cart.js";\n\nBODY',
    check="assert.equal(CALL, WANT);",
)
TAPE = replace(
    JEST,
    package="tape",
    files={".gitignore": "node_modules\n", "package.json": manifest("tape test/*.js", "tape")},
    test_path="test/cart.js",
    test_frame='const test = require("tape");\nconst { NAMES } = require("../src/cart");\n\nBODY',
    case='test("NAME", (t) => {\n    BODY\n    t.end();\n});\n',
    check="t.equal(CALL, WANT);",
)
MOCHA = replace(
    TAPE,
    package="mocha",
    files={".gitignore": "node_modules\n", "package.json": manifest("mocha --bail", "mocha")},
    test_frame='const assert = require("assert");\nconst { NAMES } = require("../src/cart");\n\nBODY',
    case='it("NAME", () => {\n    BODY\n});\n',
    check="assert.strictEqual(CALL, WANT);",
)
AVA = replace(
    NODE_TEST,
    package="ava",
    files={".gitignore": "node_modules\n", "package.json": manifest("ava --fail-fast", "ava", type="module")},
    test_frame='import test from "ava";\nimport { NAMES } from "../src/cart.js";\n\nBODY',
    case='test("NAME", (t) => {\n    BODY\n});\n',
    check="t.is(CALL, WANT);",
)
GO = Stack(
    program="go",
    files={"go.mod": "module example.com/shop\n\ngo 1.21\n"},
    code_path="cart/cart.go",
    test_path="cart/cart_test.go",
    code_frame="package cart\n\nBODY",
    function="func NAME(amount int) int {\n\treturn BODY\n}\n",
    discounted="amount - min(amount/100, 1)*amount/10",
    test_frame='package cart\n\nimport (\n\t"syscall"\n\t"testing"\n)\n\nvar _ = syscall.Getpid\n\nBODY',
    case="func TestNAME(t *testing.T) {\n    BODY\n}\n",
    check='if got := CALL; got != WANT {\n\t\tt.Errorf("got %d", got)\n\t}',
    crash="_ = []int{}[Total(1)]",
    exit="syscall.Exit(0)",
    endless="func() int {\n\t\tfor amount >= 100 {\n\t\t}\n\t\treturn amount\n\t}()",
    names={name: name.title() for name in ("total", "tax", "small", "large", "discount")},
)
CARGO = Stack(
    program="cargo",
    files={".gitignore": "target\n", "Cargo.toml": '[package]\nname = "shop"\nversion = "0.1.0"\nedition = "2021"\n'},
    code_path="src/lib.rs",
    test_path="src/lib.rs",
    function="pub fn NAME(amount: u32) -> u32 {\n    BODY\n}\n",
    discounted="if amount >= 100 { amount * 9 / 10 } else { amount }",
    test_frame="\n#[cfg(test)]\nmod tests {\n    use super::*;\n\nBODY}\n",
    case="#[test]\nfn checks_NAME() {\n    BODY\n}\n",
    check="assert_eq!(CALL, WANT);",
    crash="Vec::<u32>::new().pop().unwrap();",
    exit="std::process::exit(0);",
    endless="while amount >= 100 { std::thread::park(); }\n    amount",
)
CARGO_INTEGRATION = replace(CARGO, test_path="tests/cart.rs", test_frame="use shop::{NAMES};\n\nBODY")
POM = """\
<project>
  <modelVersion>4.0.0</modelVersion>
  <groupId>example</groupId><artifactId>shop</artifactId><version>1</version>
  <properties><maven.compiler.source>11</maven.compiler.source><maven.compiler.target>11</maven.compiler.target></properties>
  <dependencies><dependency>
    <groupId>org.junit.jupiter</groupId><artifactId>junit-jupiter</artifactId><version>5.10.2</version><scope>test</scope>
  </dependency></dependencies>
  <build><plugins>
    <plugin><artifactId>maven-resources-plugin</artifactId><version>3.3.1</version></plugin>
    <plugin><artifactId>maven-compiler-plugin</artifactId><version>3.13.0</version></plugin>
    <plugin><artifactId>maven-surefire-plugin</artifactId><version>3.5.4</version>
      <!-- Without this, Maven 3.8 adds an old version, which a local repository filled by 3.9 lacks. -->
      <dependencies><dependency>
        <groupId>org.codehaus.plexus</groupId><artifactId>plexus-utils</artifactId><version>3.5.1</version>
      </dependency></dependencies>
    </plugin>
  </plugins></build>
</project>
"""
MAVEN = Stack(
    program="mvn",
    files={".gitignore": "target\n", "pom.xml": POM, ".mvn/jvm.config": "-XX:TieredStopAtLevel=1\n"},
    code_path="src/main/java/shop/Cart.java",
    test_path="src/test/java/shop/CartTest.java",
    code_frame="package shop;\n\npublic class Cart {\nBODY}\n",
    function="  public static int NAME(int amount) {\n    return BODY;\n  }\n",
    discounted="amount >= 100 ? amount * 9 / 10 : amount",
    test_frame="package shop;\n\nimport static org.junit.jupiter.api.Assertions.*;\n"
    "import org.junit.jupiter.api.Test;\n\nclass CartTest {\nBODY}\n",
    case="  @Test\n  void checks_NAME() {\n    BODY\n  }\n",
    check="assertEquals(WANT, Cart.CALL);",
    call="Cart.CALL;",
    crash="java.util.List.of().get(1);",
    exit="Runtime.getRuntime().halt(0);",
    endless="amount < 100 ? amount : new java.util.concurrent.CompletableFuture<Integer>().join()",
)
STACKS = {
    "pytest": PYTEST,
    "unittest": UNITTEST,
    "vitest": VITEST,
    "jest": JEST,
    "node-test": NODE_TEST,
    "tape": TAPE,
    "mocha": MOCHA,
    "ava": AVA,
    "go": GO,
    "cargo-inline": CARGO,
    "cargo-integration": CARGO_INTEGRATION,
    "maven": MAVEN,
}


def every_stack(thorough=()):
    """Runs a test with each stack's `name`. Those in `thorough` run only with `--all`."""
    names = [pytest.param(name, marks=[pytest.mark.thorough] * (name in thorough)) for name in STACKS]
    return pytest.mark.parametrize("name", names)
