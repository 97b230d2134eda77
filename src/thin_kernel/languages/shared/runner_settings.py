"""What a runner's settings say about which tests run, and whether a failure counts."""

import re
from collections.abc import Iterator, Mapping, Sequence
from types import MappingProxyType
from typing import NamedTuple

from thin_kernel.languages.shared.paths import Patterns
from thin_kernel.languages.shared.patterns import any_of

_IGNORES_FAILURE = r"\|\|\s*(?:true|exit 0|:|echo\b)|;\s*(?:true|exit 0)"
_OPTION_VALUE = r"""[= ]+(?:"[^"]*"|'[^']*'|\S+)"""


class Setting(NamedTuple):
    """A setting is one value of a key, or, with an empty key, one option of a command.

    A setting that `allows` lists what runs, so losing a value is the risk. With any other, the risk is gaining one.
    """

    key: str
    value: str
    allows: bool = False


class SettingConventions:
    """These say how a language's runners are told to leave tests out. A language overrides what applies to it."""

    runner_commands: Patterns = ()
    runner_prefixes: Patterns = ()  # the words that start a runner, where they look like a narrowing option
    narrowing_options: Patterns = ()  # that take a value
    narrowing_flags: Patterns = ()  # that take none
    command_files: Patterns = ()  # the names of files that hold shell commands
    not_tests: Patterns = ()  # parts of the paths that hold no tests, so that leaving them out is harmless
    single_files: Patterns = ()  # values that name one test file
    default_names: Mapping[str, str] = MappingProxyType({})  # by key, a name that the runner collects by default
    marker_options: Mapping[str, str] = MappingProxyType({})  # by option, what a test writes before a marker's name

    def read(self, name: str, text: str, commands: "CommandReader") -> Iterator[Setting]:
        """Read the settings in a file of this name. A file that is malformed raises ValueError."""
        return iter(())


class CommandReader:
    """This reads shell commands that run tests. It knows every language, since a script may start any runner."""

    def __init__(self, conventions: Sequence[SettingConventions]) -> None:
        runners = any_of(pattern for each in conventions for pattern in each.runner_commands)
        options = any_of(pattern for each in conventions for pattern in each.narrowing_options)
        flags = any_of(pattern for each in conventions for pattern in each.narrowing_flags)
        self._runner = re.compile(rf"\b{runners}\b")
        self._prefix = re.compile(any_of(pattern for each in conventions for pattern in each.runner_prefixes))
        self._narrowing = re.compile(rf"(?<!\S)(?:{options}{_OPTION_VALUE}|{flags}(?![\w-]))|{_IGNORES_FAILURE}")

    def runs_tests(self, command: str) -> bool:
        return bool(self._runner.search(command))

    def narrowing(self, command: str) -> Iterator[Setting]:
        """Find the parts of a command that leave tests out or ignore a failure."""
        for match in self._narrowing.finditer(self._prefix.sub("", command)):
            yield Setting("", re.sub(r"""["']""", "", match[0]).replace("=", " ", 1))

    def narrowing_in_script(self, lines: Sequence[str]) -> Iterator[Setting]:
        """Find the same in a script's lines, less its comments and the lines that do other work than testing."""
        for command in lines:
            if not re.search(r"^\s*#|install|lint|bench|fuzz", command):
                yield from self.narrowing(command)


def as_words(value: object) -> list[str]:
    """List a setting's values, whether it holds one or several."""
    return [str(each) for each in value] if isinstance(value, list) else [str(value)]
