"""`judge`, `merge`, `submit`, `sync` and `suite`."""

import os
from collections.abc import Iterator
from pathlib import Path
from typing import TYPE_CHECKING

import click

from thin_kernel.cli.command import KernelCommand
from thin_kernel.render.terminal import fact_lines, progress, verdict_line

if TYPE_CHECKING:
    from thin_kernel import results
    from thin_kernel.github.client import Client
    from thin_kernel.render.pulls import PullResult


number_argument = click.argument("number", type=click.IntRange(1), required=False, envvar="KERNEL_PULL_REQUEST")
base_option = click.option(
    "--base",
    metavar="BRANCH",
    help="The branch to merge into.  [default: the pull request's base, or the default branch]",
)
step_option = click.option("--step", is_flag=True, help="In GitHub Actions: write the summary and the outputs.")


def _show(result: "PullResult") -> Iterator[str]:
    from thin_kernel.render.pulls import pull_lines

    return pull_lines(result)


def client_for(repo: Path, *, step: bool) -> "Client":
    from thin_kernel.github.access import Access
    from thin_kernel.github.client import Client
    from thin_kernel.pulls.clone import Clone

    return Client(Access.to(None)) if step and "GITHUB_REPOSITORY" in os.environ else Clone.open(repo).client


@click.command(cls=KernelCommand, show=_show)
@number_argument
@click.option("--find", is_flag=True, envvar="KERNEL_FIND", help="Only list the pull requests that the event is about.")
@click.option(
    "--wait", is_flag=True, envvar="KERNEL_WAIT", help="If GitHub's rate limit is reached, wait for it to reset."
)
@step_option
def judge(repo: Path, number: int | None, find: bool, wait: bool, step: bool) -> "results.pulls.JudgeResult":
    """Post a pull request's required status and its comment.

    The workflows that `kernel setup` writes run this for you. It runs none of the pull request's code: it reads the
    test results that the evidence workflow uploaded. Without NUMBER, it takes the pull requests of the GitHub Actions
    event.

    Examples:
        kernel judge 12
        kernel judge --step  # in a workflow
    """
    from thin_kernel.github.event import ActionContext, Payload
    from thin_kernel.pulls.waking import judge_event

    remedy = "Name the pull request: `kernel judge NUMBER`."
    payload = ActionContext.from_environment(remedy).payload if step or not number else Payload()
    return judge_event(client_for(repo, step=step), payload, number, only_find=find, may_wait=wait, progress=progress)


@click.command(cls=KernelCommand, show=_show)
@number_argument
@click.option(
    "--auto",
    is_flag=True,
    envvar="KERNEL_AUTO",
    help="Merge only if `auto merge` is on and the pull request is opted in.",
)
@step_option
def merge(repo: Path, number: int | None, auto: bool, step: bool) -> "results.pulls.MergeResult":
    """Check a pull request again, and merge it if it passes.

    Its CI must have passed too. NUMBER is the pull request: by default, this branch's.

    Examples:
        kernel merge
        kernel merge 12
    """
    from thin_kernel.pulls.clone import Clone
    from thin_kernel.pulls.merge import merge as merge_pull

    is_wake = step and os.environ.get("GITHUB_EVENT_NAME") == "workflow_run"
    number = number or Clone.open(repo).own_pull_number()
    return merge_pull(client_for(repo, step=step), number, automatic=auto, is_wake=is_wake)


def _show_suite(result: "results.gate.SuiteResult") -> Iterator[str]:
    yield from fact_lines([("Commit", result.commit)] if result.commit else [])
    yield verdict_line(result)


@click.command(cls=KernelCommand, show=_show_suite)
@step_option
def suite(repo: Path, step: bool) -> "results.gate.SuiteResult":
    """Run the whole test suite on a clean checkout of HEAD.

    A suite that fails is run once more before that counts.

    Examples:
        kernel suite
    """
    from thin_kernel.gate.suite import run_suite
    from thin_kernel.git import refs
    from thin_kernel.git.repository import Repository
    from thin_kernel.pulls.step import suite_step

    if step:
        return suite_step(repo, progress)
    clone = Repository.open(repo)
    return run_suite(clone, None, refs.resolve(clone, "HEAD"), clone, progress)


@click.command(cls=KernelCommand, show=_show)
@base_option
@click.option("--title", help="The pull request's title.  [default: from the commits]")
@click.option("--draft", is_flag=True, help="Open a new pull request as a draft.")
@click.option("--ready", is_flag=True, help="Mark a draft pull request ready for review.")
@click.option("--auto-merge", is_flag=True, help="Have it merge once it passes, if the setting `auto merge` is on.")
def submit(
    repo: Path, base: str | None, title: str | None, draft: bool, ready: bool, auto_merge: bool
) -> "results.pulls.SubmitResult":
    """Check this branch, push it, and open its pull request.

    Nothing is pushed if the check is blocked or ends in an error. A change that only needs a person's approval is
    pushed.

    Examples:
        kernel submit
        kernel submit --draft --title "feat: add cart discounts"
        kernel submit --base feat/cart-totals  # stack it on another branch
    """
    from thin_kernel.pulls.clone import Clone
    from thin_kernel.pulls.submit import submit as submit_branch

    if draft and ready:
        raise click.UsageError("Give --draft or --ready, and not both.")
    return submit_branch(
        Clone.open(repo), base=base, title=title, draft=draft, ready=ready, auto_merge=auto_merge, progress=progress
    )


@click.command(cls=KernelCommand, show=_show)
@base_option
def sync(repo: Path, base: str | None) -> "results.pulls.SyncResult":
    """Merge the base branch into this branch, and push it.

    It also takes in commits that others pushed to this branch. It never pushes by force, and leaves any conflict for
    you to resolve.

    Examples:
        kernel sync
        kernel sync --base develop
    """
    from thin_kernel.pulls.clone import Clone
    from thin_kernel.pulls.sync import sync as sync_branch

    return sync_branch(Clone.open(repo), base=base)
