"""The `kernel` command. A command's modules are imported only when it runs."""

import gc
import signal
import sys
from collections.abc import Sequence
from itertools import pairwise
from typing import NoReturn

import click

from thin_kernel import __version__
from thin_kernel.cli import (
    agents,
    cleave,
    explain,
    flow,
    gate,
    pulls,
    release,
    replay,
    review,
    setup,
    task,
    tdd,
    toolchain,
)
from thin_kernel.cli.command import INTERRUPTED, KernelCommand, emit
from thin_kernel.findings import Finding, Outcome, Verdict, catalogue

_COMMANDS = [
    *gate.COMMANDS,
    explain.explain,
    toolchain.toolchain,
    replay.replay,
    *pulls.COMMANDS,
    flow.flow,
    task.task,
    tdd.tdd,
    release.release,
    *setup.COMMANDS,
    *cleave.COMMANDS,
    review.review,
    *agents.COMMANDS,
]
_STOP_SIGNALS = (signal.SIGINT, signal.SIGTERM, signal.SIGHUP)


@click.group(commands=_COMMANDS, context_settings={"help_option_names": ["-h", "--help"]})
@click.version_option(__version__, message="thin-kernel %(version)s")
def kernel() -> None:
    """Judge a change before it merges: its branch name, its risk, and whether its tests prove it.

    Exit codes: 0 pass, 1 blocked, 2 error, 3 waiting for a person.
    """


def main() -> NoReturn:
    gc.set_threshold(100_000)  # by default, looking for cycles takes a third of the time on a long history
    for number in _STOP_SIGNALS:
        signal.signal(number, _interrupt)
    sys.exit(run(sys.argv[1:]))


def run(arguments: Sequence[str]) -> int:
    try:
        return int(kernel.main(arguments or ["--help"], prog_name="kernel", standalone_mode=False))
    except click.UsageError as error:
        usage = f"Run `{error.ctx.command_path if error.ctx else 'kernel'} --help`."
        finding = Finding(catalogue.USAGE, Outcome.ERROR, " ".join(error.format_message().split()), usage)
    except click.Abort:
        finding = INTERRUPTED
    verdict = Verdict((finding,))
    command: click.Command = kernel
    for word in arguments:
        command = getattr(command, "commands", {}).get(word, command)
    wants_json = "--format=json" in arguments or ("--format", "json") in pairwise(arguments)
    emit(command.complete(verdict) if isinstance(command, KernelCommand) else verdict, "json" if wants_json else "text")
    return verdict.outcome.exit_code


def _interrupt(*_: object) -> NoReturn:
    """Stop the command at the first signal. A second signal must not cut the clean-up short."""
    for number in _STOP_SIGNALS:
        signal.signal(number, signal.SIG_IGN)
    raise KeyboardInterrupt
