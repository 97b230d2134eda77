"""The one reader of shell text. The guard loads it on every tool call, so it imports little.

`simple_commands` gives the words as they are written. `Script` follows variables, loops and functions as well.
"""

from thin_kernel.syntax.shell.budget import Budget, OverBudgetError
from thin_kernel.syntax.shell.parsing import UNKNOWN, without_heredocs
from thin_kernel.syntax.shell.script import Command, Script, resolve_path
from thin_kernel.syntax.shell.words import simple_commands

__all__ = [
    "UNKNOWN",
    "Budget",
    "Command",
    "OverBudgetError",
    "Script",
    "resolve_path",
    "simple_commands",
    "without_heredocs",
]
