"""`task create`, `next`, `start`, `status`, `submit`, `review`, `merge` and `cancel`."""

import os
from pathlib import Path
from typing import TYPE_CHECKING, Any, Literal

import click

from thin_kernel.cli.command import KernelCommand
from thin_kernel.cli.flow import criterion_option, flow_context, issue, number_argument, show
from thin_kernel.cli.help import HelpGroup
from thin_kernel.syntax.commit_types import BRANCH_TYPES

if TYPE_CHECKING:
    from thin_kernel import results


_AXIS = click.Choice(["pass", "block"])
Axis = Literal["pass", "block"]

flow_option = click.option(
    "--flow", type=issue, metavar="ISSUE", help="The Flow's issue.  [default: this agent's Flow, or the only open one]"
)


@click.group(cls=HelpGroup)
def task() -> None:
    """Take one piece of a Flow (a Task) to a merged pull request.

    A Task is a sub-issue of a Flow (see `kernel flow`), with one branch, one git worktree and one pull request.

    NUMBER is the Task's issue: by default the Task whose worktree you are in.

    Examples:
        kernel task create "Discount the total" -c "100 becomes 90"
        kernel task start 9  # then write the tests and the code in its worktree
        kernel task submit 9
    """


@task.command(cls=KernelCommand, show=show)
@click.argument("title", required=False)
@flow_option
@criterion_option
@click.option("--goal", default="", metavar="TEXT", help="What a developer needs to know beyond the criteria.")
@click.option("--type", type=click.Choice(BRANCH_TYPES), default="feat", show_default=True, help="The kind of work.")
@click.option(
    "--after", type=issue, metavar="ISSUE", multiple=True, help="A Task that must merge first. May be repeated."
)
@click.option(
    "--replaces",
    type=issue,
    metavar="ISSUE",
    multiple=True,
    help="A cancelled Task that this one replaces, as a prerequisite too.",
)
@click.option(
    "--serves",
    type=int,
    multiple=True,
    metavar="N",
    help="The number of a Flow's criterion that this Task helps to meet. May be repeated.  [default: all]",
)
@click.option("--tasks", metavar="FILE", help="Several Tasks as a JSON list: a file, `-`, or the JSON itself.")
def create(
    repo: Path, title: str | None, flow: int | None, tasks: str | None, **details: Any
) -> "results.flow.TaskCreateResult":
    """Add one Task, or a list of them, to a Flow.

    The Flow's plan must have merged.

    Examples:
        kernel task create "Discount the total" --serves 1 -c "100 becomes 90"
        kernel task create "Print the discount" --after 9 -c "The receipt shows 10"
        kernel task create --tasks tasks.json
    """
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
    """List the Tasks that are ready to start or to retry.

    Examples:
        kernel task next
        kernel task next --flow 7
    """
    from thin_kernel.flow import status

    return status.next_tasks(flow_context(repo), flow)


@task.command(cls=KernelCommand, show=show)
@number_argument
def start(repo: Path, number: int | None) -> "results.flow.TaskResult":
    """Create the Task's branch and worktree, or reuse them.

    NUMBER is the Task's issue: by default the Task whose worktree you are in.

    Examples:
        kernel task start 9
    """
    from thin_kernel.flow import starting

    return starting.start(flow_context(repo), number)


@task.command("status", cls=KernelCommand, show=show)
@number_argument
def task_status(repo: Path, number: int | None) -> "results.flow.TaskStatusResult":
    """Show a Task's criteria, pull request, checks and review.

    NUMBER is the Task's issue: by default the Task whose worktree you are in.

    Examples:
        kernel task status 9
    """
    from thin_kernel.flow import status

    return status.task_status(flow_context(repo), number)


@task.command(cls=KernelCommand, show=show)
@number_argument
def submit(repo: Path, number: int | None) -> "results.flow.TaskSubmitResult":
    """Check a Task's commits, push them, and open its pull request.

    It runs the gate and the whole suite. Each criterion needs a test that `kernel tdd green` has recorded. NUMBER is
    the Task's issue: by default the Task whose worktree you are in.

    Examples:
        kernel task submit 9
    """
    from thin_kernel.flow import delivery

    return delivery.submit(flow_context(repo), number)


@task.command(cls=KernelCommand, show=show)
@number_argument
@click.option("--head", required=True, metavar="SHA", help="The commit that was reviewed.")
@click.option("--specification", type=_AXIS, required=True, help="Whether it does what the criteria ask, and no more.")
@click.option("--quality", type=_AXIS, required=True, help="Whether its code and tests are sound.")
@click.option("--notes", default="", metavar="TEXT", help="What must change. Required with `block`.")
def review(
    repo: Path, number: int | None, head: str, specification: Axis, quality: Axis, notes: str
) -> "results.flow.TaskReviewResult":
    r"""Record the reviewer agent's verdict on a Task's pull request.

    CI must have finished on the commit that was reviewed. NUMBER is the Task's issue: by default the Task whose
    worktree you are in.

    Examples:
        KERNEL_ROLE=reviewer kernel task review 9 --head 4f2a9c1e07b3 \
          --specification pass --quality pass
        KERNEL_ROLE=reviewer kernel task review 9 --head 4f2a9c1e07b3 \
          --specification block --quality pass --notes "99 is discounted too"
    """
    from thin_kernel.flow.review import review as review_task

    return review_task(flow_context(repo), number, head, specification, quality, notes)


@task.command(cls=KernelCommand, show=show)
@number_argument
def merge(repo: Path, number: int | None) -> "results.flow.TaskMergeResult":
    """Merge a reviewed Task, close it, and remove its worktree.

    NUMBER is the Task's issue: by default the Task whose worktree you are in.

    Examples:
        kernel task merge 9
    """
    from thin_kernel.flow import delivery

    return delivery.merge(flow_context(repo), number)


@task.command(cls=KernelCommand, show=show)
@number_argument
@click.option("--unblock", is_flag=True, help="Let the Tasks that depend on this one start without it.")
def cancel(repo: Path, number: int | None, unblock: bool) -> "results.flow.TaskCancelResult":
    """Close a Task without merging it.

    A person must agree, by commenting `/kernel cancel`, if it has started or is the only Task left for one of the
    Flow's criteria. NUMBER is the Task's issue: by default the Task whose worktree you are in.

    Examples:
        kernel task cancel 9
        kernel task cancel 9 --unblock
    """
    from thin_kernel.flow import closing

    return closing.cancel_task(flow_context(repo), number, unblock=unblock)
