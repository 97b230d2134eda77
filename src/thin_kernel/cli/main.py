"""The `kernel` command. A command's modules are imported only when it runs."""

import gc
import signal
import sys
from collections.abc import Sequence
from itertools import pairwise
from typing import NoReturn

import click

from thin_kernel import __version__
from thin_kernel.cli.index import RootGroup

_STOP_SIGNALS = (signal.SIGINT, signal.SIGTERM, signal.SIGHUP)


@click.group(cls=RootGroup, context_settings={"help_option_names": ["-h", "--help"]})
@click.version_option(__version__, message="thin-kernel %(version)s")
def kernel() -> None:
    """Gate a change before it merges: check its branch name, rate its risk, and prove that a test fails without it
    and passes with it.

    Exit codes: 0 pass, 1 blocked, 2 error, 3 waiting for a person.

    Examples:
        kernel check                # check this branch; needs no token or settings
        kernel explain tdd-no-test  # what a finding means, with a before and after
        kernel setup --pr           # open a pull request that adds the gate to CI
    """


def main() -> NoReturn:
    gc.set_threshold(100_000)  # by default, looking for cycles takes a third of the time on a long history
    for number in _STOP_SIGNALS:
        signal.signal(number, _interrupt)
    sys.exit(run(sys.argv[1:]))


def run(arguments: Sequence[str]) -> int:
    try:
        return int(kernel.main(arguments or ["--help"], prog_name="kernel", standalone_mode=False))
    except (click.UsageError, click.Abort) as error:
        return _report(error, arguments)


def _report(error: click.UsageError | click.Abort, arguments: Sequence[str]) -> int:
    """Print the verdict of a command that was misused, or was interrupted before it began, and give its exit code."""
    from thin_kernel.cli.command import INTERRUPTED, KernelCommand, emit
    from thin_kernel.findings import Finding, Outcome, Verdict, catalogue

    finding = INTERRUPTED
    if isinstance(error, click.UsageError):
        usage = f"Run `{error.ctx.command_path if error.ctx else 'kernel'} --help`."
        finding = Finding(catalogue.USAGE, Outcome.ERROR, " ".join(error.format_message().split()), usage)
    verdict = Verdict((finding,))
    command: click.Command = kernel
    for word in arguments:
        command = getattr(command, "commands", {}).get(word, command)
    if isinstance(command, KernelCommand):
        verdict = command.complete(verdict)
    wants_json = "--format=json" in arguments or ("--format", "json") in pairwise(arguments)
    emit(verdict, "json" if wants_json else "text", lambda _: ())
    return verdict.outcome.exit_code


def _interrupt(*_: object) -> NoReturn:
    """Stop the command at the first signal. A second signal must not cut the clean-up short."""
    for number in _STOP_SIGNALS:
        signal.signal(number, signal.SIG_IGN)
    raise KeyboardInterrupt
