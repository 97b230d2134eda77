"""The settings and scripts with which Node's runners leave tests out."""

import json
import re
from collections.abc import Iterator, Mapping

from thin_kernel.languages.shared.manifests import table
from thin_kernel.languages.shared.runner_settings import CommandReader, Setting, SettingConventions, as_words
from thin_kernel.languages.sources import read_source
from thin_kernel.syntax.source.constructs import literals
from thin_kernel.syntax.source.nodes import ancestors, field, find, text
from thin_kernel.syntax.source.parsed import ParsedSource

_ALLOWS = frozenset({"testMatch", "testRegex", "roots", "include"})
_DENIES = frozenset(
    {"testPathIgnorePatterns", "modulePathIgnorePatterns", "exclude", "ignore", "testNamePattern"}
    | {"testResultsProcessor", "testFailureExitCode", "dangerouslyIgnoreUnhandledErrors", "grep", "fgrep"}
)
_CONFIG_FILE = re.compile(r"(jest|vitest|vite)\.(config|workspace)\.\w+|\.mocharc\.\w+")


class JavaScriptSettings(SettingConventions):
    runner_commands = ("jest", "vitest", "mocha", "tape?", "ava", "borp", "node .*--test")
    narrowing_options = (
        "--grep",
        "-t",
        "--testNamePattern",
        "--testPathIgnorePatterns",
        "--test-(?:name|skip)-pattern",
    )
    narrowing_flags = ("--test-only", "--updateSnapshot")
    not_tests = ("node_modules", "Defaults")
    single_files = (r"[^*]*\.(test|spec)\.\w+",)

    def read(self, name: str, text: str, commands: CommandReader) -> Iterator[Setting]:
        if name == "package.json":
            document = json.loads(text)
            yield from _scripts(table(document, "scripts"), commands)
            yield from _options({**table(document, "jest"), **table(document, "mocha")})
        elif _CONFIG_FILE.fullmatch(name):
            yield from _options(table(json.loads(text))) if name.endswith(".json") else _config_script(name, text)


def _options(options: Mapping[str, object]) -> Iterator[Setting]:
    for key, value in options.items():
        if key in _ALLOWS | _DENIES and value is not False:
            yield from (Setting(key, each, key in _ALLOWS) for each in as_words(value))


def _scripts(scripts: Mapping[str, object], commands: CommandReader) -> Iterator[Setting]:
    """Read the `test` script, and the scripts that it runs."""
    pending, seen = ["test"] if "test" in scripts else [], set()
    while pending:
        name = pending.pop()
        command = str(scripts[name])
        seen.add(name)
        pending += {each for each in command.split() if each in scripts} - seen
        if name == "test" or commands.runs_tests(command):
            yield from commands.narrowing(command)
        if name == "test" and re.fullmatch(r"(echo[^&|;]*|true|exit 0|:)?", command.strip()):
            yield Setting("test", command)
        if commands.runs_tests(command):
            files = re.findall(r"""(?<![\w=-])[\w./*]*(?:\*|\.test\.|\.spec\.|tests?/)[^\s"']*""", command)
            yield from (Setting("test files", each, allows=True) for each in files)


def _config_script(name: str, written: str) -> Iterator[Setting]:
    source = read_source(name, written.encode())
    for pair in find(source.root, ("pair",)) if isinstance(source, ParsedSource) else ():
        key, *owners = (
            text(field(each, "key")).strip("'\"") for each in (pair, *ancestors(pair)) if each.type == "pair"
        )
        is_for_tests = owners[:1] == ["test"] if name.startswith("vite") else "coverage" not in owners
        if key in _ALLOWS | _DENIES and is_for_tests:
            value = field(pair, "value")
            values = [each.strip('"') for each in literals([value])] or [text(value)]
            yield from (Setting(key, each, key in _ALLOWS) for each in values if each != "false")
