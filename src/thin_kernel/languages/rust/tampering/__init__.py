"""How `cargo test` checks and skips tests, and how Rust code can subvert it."""

import re
import tomllib
from collections.abc import Iterator
from types import MappingProxyType

from tree_sitter import Node

from thin_kernel.languages.shared.checks import CheckReader
from thin_kernel.languages.shared.manifests import table
from thin_kernel.languages.shared.runner_settings import CommandReader, Setting, SettingConventions
from thin_kernel.languages.shared.tampering import SkipConventions, TamperingConventions
from thin_kernel.syntax.source.constructs import CALLS, callee
from thin_kernel.syntax.source.nodes import text
from thin_kernel.syntax.source.parsed import CaseNodes


class RustChecks(CheckReader):
    expectations = re.compile(r"(expect|verify)\(")
    failure_calls = re.compile("fail|panic|unreachable")


class RustSkips(SkipConventions):
    marks = re.compile(r"^#\[(ignore|should_panic|cfg\((any\(\)|false|FALSE|not\(test\))\))")
    conditional_marks = re.compile(r"^#\[(cfg\((?!test\))|cfg_attr\(.*ignore)")
    platform_conditions = re.compile("cfg!")


class RustSettings(SettingConventions):
    runner_commands = ("cargo test",)
    narrowing_options = ("--skip",)
    narrowing_flags = ("--no-run",)

    def read(self, name: str, text: str, commands: CommandReader) -> Iterator[Setting]:
        if name != "Cargo.toml":
            return
        yield from (Setting("", match[0].strip()) for match in re.finditer(r"(?m)^\s*autotests\s*=\s*false", text))
        document = tomllib.loads(text)
        tests = document.get("test")
        for target in [table(document, "lib"), *(map(table, tests) if isinstance(tests, list) else ())]:
            yield from (Setting(key, "false") for key in ("test", "doctest") if target.get(key) is False)
        if table(document, "lib").get("harness") is False:
            yield Setting("harness", "false")


class RustTampering(TamperingConventions):
    checks = RustChecks()
    skips = RustSkips()
    settings = RustSettings()
    inline_test_marker = b"#[test]"
    framework_patches = re.compile(r"macro_rules!\s+assert(_eq|_ne)?\s")
    successful_exits = re.compile(r"(?<![\w.])(std::)?process::exit\(\s*0?\s*\)")
    file_reads = re.compile(r"\b(open|read_to_string)\(|include_str!")
    test_detection = re.compile(
        r"""cfg!\(\s*(not\(\s*)?test\s*\)|#\[cfg\((not\()?test\)+\](?!\s*(pub\b|use\b|extern\b|#|\w+\s*:))"""
    )
    equality_methods = MappingProxyType({"eq": "true", "equals": "true", "ne": "false"})

    def suppresses(self, around: Node, check: Node) -> bool:
        return around.type in CALLS and callee(around)[1] == "catch_unwind"

    def checks_without_assertion(self, test: CaseNodes) -> bool:
        return any(re.search(r"should_panic|expected\s*=", text(mark)) for mark in test.marks)
