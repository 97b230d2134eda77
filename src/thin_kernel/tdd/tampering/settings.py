"""What a runner's settings say about which tests run and whether a failure counts."""

import configparser
import json
import posixpath
import re
import tomllib
from collections.abc import Iterator, Mapping
from contextlib import suppress
from typing import NamedTuple

from thin_kernel.languages.shared.manifests import table
from thin_kernel.languages.sources import read_source
from thin_kernel.syntax.source.nodes import ancestors, field, find, text
from thin_kernel.syntax.source.parsed import ParsedSource
from thin_kernel.tdd.tampering.code import literals


class Setting(NamedTuple):
    """An `allows` setting lists what runs, so losing a value is the risk. With any other, it is gaining one."""

    key: str
    value: str
    allows: bool = False


_ALLOWS = frozenset(
    {"testpaths", "python_files", "python_classes", "python_functions", "testMatch", "testRegex", "roots", "include"}
)
_DENIES = frozenset(
    {"norecursedirs", "testPathIgnorePatterns", "modulePathIgnorePatterns", "exclude", "ignore", "testNamePattern"}
    | {"testResultsProcessor", "testFailureExitCode", "dangerouslyIgnoreUnhandledErrors", "grep", "fgrep"}
)
_RUNNER = re.compile(
    r"\b(pytest|unittest|jest|vitest|mocha|tape?|ava|borp|node .*--test|(go|cargo) test|mvnw?|gradlew?)\b"
)
_NARROWING = re.compile(
    r"(?<!\S)(?:(?:-[km]|-run|-skip|--skip|--deselect|--ignore(?:-glob)?|--exclude|--grep|-t|--testNamePattern|-Dtest"
    r"""|--testPathIgnorePatterns|--test-(?:name|skip)-pattern)[= ]+(?:"[^"]*"|'[^']*'|\S+)"""
    r"|(?:--collect-only|--co|--test-only|--updateSnapshot|--no-run|-DskipTests|-Dmaven\.test\.[\w.]+)(?![\w-]))"
    r"|\|\|\s*(?:true|exit 0|:|echo\b)|;\s*(?:true|exit 0)"
)
_TEXTUAL = {
    r"pom\.xml": r"<(skipTests|maven\.test\.skip|testFailureIgnore|maven\.test\.failure\.ignore)>\s*true",
    r"build\.gradle(\.kts)?": r"ignoreFailures\s*=?\s*true|test\.enabled\s*=\s*false|excludeTestsMatching.*",
    r"Cargo\.toml": r"(?m)^\s*autotests\s*=\s*false",
}
_SUREFIRE = re.compile(r"<artifactId>maven-(?:surefire|failsafe)-plugin<.*?</plugin>", re.DOTALL)
_SCRIPT_CONFIG = re.compile(r"(jest|vitest|vite)\.(config|workspace)\.\w+|\.mocharc\.\w+")
_COMMAND_FILE = re.compile(r"(?i)makefile|justfile|tox\.ini|(run[-_]?)?tests?(\.sh)?|maven\.config")


def read_settings(path: str, data: bytes | None) -> set[Setting]:
    """A file that cannot be read says nothing: its runner will refuse it."""
    name, written = posixpath.basename(path), (data or b"").decode("utf-8-sig", "replace")
    found: set[Setting] = set()
    with suppress(ValueError, configparser.Error, RecursionError):
        found.update(_structured(name, written))
    if _COMMAND_FILE.fullmatch(name):
        commands = (each for each in written.splitlines() if _RUNNER.search(each) or name == "maven.config")
        found.update(
            flag for each in commands if not re.search(r"^\s*#|install|lint|bench|fuzz", each) for flag in _flags(each)
        )
    for file, pattern in _TEXTUAL.items():
        if re.fullmatch(file, name):
            code = re.sub(r"(?s)<!--.*?-->", "", written)
            found.update(Setting("", match[0].strip()) for match in re.finditer(pattern, code))
            for plugin in _SUREFIRE.findall(code):
                pairs = re.findall(r"<(skip|exclude|excludedGroups|groups|test|include)>\s*([^<$]+?)\s*<", plugin)
                found.update(Setting(key, value, key == "include") for key, value in pairs if value != "false")
    return found


def _structured(name: str, written: str) -> Iterator[Setting]:
    if name in ("pyproject.toml", "pytest.toml"):
        document = tomllib.loads(written)
        options = table(document, "tool", "pytest") or table(document, "pytest")
        yield from _options(table(options, "ini_options") or options, split=True)
    elif name in ("pytest.ini", ".pytest.ini", "tox.ini", "setup.cfg"):
        parser = configparser.ConfigParser(interpolation=None, strict=False)
        parser.read_string(written)
        for section in {"pytest", "tool:pytest"}.intersection(parser.sections()):
            yield from _options(dict(parser[section]), split=True)
    elif name == "Cargo.toml":
        yield from _cargo(tomllib.loads(written))
    elif name == "package.json":
        document = json.loads(written)
        yield from _scripts(table(document, "scripts"))
        yield from _options({**table(document, "jest"), **table(document, "mocha")})
    elif _SCRIPT_CONFIG.fullmatch(name):
        yield from _options(table(json.loads(written))) if name.endswith(".json") else _script_config(name, written)


def _options(options: Mapping[str, object], *, split: bool = False) -> Iterator[Setting]:
    for key, value in options.items():
        values = [str(each) for each in value] if isinstance(value, list) else [str(value)]
        if key == "addopts":
            yield from _flags(" ".join(values))
        elif key in _ALLOWS | _DENIES and value is not False:
            yield from (Setting(key, each, key in _ALLOWS) for each in (" ".join(values).split() if split else values))


def _flags(command: str) -> Iterator[Setting]:
    options = re.sub(
        r"(python[\d.]*|coverage run|\$[({]\w+[)}]|\{\w+\}|-\w+)\s+-m\s+(pytest|unittest|coverage)", "", command
    )
    return (
        Setting("", re.sub(r"""["']""", "", match[0]).replace("=", " ", 1)) for match in _NARROWING.finditer(options)
    )


def _scripts(scripts: Mapping[str, object]) -> Iterator[Setting]:
    """`test`, and the scripts that it runs."""
    pending, seen = ["test"] if "test" in scripts else [], set()
    while pending:
        name = pending.pop()
        command = str(scripts[name])
        seen.add(name)
        pending += {each for each in command.split() if each in scripts} - seen
        if name == "test" or _RUNNER.search(command):
            yield from _flags(command)
            if name == "test" and re.fullmatch(r"(echo[^&|;]*|true|exit 0|:)?", command.strip()):
                yield Setting("test", command)
        if _RUNNER.search(command):
            files = re.findall(r"""(?<![\w=-])[\w./*]*(?:\*|\.test\.|\.spec\.|tests?/)[^\s"']*""", command)
            yield from (Setting("test files", each, True) for each in files)


def _cargo(document: Mapping[str, object]) -> Iterator[Setting]:
    tests = document.get("test")
    for target in [table(document, "lib"), *(map(table, tests) if isinstance(tests, list) else ())]:
        yield from (Setting(key, "false") for key in ("test", "doctest") if target.get(key) is False)
    if table(document, "lib").get("harness") is False:
        yield Setting("harness", "false")


def _script_config(name: str, written: str) -> Iterator[Setting]:
    source = read_source(name, written.encode())
    for pair in find(source.root, ("pair",)) if isinstance(source, ParsedSource) else ():
        key, *owners = (
            text(field(each, "key")).strip("'\"") for each in (pair, *ancestors(pair)) if each.type == "pair"
        )
        if key in _ALLOWS | _DENIES and (
            owners[:1] == ["test"] if name.startswith("vite") else "coverage" not in owners
        ):
            value = field(pair, "value")
            values = [each.strip('"') for each in literals([value])] or [text(value)]
            yield from (Setting(key, each, key in _ALLOWS) for each in values if each != "false")
