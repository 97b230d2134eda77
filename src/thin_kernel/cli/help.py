"""How `--help` is laid out. `kernel --help` loads this module, so it imports only click."""

from collections.abc import Iterable
from inspect import cleandoc
from typing import Any

import click


class HelpCommand(click.Command):
    """A command whose docstring ends in a block headed `Examples:`, which `--help` prints last and does not re-wrap."""

    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        self.help, _, examples = cleandoc(self.help or "").partition("\n\nExamples:\n")
        self.examples = [line.removeprefix("    ") for line in examples.splitlines()]

    def format_epilog(self, ctx: click.Context, formatter: click.HelpFormatter) -> None:
        with formatter.section("Examples"):
            for line in self.examples:
                formatter.write(f"{' ' * formatter.current_indent}{line}\n")


class HelpGroup(HelpCommand, click.Group):
    """A group that lists its commands in the order of their definition, and never cuts a summary short."""

    group_class = type  # tells click to give a subgroup this class too

    def sections(self) -> Iterable[tuple[str, list[tuple[str, str]]]]:
        """Give each heading of the list of commands, with the names and the summaries under it."""
        yield "Commands", [(name, (each.help or "").partition("\n")[0]) for name, each in self.commands.items()]

    def format_commands(self, ctx: click.Context, formatter: click.HelpFormatter) -> None:
        width = max(map(len, self.commands))
        for heading, rows in self.sections():
            with formatter.section(heading):
                formatter.write_dl([(name.ljust(width), summary) for name, summary in rows])
