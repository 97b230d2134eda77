"""`task create`, `next`, `start`, `status`, `submit`, `review`, `merge` and `cancel`."""

import os
from pathlib import Path
from typing import TYPE_CHECKING, Any, Literal

import click

from thin_kernel.cli.command import KernelCommand
from thin_kernel.cli.flow import criterion_option, flow_context, issue, number_argument, show
from thin_kernel.syntax.commit_types import BRANCH_TYPES

if TYPE_CHECKING:
    from thin_kernel import results


_AXIS = click.Choice(["pass", "block"])
Axis = Literal["pass", "block"]

flow_option = click.option("--flow", type=issue, help="[default: this agent's Flow, or the only open one]")


@click.group()
def task() -> None:
    """Take one piece of a Flow from its issue to a merged pull request.

    NUMBER is the Task's issue: by default the one whose worktree this is.
    """


@task.command(cls=KernelCommand, show=show)
@click.argument("title", required=False)
@flow_option
@criterion_option
@click.option("--goal", default="", metavar="TEXT", help="What a developer needs to know beyond the criteria.")
@click.option("--type", type=click.Choice(BRANCH_TYPES), default="feat", show_default=True, help="The kind of work.")
@click.option("--after", type=issue, multiple=True, help="A Task that must merge first. May be repeated.")
@click.option("--replaces", type=issue, multiple=True, help="A cancelled Task, whose dependants then wait for this.")
@click.option(
    "--serves", type=int, multiple=True, metavar="N", help="A criterion of the Flow. May be repeated.  [default: all]"
)
@click.option("--tasks", metavar="FILE", help="Several Tasks as a JSON list: a file, `-`, or the JSON itself.")
def create(
    repo: Path, title: str | None, flow: int | None, tasks: str | None, **details: Any
) -> "results.flow.TaskCreateResult":
    """Add a Task, or all of a plan's, to a Flow whose plan has merged."""
    from thin_kernel.flow import creating
    from thin_kernel.flow.drafts import MOST_BYTES, TaskDraft, read_drafts

    if tasks is None and title is None:
        raise click.UsageError("Give a TITLE, or several Tasks with --tasks.")
    if tasks is None:
        drafts = [TaskDraft(title or "", **details)]
    elif title or any(value for name, value in details.items() if (name, value) != ("type", "feat")):
        raise click.UsageError("With --tasks, each Task's title and details go in the list.")
    elif tasks.lstrip().startswith(("[", "{")):
        drafts = read_drafts(os.fsencode(tasks))
    else:
        with click.open_file(tasks, "rb") as file:
            drafts = read_drafts(file.read(MOST_BYTES + 1))
    return creating.create(flow_context(repo), flow, drafts, is_plan=tasks is not None)


@task.command("next", cls=KernelCommand, show=show)
@flow_option
def next_tasks(repo: Path, flow: int | None) -> "results.flow.NextTasksResult":
    """List the Tasks that can start, or are to be tried again."""
    from thin_kernel.flow import status

    return status.next_tasks(flow_context(repo), flow)


@task.command(cls=KernelCommand, show=show)
@number_argument
def start(repo: Path, number: int | None) -> "results.flow.TaskResult":
    """Create or reuse the Task's worktree."""
    from thin_kernel.flow import starting

    return starting.start(flow_context(repo), number)


@task.command("status", cls=KernelCommand, show=show)
@number_argument
def task_status(repo: Path, number: int | None) -> "results.flow.TaskStatusResult":
    """Show a Task's criteria, pull request, checks and review."""
    from thin_kernel.flow import status

    return status.task_status(flow_context(repo), number)


@task.command(cls=KernelCommand, show=show)
@number_argument
def submit(repo: Path, number: int | None) -> "results.flow.TaskSubmitResult":
    """Gate a Task, which runs the whole suite, and open its pull request."""
    from thin_kernel.flow import delivery

    return delivery.submit(flow_context(repo), number)


@task.command(cls=KernelCommand, show=show)
@number_argument
@click.option("--head", required=True, metavar="SHA", help="The commit that was read.")
@click.option("--specification", type=_AXIS, required=True, help="Whether it does what the criteria ask, and no more.")
@click.option("--quality", type=_AXIS, required=True, help="Whether its code and tests are sound.")
@click.option("--notes", default="", metavar="TEXT", help="What must change. A verdict that blocks needs them.")
def review(
    repo: Path, number: int | None, head: str, specification: Axis, quality: Axis, notes: str
) -> "results.flow.TaskReviewResult":
    """Record the reviewer's verdict on a head whose CI is done."""
    from thin_kernel.flow.review import review as review_task

    return review_task(flow_context(repo), number, head, specification, quality, notes)


@task.command(cls=KernelCommand, show=show)
@number_argument
def merge(repo: Path, number: int | None) -> "results.flow.TaskMergeResult":
    """Merge a reviewed Task, close it, and remove its worktree."""
    from thin_kernel.flow import delivery

    return delivery.merge(flow_context(repo), number)


@task.command(cls=KernelCommand, show=show)
@number_argument
@click.option("--unblock", is_flag=True, help="Let the Tasks that wait for it go on without it.")
def cancel(repo: Path, number: int | None, unblock: bool) -> "results.flow.TaskCancelResult":
    """Give a Task up. A person must agree if it has started, or is the last to serve a criterion."""
    from thin_kernel.flow import closing

    return closing.cancel_task(flow_context(repo), number, unblock=unblock)
