"""`flow create`, `repair`, `status`, `clarify`, `confirm`, `plan`, `complete`, `cancel` and `takeover`."""

import re
from collections.abc import Iterator
from pathlib import Path
from typing import TYPE_CHECKING

import click

from thin_kernel.cli.command import KernelCommand, caller, is_a_person_there, require_role
from thin_kernel.cli.pulls import client_for, step_option
from thin_kernel.findings import Verdict
from thin_kernel.render.terminal import fact_lines, progress, verdict_line
from thin_kernel.render.text import lines

if TYPE_CHECKING:
    from thin_kernel import results
    from thin_kernel.flow.context import FlowContext


def issue(text: str) -> int:
    """Read an issue's number. People write `#12` as often as `12`."""
    if not (text.removeprefix("#").isdecimal() and int(text.removeprefix("#"))):
        raise ValueError(f"'{text}' is not a number.")
    return int(text.removeprefix("#"))


number_argument = click.argument("number", type=issue, required=False)
criterion_option = click.option(
    "--criterion", "-c", "criteria", multiple=True, metavar="TEXT", help="An acceptance criterion. May be repeated."
)


def show(result: Verdict) -> Iterator[str]:
    from thin_kernel.render.flow import flow_lines

    return flow_lines(result)


def flow_context(repo: Path) -> "FlowContext":
    from thin_kernel.flow.context import FlowContext

    return FlowContext.open(repo, caller(), _ask, progress)


def _ask(question: str) -> bool:
    if not is_a_person_there():
        return False
    return click.confirm("\n".join(lines(question)), err=True)


@click.group()
def flow() -> None:
    """Take one goal from its requirements to merged code, on a GitHub issue.

    NUMBER is the Flow's issue: by default the one that this agent drives, or the only open one.
    """


@flow.command(cls=KernelCommand, show=show)
@click.argument("title")
@click.option("--goal", required=True, metavar="TEXT", help="What it is for.")
@criterion_option
@click.option("--corrects", type=issue, help="The Flow whose merged work regressed. This one may skip design.")
def create(
    repo: Path, title: str, goal: str, criteria: tuple[str, ...], corrects: int | None
) -> "results.flow.FlowStatusResult":
    """Open a Flow, as a draft for a person to confirm."""
    from thin_kernel.flow import requirements

    return requirements.create(flow_context(repo), title, goal, criteria, corrects)


def _commit_id(text: str) -> str:
    if not re.fullmatch("[0-9a-f]{40}", text):
        raise ValueError(f"'{text}' is not the whole id of a commit.")
    return text


def _show_repair(result: "results.flow.RepairResult") -> Iterator[str]:
    yield from fact_lines([("Opened" if result.opened else "Known", result.url)] if result.url else [])
    yield verdict_line(result)


@flow.command(cls=KernelCommand, show=_show_repair)
@click.argument("commit", type=_commit_id, envvar="KERNEL_COMMIT")
@click.option("--failure", default="", envvar="KERNEL_FAILURE", metavar="TEXT", help="What failed.")
@step_option
def repair(repo: Path, commit: str, failure: str, step: bool) -> "results.flow.RepairResult":
    """Open one Corrective Flow for a suite that fails on the default branch."""
    from thin_kernel.flow.repair import open_repair

    return open_repair(client_for(repo, step=step), commit, failure)


@flow.command(cls=KernelCommand, show=show)
@number_argument
def status(repo: Path, number: int | None) -> "results.flow.FlowStatusResult":
    """Show the stage, each Task, and the next command."""
    from thin_kernel.flow.status import status as flow_status

    return flow_status(flow_context(repo), number)


@flow.command(cls=KernelCommand, show=show)
@number_argument
@click.option("--goal", metavar="TEXT", help="Another goal, while it is a draft.")
@criterion_option
def clarify(
    repo: Path, number: int | None, goal: str | None, criteria: tuple[str, ...]
) -> "results.flow.FlowStatusResult":
    """Replace the criteria with these, for a person to confirm again."""
    from thin_kernel.flow import requirements

    if not (goal or criteria):
        raise click.UsageError("Give --goal, or every criterion as --criterion.")
    return requirements.clarify(flow_context(repo), number, goal, criteria)


@flow.command(cls=KernelCommand, show=show)
@number_argument
def confirm(repo: Path, number: int | None) -> "results.flow.FlowStatusResult":
    """Look for a person's confirmation, or ask for it at a terminal."""
    from thin_kernel.flow import requirements

    return requirements.confirm(flow_context(repo), number)


@flow.command(cls=KernelCommand, show=show)
@number_argument
def takeover(repo: Path, number: int | None) -> "results.flow.FlowStatusResult":
    """Drive a Flow that another agent was driving, once a person agrees."""
    from thin_kernel.flow import requirements

    return requirements.take_over(flow_context(repo), number)


@flow.command(cls=KernelCommand, show=show)
@number_argument
@click.option(
    "--holds", multiple=True, metavar="'N: SEEN'", help="For goal-verify: what showed that criterion N holds."
)
@click.option("--fails", multiple=True, metavar="'N: SEEN'", help="For goal-verify: what showed that it does not.")
@click.option("--commit", default="HEAD", metavar="REF", help="Where they were tried.  [default: the main checkout]")
def complete(
    repo: Path, number: int | None, holds: tuple[str, ...], fails: tuple[str, ...], commit: str
) -> "results.flow.FlowCompleteResult":
    """Close a Flow whose criteria hold, once the tests that its Tasks recorded pass on the default branch."""
    from thin_kernel.flow import completion

    if holds or fails:
        require_role("verify")
    return completion.complete(flow_context(repo), number, holds, fails, commit)


@flow.command(cls=KernelCommand, show=show)
@number_argument
def cancel(repo: Path, number: int | None) -> "results.flow.FlowStageResult":
    """Close a Flow with its Tasks and pull requests, once a person agrees."""
    from thin_kernel.flow import closing

    return closing.cancel_flow(flow_context(repo), number)


@flow.group()
def plan() -> None:
    """Design a Flow, in documents that merge before any Task."""


@plan.command("start", cls=KernelCommand, show=show)
@number_argument
def start_plan(repo: Path, number: int | None) -> "results.flow.PlanStartResult":
    """Open the planning worktree, and show the templates of its documents."""
    from thin_kernel.flow import planning

    return planning.start(flow_context(repo), number)


@plan.command("submit", cls=KernelCommand, show=show)
@number_argument
@click.option("--risk", type=click.Choice(["low", "high"]), default="low", help="A high one waits for a person.")
def submit_plan(repo: Path, number: int | None, risk: str) -> "results.flow.PlanSubmitResult":
    """Push the committed documents, and open the Planning PR."""
    from thin_kernel.flow import planning

    return planning.submit(flow_context(repo), number, high_risk=risk == "high")


@plan.command("merge", cls=KernelCommand, show=show)
@number_argument
def merge_plan(repo: Path, number: int | None) -> "results.flow.PlanMergeResult":
    """Merge the Planning PR, and remove its worktree."""
    from thin_kernel.flow import planning

    return planning.merge(flow_context(repo), number)
