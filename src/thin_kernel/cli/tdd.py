"""`tdd red`, `green`, `regression` and `status`."""

from pathlib import Path
from typing import TYPE_CHECKING

import click

from thin_kernel.cli.command import KernelCommand
from thin_kernel.cli.flow import flow_context, issue, show

if TYPE_CHECKING:
    from thin_kernel import results


task_option = click.option("--task", type=issue, help="[default: the one whose worktree this is]")
criterion_option = click.option(
    "--criterion", "-c", type=click.IntRange(1), multiple=True, help="One that the new tests are for. May be repeated."
)


@click.group()
def tdd() -> None:
    """Run a Task's tests on its worktree as it stands, and log the result on its issue."""


@tdd.command(cls=KernelCommand, show=show)
@task_option
@criterion_option
def red(repo: Path, task: int | None, criterion: tuple[int, ...]) -> "results.flow.LoggedCheckpointResult":
    """Begin a cycle: the new tests must fail on the baseline's implementation."""
    from thin_kernel.flow import checkpoints

    return checkpoints.red(flow_context(repo), task, criterion)


@tdd.command(cls=KernelCommand, show=show)
@task_option
@criterion_option
@click.option("--kept", type=click.IntRange(1), multiple=True, help="A criterion that held before. May be repeated.")
@click.option("--test", multiple=True, metavar="NAME", help="A test that exists and shows a kept criterion.")
def green(
    repo: Path, task: int | None, criterion: tuple[int, ...], kept: tuple[int, ...], test: tuple[str, ...]
) -> "results.flow.LoggedCheckpointResult":
    """Prove criteria: their tests must fail on the baseline's implementation, and pass now.

    With no criterion, it ends the cycle that `red` began. The test of a kept criterion must pass on both.
    """
    from thin_kernel.flow import checkpoints

    if test and not kept:
        raise click.UsageError("--test names the test of a criterion that --kept gives.")
    return checkpoints.green(flow_context(repo), task, criterion, kept, test)


@tdd.command(cls=KernelCommand, show=show)
@task_option
def regression(repo: Path, task: int | None) -> "results.flow.LoggedCheckpointResult":
    """Run the whole suite now. A submit runs it too."""
    from thin_kernel.flow import checkpoints

    return checkpoints.regression(flow_context(repo), task)


@tdd.command(cls=KernelCommand, show=show)
@task_option
def status(repo: Path, task: int | None) -> "results.flow.TddStatusResult":
    """Show which criteria a cycle covers, and each checkpoint."""
    from thin_kernel.flow import checkpoints

    return checkpoints.status(flow_context(repo), task)
