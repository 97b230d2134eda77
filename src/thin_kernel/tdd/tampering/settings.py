"""The runner settings of every language, read as one."""

import posixpath
import re
from contextlib import suppress
from functools import cache

from thin_kernel.languages.shared.patterns import any_of
from thin_kernel.languages.shared.runner_settings import CommandReader, Setting
from thin_kernel.tdd.tampering.conventions import all_conventions


class SettingsReader:
    """This joins the languages' conventions, since a file of settings need not be written in any one language."""

    def __init__(self) -> None:
        self._languages = languages = [each.settings for each in all_conventions()]
        self._commands = CommandReader(languages)
        self._command_file = re.compile(
            any_of(name for each in languages for name in each.command_files), re.IGNORECASE
        )
        self.not_tests = re.compile(any_of(pattern for each in languages for pattern in each.not_tests))
        self.single_file = re.compile(any_of(pattern for each in languages for pattern in each.single_files))
        self.default_names = {key: name for each in languages for key, name in each.default_names.items()}
        self.marker_options = {option: mark for each in languages for option, mark in each.marker_options.items()}

    def read(self, path: str, data: bytes | None) -> set[Setting]:
        """Read the settings in a file. A malformed file says nothing, since its runner will refuse it."""
        name, text = posixpath.basename(path), (data or b"").decode("utf-8-sig", "replace")
        found: set[Setting] = set()
        for language in self._languages:
            with suppress(ValueError, RecursionError):
                found.update(language.read(name, text, self._commands))
        if self._command_file.fullmatch(name):
            found.update(self._commands.narrowing_in_script(list(filter(self._commands.runs_tests, text.splitlines()))))
        return found


@cache
def settings_reader() -> SettingsReader:
    return SettingsReader()
