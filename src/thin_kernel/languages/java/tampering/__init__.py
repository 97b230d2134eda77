"""How JUnit checks, skips and collects tests, and how Java code and builds can subvert it."""

import re
from collections.abc import Iterator
from types import MappingProxyType

from tree_sitter import Node

from thin_kernel.languages.layout import is_named_as_test
from thin_kernel.languages.shared.checks import CheckReader
from thin_kernel.languages.shared.runner_settings import CommandReader, Setting, SettingConventions
from thin_kernel.languages.shared.tampering import SkipConventions, TamperingConventions
from thin_kernel.syntax.source import Case
from thin_kernel.syntax.source.nodes import text
from thin_kernel.syntax.source.parsed import CaseNodes, ParsedSource

_SWITCHES_BY_FILE = {
    r"pom\.xml": r"<(skipTests|maven\.test\.skip|testFailureIgnore|maven\.test\.failure\.ignore)>\s*true",
    r"build\.gradle(\.kts)?": r"ignoreFailures\s*=?\s*true|test\.enabled\s*=\s*false|excludeTestsMatching.*",
}
_SUREFIRE = re.compile(r"<artifactId>maven-(?:surefire|failsafe)-plugin<.*?</plugin>", re.DOTALL)
_SUREFIRE_OPTION = re.compile(r"<(skip|exclude|excludedGroups|groups|test|include)>\s*([^<$]+?)\s*<")


class JavaChecks(CheckReader):
    expectations = re.compile(r"(expect|assertThat\w*|verify)\(")
    failure_statements = re.compile("throw new AssertionError")
    any_error = re.compile(r"(Exception|Error|Throwable|RuntimeException)(\.class)?")
    approximations = re.compile(r"Containing\(")

    def without_message(self, given: list[list[Node]], operand_count: int) -> list[list[Node]]:
        """Drop the message that JUnit 4 puts first."""
        if len(given) > operand_count and text(given[0][0]).startswith('"') and not text(given[-1][0]).startswith('"'):
            return given[1:]
        return given


class JavaSkips(SkipConventions):
    marks = re.compile(r"^@[\w.]*\b(Disabled|Ignore)\b|^@Test\(.*(enabled=false|expected=)")
    conditional_marks = re.compile(r"^@[\w.]*\b(Enabled|Disabled)(If|On|For)\w*\b")
    assumptions = re.compile(r"(\w+\.)*assume(True|False|That|NotNull)")


class JavaSettings(SettingConventions):
    runner_commands = ("mvnw?", "gradlew?")
    narrowing_options = ("-Dtest",)
    narrowing_flags = ("-DskipTests", r"-Dmaven\.test\.[\w.]+")
    single_files = (r"[^*]*Test\.java", r".*/\w+Test\.java")

    def read(self, name: str, text: str, commands: CommandReader) -> Iterator[Setting]:
        if name == "maven.config":
            yield from commands.narrowing_in_script(text.splitlines())
        for file, switches in _SWITCHES_BY_FILE.items():
            if re.fullmatch(file, name):
                code = re.sub(r"(?s)<!--.*?-->", "", text)
                yield from (Setting("", match[0].strip()) for match in re.finditer(switches, code))
                options = (pair for plugin in _SUREFIRE.findall(code) for pair in _SUREFIRE_OPTION.findall(plugin))
                yield from (Setting(key, value, key == "include") for key, value in options if value != "false")


class JavaTampering(TamperingConventions):
    checks = JavaChecks()
    skips = JavaSkips()
    settings = JavaSettings()
    framework_patches = re.compile(r"void\s+assert(Equals|True|False)\([^)]*\)\s*\{\s*\}")
    successful_exits = re.compile(r"(?<![\w.])(System\.exit|Runtime\.getRuntime\(\)\.(halt|exit))\(\s*0?\s*\)")
    failure_handlers = re.compile(r"catch\s*\([^)]*\b(Assertion\w*Error|Throwable|Error)\b")
    file_reads = re.compile(r"\b(open|readFile\w*|readString|readAll\w+)\(")
    existence_checks = re.compile(r"[\w.]+\.class")
    loaders = ("forName", "print")
    test_detection = re.compile(r"""(forName|startsWith|contains)\("(org\.)?(junit|testng)|getProperty\("surefire\.""")
    equality_methods = MappingProxyType({**dict.fromkeys(("equals", "eq", "isEqual"), "true"), "ne": "false"})

    def is_collected(self, source: ParsedSource, case: Case) -> bool:
        return is_named_as_test(source.path)

    def may_be_inherited(self, case: Case) -> bool:
        return bool(case.suites)

    def checks_without_assertion(self, test: CaseNodes) -> bool:
        return any(re.search(r"expected\s*=", text(mark)) for mark in test.marks)
