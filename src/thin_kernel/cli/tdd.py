"""`tdd red`, `green`, `regression` and `status`."""

from pathlib import Path
from typing import TYPE_CHECKING

import click

from thin_kernel.cli.command import KernelCommand
from thin_kernel.cli.flow import flow_context, issue, show

if TYPE_CHECKING:
    from thin_kernel import results


task_option = click.option("--task", type=issue, help="[default: the one whose worktree this is]")


@click.group()
def tdd() -> None:
    """Run a Task's tests on its worktree as it stands, and log the result on its issue."""


@tdd.command(cls=KernelCommand, show=show)
@task_option
@click.option(
    "--criterion", "-c", type=click.IntRange(1), multiple=True, help="One that the tests are for. May be repeated."
)
def red(repo: Path, task: int | None, criterion: tuple[int, ...]) -> "results.flow.LoggedCheckpointResult":
    """Begin a cycle: the new tests must fail on the baseline's implementation."""
    from thin_kernel.flow import checkpoints

    return checkpoints.red(flow_context(repo), task, criterion)


@tdd.command(cls=KernelCommand, show=show)
@task_option
def green(repo: Path, task: int | None) -> "results.flow.LoggedCheckpointResult":
    """End the cycle: the same tests, from the same bytes, must pass."""
    from thin_kernel.flow import checkpoints

    return checkpoints.green(flow_context(repo), task)


@tdd.command(cls=KernelCommand, show=show)
@task_option
def regression(repo: Path, task: int | None) -> "results.flow.LoggedCheckpointResult":
    """Run the whole suite, as a submit wants for its very tree."""
    from thin_kernel.flow import checkpoints

    return checkpoints.regression(flow_context(repo), task)


@tdd.command(cls=KernelCommand, show=show)
@task_option
def status(repo: Path, task: int | None) -> "results.flow.TddStatusResult":
    """Show which criteria a cycle covers, and each checkpoint."""
    from thin_kernel.flow import checkpoints

    return checkpoints.status(flow_context(repo), task)
