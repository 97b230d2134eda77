"""The settings with which pytest leaves tests out."""

import configparser
import tomllib
from collections.abc import Iterator, Mapping
from types import MappingProxyType

from thin_kernel.languages.shared.manifests import table
from thin_kernel.languages.shared.runner_settings import CommandReader, Setting, SettingConventions, as_words

_ALLOWS = frozenset({"testpaths", "python_files", "python_classes", "python_functions"})
_DENIES = frozenset({"norecursedirs"})


class PythonSettings(SettingConventions):
    runner_commands = ("pytest", "unittest")
    runner_prefixes = (r"(python[\d.]*|coverage run|\$[({]\w+[)}]|\{\w+\}|-\w+)\s+-m\s+(pytest|unittest|coverage)",)
    narrowing_options = ("-[km]", "--deselect", "--ignore-glob")
    narrowing_flags = ("--collect-only", "--co")
    command_files = (r"tox\.ini",)
    not_tests = (r"\b(venv|tox|eggs?)\b", r"setup\.py")
    single_files = (r"[^*]*(test_\w+|_test)\.py",)
    default_names = MappingProxyType(
        {"python_files": "test_a.py", "python_classes": "TestA", "python_functions": "test_a"}
    )
    marker_options = MappingProxyType({"-m": "mark."})

    def read(self, name: str, text: str, commands: CommandReader) -> Iterator[Setting]:
        for section in _sections(name, text):
            for key, value in section.items():
                written = " ".join(as_words(value))
                if key == "addopts":
                    yield from commands.narrowing(written)
                elif key in _ALLOWS | _DENIES and value is not False:
                    yield from (Setting(key, each, key in _ALLOWS) for each in written.split())


def _sections(name: str, text: str) -> Iterator[Mapping[str, object]]:
    if name in ("pyproject.toml", "pytest.toml"):
        document = tomllib.loads(text)
        options = table(document, "tool", "pytest") or table(document, "pytest")
        yield table(options, "ini_options") or options
    elif name in ("pytest.ini", ".pytest.ini", "tox.ini", "setup.cfg"):
        parser = configparser.ConfigParser(interpolation=None, strict=False)
        try:
            parser.read_string(text)
        except configparser.Error as error:
            raise ValueError(error.message) from error
        yield from (dict(parser[section]) for section in {"pytest", "tool:pytest"}.intersection(parser.sections()))
