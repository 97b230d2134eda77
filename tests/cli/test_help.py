"""Every `--help` ends in examples, and the command takes each of them as written."""

import shlex
import subprocess
import sys
from itertools import takewhile

import click
import pytest

from tests.support.repo import SOURCE
from thin_kernel.cli.main import kernel, run


def paths(command=kernel, path=()):
    yield " ".join(path)
    for name, each in getattr(command, "commands", {}).items():
        yield from paths(each, (*path, name))


@pytest.fixture
def help_of(capsys, monkeypatch):
    def printed(path, columns=80):
        monkeypatch.setenv("COLUMNS", str(columns))
        assert run([*path.split(), "--help"]) == 0
        return capsys.readouterr().out

    return printed


def examples_in(text):
    """The arguments of each example, without the variables and the pipes around them."""
    lines = text.partition("\nExamples:\n")[2].replace("\\\n", "").splitlines()
    for words in filter(None, (shlex.split(line, comments=True) for line in lines)):
        yield list(takewhile(lambda word: word != "|", words[words.index("kernel") + 1 :]))


def parse(words):
    """Raise click's error for arguments that the command does not take. Nothing is run."""
    command = kernel
    while isinstance(command, click.Group):
        command, words = command.commands[words[0]], words[1:]
    command.make_context("kernel", words)


def test_each_help_ends_in_examples_of_its_command_that_parse(help_of):
    for path in paths():
        examples = list(examples_in(help_of(path)))
        assert 1 <= len(examples) <= 3, path
        for words in examples:
            assert words[: len(path.split())] == path.split()
            parse(words)


def test_each_help_fits_80_columns(help_of):
    assert [line for path in paths() for line in help_of(path).splitlines() if len(line) > 80] == []


def test_a_narrow_terminal_does_not_rewrap_examples(help_of):
    assert help_of("check", 50).partition("Examples:")[2] == help_of("check").partition("Examples:")[2]


@pytest.mark.parametrize("path", ["", "flow", "flow plan", "task", "tdd", "release", "review"])
def test_each_summary_in_a_list_of_commands_is_one_whole_line(help_of, path):
    lists = help_of(path).partition("Show this message and exit.\n")[2].partition("Examples:")[0]
    rows = [line for line in lists.splitlines() if line.startswith(" ")]
    assert rows
    assert [row for row in rows if row.startswith("   ") or row.endswith("...") or not row.endswith(".")] == []


def test_a_newcomer_sees_the_first_commands_first(help_of):
    first = help_of("").partition("Start here:\n")[2].partition("\n\n")[0]
    assert [line.split()[0] for line in first.splitlines()] == ["check", "replay", "setup", "explain", "demo"]


def test_the_root_help_imports_no_command_and_no_finding():
    program = "import sys; from thin_kernel.cli.main import run; run([]); print(*sys.modules, file=sys.stderr)"
    done = subprocess.run([sys.executable, "-c", program], cwd=SOURCE, capture_output=True, text=True, check=True)
    loaded = {name.removeprefix("thin_kernel.") for name in done.stderr.split() if name.startswith("thin_kernel.")}
    assert loaded == {"cli", "cli.main", "cli.index", "cli.help"}
