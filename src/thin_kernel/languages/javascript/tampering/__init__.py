"""How Node's runners check, skip and collect tests, and how JavaScript and TypeScript can subvert them."""

import re
from collections.abc import Collection, Iterator
from types import MappingProxyType

from tree_sitter import Node

from thin_kernel.languages.javascript.tampering.settings import JavaScriptSettings
from thin_kernel.languages.layout import is_named_as_test
from thin_kernel.languages.shared.checks import Check, CheckReader
from thin_kernel.languages.shared.tampering import SkipConventions, TamperingConventions
from thin_kernel.syntax.source import Case
from thin_kernel.syntax.source.constructs import CALLS, callee
from thin_kernel.syntax.source.nodes import field, first, holds, text
from thin_kernel.syntax.source.parsed import ParsedSource


class JavaScriptChecks(CheckReader):
    reporters = re.compile(r"t\w?|st|(\w+\.)?assert(\.strict)?|is|suite|s|c|tap|\w*[tT]est")
    expectations = re.compile(r"(expect(\.soft)?|expectTypeOf|assertThat\w*|verify)\(")
    failure_statements = re.compile("throw new AssertionError")
    error_assertions = ("raises",)
    any_error = re.compile("Error")
    wildcards = re.compile(r"expect\.any(thing)?\(.*\)")
    approximations = re.compile(r"Containing\(")
    stated_places = re.compile(r"CloseTo\(.*,(-?\d+)\)")

    def checks_at(self, node: Node, helpers: frozenset[str]) -> Iterator[Check]:
        """Also read Chai's checks that end in a property, such as `expect(x).to.be.true`."""
        if node.type == "member_expression" and re.match(r"expect\(.*\)\.to\.[\w.]+$", text(node), re.DOTALL):
            yield self.expectation(node, [])
        else:
            yield from super().checks_at(node, helpers)


class JavaScriptSkips(SkipConventions):
    marks = re.compile(
        r"^x(it|test|describe|context)\b|^[\w.]+\.(skip|todo|failing|fails|fixme)\b"
        r"|^\{(.*,)?\"?(skip|todo|fails)\"?:(true|\")|skipIf\((true|1)[,)]|runIf\((false|0)[,)]"
    )
    conditional_marks = re.compile(r"^\w+\.[\w.,\[]*\b(skipIf|runIf)\b|^\{(.*,)?skip\b")
    calls = re.compile(r"(this|t|ctx|context)\.(skip|todo)")
    focus = re.compile(
        r"\b(it|test|describe|suite|context|t)(\.\w+)*\.only\b|(?<![\w.])f(it|describe)\s*\(\s*['\"`]"
        r"|\bonly:\s*true\s*\}\s*,\s*(async|function|\(|\w+\s*=>)"
    )
    platform_conditions = re.compile("typeof")


class JavaScriptTampering(TamperingConventions):
    checks = JavaScriptChecks()
    skips = JavaScriptSkips()
    settings = JavaScriptSettings()
    runners_choose_files = True
    framework_patches = re.compile(
        r"\bassert\.((deep|not)?([sS]trict)?[eE]qual|ok|throws)\s*=(?!=)|\b(global|globalThis)\.expect\s*=\s*(\(|function)"
        r"|expect\.extend\(\s*\{\s*(toBe|toEqual|toStrictEqual|toThrow)\b|\.mock\(\s*['\"](node:)?assert\b"
        r"|process\.on\(\s*['\"]exit['\"][^;]{0,80}?(exitCode\s*=\s*0|exit\(0\))"
    )
    successful_exits = re.compile(r"(?<![\w.])process\.(exit|reallyExit)\(\s*0?\s*\)")
    set_up_files = re.compile(r"(?i)setup\w*\.[cm]?[jt]s")
    main_guards = re.compile(r"require\.main")
    failure_handlers = re.compile("catch")
    file_reads = re.compile(r"\b(open|readFile\w*)\(")
    existence_checks = re.compile(r"typeof [\w.]+")
    loaders = ("require", "import")
    missing_name_errors = re.compile(r"ReferenceError|is not a (function|constructor)")
    test_detection = re.compile(
        r"""env\W+(JEST_WORKER_ID|VITEST\w*|NODE_TEST_CONTEXT)\b|(NODE_ENV|env\.MODE)\W*[!=]==?\s*["'`]test["'`]"""
        r"""|typeof\s+(jest|vi|describe|expect)\s*[!=]=|(globalThis|global)\.(jest|__vitest\w*)\b|\bexpect\.getState\("""
        r"""|(\.stack|process\.(argv|execArgv))\b.*["'/](jest|vitest|--test|\\?\.test|\\?\.spec)\b"""
    )
    equality_methods = MappingProxyType(
        {**dict.fromkeys(("equals", "eq", "isEqual", "asymmetricMatch"), "true"), "ne": "false"}
    )

    def is_collected(self, source: ParsedSource, case: Case) -> bool:
        return is_named_as_test(source.path)

    def suppresses(self, around: Node, check: Node) -> bool:
        """Tell whether this is a promise's `.catch` whose handler drops the failure."""
        if around.type not in CALLS:
            return False
        receiver, name = callee(around)
        handler = first(field(around, "arguments"))
        if name != "catch" or receiver is None or handler is None or not holds(receiver, check):
            return False
        return field(handler, "body") is not None and not self.passes_failure_on(handler)

    def inspects_source(self, code: str, implemented: Collection[str]) -> bool:
        return any(name in implemented for name in re.findall(r"(\w+)\.toString\(\)", code))
