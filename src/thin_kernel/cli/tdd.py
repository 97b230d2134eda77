"""`tdd red`, `green`, `regression` and `status`."""

from pathlib import Path
from typing import TYPE_CHECKING

import click

from thin_kernel.cli.command import KernelCommand
from thin_kernel.cli.flow import flow_context, issue, show
from thin_kernel.cli.help import HelpGroup

if TYPE_CHECKING:
    from thin_kernel import results


task_option = click.option(
    "--task", type=issue, metavar="ISSUE", help="The Task's issue.  [default: the Task whose worktree you are in]"
)
criterion_option = click.option(
    "--criterion",
    "-c",
    type=click.IntRange(1),
    multiple=True,
    help="The number of a criterion that the new tests are for. May be repeated.",
)


@click.group(cls=HelpGroup)
def tdd() -> None:
    """Run a Task's tests, and log the result on its issue.

    Run these in the Task's worktree (see `kernel task`). Uncommitted files count. Only `green` is required. Outside a
    Task, use `kernel check`.

    Examples:
        kernel tdd green -c 1  # prove the Task's first acceptance criterion
        kernel tdd status
    """


@tdd.command(cls=KernelCommand, show=show)
@task_option
@criterion_option
def red(repo: Path, task: int | None, criterion: tuple[int, ...]) -> "results.flow.LoggedCheckpointResult":
    """Record that the new tests fail, before you write the code.

    They run against the code that the Task started from. Afterwards, `kernel tdd green` must pass the same tests,
    unedited.

    Examples:
        kernel tdd red -c 1
    """
    from thin_kernel.flow import checkpoints

    return checkpoints.red(flow_context(repo), task, criterion)


@tdd.command(cls=KernelCommand, show=show)
@task_option
@criterion_option
@click.option(
    "--kept",
    type=click.IntRange(1),
    multiple=True,
    help="The number of a criterion that was true before the Task. May be repeated.",
)
@click.option("--test", multiple=True, metavar="NAME", help="An existing test that covers a --kept criterion.")
def green(
    repo: Path, task: int | None, criterion: tuple[int, ...], kept: tuple[int, ...], test: tuple[str, ...]
) -> "results.flow.LoggedCheckpointResult":
    """Prove that the new tests fail without your code and pass now.

    With no criterion, it takes those that `kernel tdd red` was given. A criterion that was true before the Task cannot
    fail first, so give it as --kept: its test must pass both before and now.

    Examples:
        kernel tdd green -c 1 -c 2
        kernel tdd green --kept 3 --test test_an_empty_cart_is_refused
    """
    from thin_kernel.flow import checkpoints

    if test and not kept:
        raise click.UsageError("--test names the test of a criterion that --kept gives.")
    return checkpoints.green(flow_context(repo), task, criterion, kept, test)


@tdd.command(cls=KernelCommand, show=show)
@task_option
def regression(repo: Path, task: int | None) -> "results.flow.LoggedCheckpointResult":
    """Run the whole test suite on the Task's worktree.

    `kernel task submit` runs it too.

    Examples:
        kernel tdd regression
    """
    from thin_kernel.flow import checkpoints

    return checkpoints.regression(flow_context(repo), task)


@tdd.command(cls=KernelCommand, show=show)
@task_option
def status(repo: Path, task: int | None) -> "results.flow.TddStatusResult":
    """Show which criteria are proven, and each logged run.

    Examples:
        kernel tdd status --task 9
    """
    from thin_kernel.flow import checkpoints

    return checkpoints.status(flow_context(repo), task)
