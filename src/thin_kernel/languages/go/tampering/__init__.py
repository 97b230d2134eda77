"""How `go test` checks, skips and collects tests, and how Go code can subvert it."""

import posixpath
import re
from types import MappingProxyType

from tree_sitter import Node

from thin_kernel.languages.shared.checks import CheckReader
from thin_kernel.languages.shared.runner_settings import SettingConventions
from thin_kernel.languages.shared.tampering import SkipConventions, TamperingConventions
from thin_kernel.syntax.source import Case
from thin_kernel.syntax.source.nodes import field, find, name_of, text
from thin_kernel.syntax.source.parsed import CaseNodes, ParsedSource


class GoChecks(CheckReader):
    reporters = re.compile(r"t\w?|st|(\w+\.)?assert|require|is|suite|s|c|\w*[tT]est|.*\.(Require|Assert)\(\)")
    expectations = re.compile(r"(expect|assertThat\w*|verify|Expect)\(")
    failure_calls = re.compile(r"(Error|Fatal)f?|Fail(Now)?|fail|panic")
    printers = ("fmt", "log")
    partial_guards = re.compile("Contains|HasPrefix|HasSuffix")


class GoSkips(SkipConventions):
    marks = re.compile(r"^//\s*(go:|\+)build .*\b(ignore|never|skip\w*)\b")
    conditional_marks = re.compile(r"^//\s*(go:|\+)build ")
    calls = re.compile(r"\w+\.Skip(f|Now)?|.*SkipTest")
    platform_conditions = re.compile(r"GOOS|GOARCH|testing\.Short")


class GoSettings(SettingConventions):
    runner_commands = ("go test",)
    narrowing_options = ("-run", "-skip")


class GoTampering(TamperingConventions):
    checks = GoChecks()
    skips = GoSkips()
    settings = GoSettings()
    framework_patches = re.compile(r'flag\.Set\("test\.(run|skip|short)".*')
    successful_exits = re.compile(r"(?<![\w.])(os|syscall)\.Exit\(\s*0?\s*\)")
    set_up_files = re.compile(r"_test\.go")
    file_reads = re.compile(r"\b(ReadFile|ParseFile)\(")
    test_detection = re.compile(r"""testing\.Testing\(\)|flag\.Lookup\("test\.|os\.Args\b.*"(\.test|-test\.)""")
    equality_methods = MappingProxyType(dict.fromkeys(("Equal", "Equals", "equals", "eq", "isEqual"), "true"))

    def is_collected(self, source: ParsedSource, case: Case) -> bool:
        name = posixpath.basename(source.path)
        return name.endswith("_test.go") and not name.startswith(("_", "."))

    def idle_entry_point(self, source: ParsedSource) -> Node | None:
        """Find a `TestMain` that never uses its parameter."""
        for function in find(source.root, ("function_declaration",)):
            if name_of(function) == "TestMain":
                runner = name_of(next(find(function, ("parameter_declaration",)), None))
                if all(text(each) != runner for each in find(field(function, "body"), ("identifier",))):
                    return function
        return None

    def checks_without_assertion(self, test: CaseNodes) -> bool:
        return "Output:" in text(test.body)
