"""`flow create`, `repair`, `status`, `clarify`, `confirm`, `plan`, `complete`, `cancel` and `takeover`."""

import re
from collections.abc import Iterator
from pathlib import Path
from typing import TYPE_CHECKING

import click

from thin_kernel.cli.command import KernelCommand, caller, is_a_person_there, require_role
from thin_kernel.cli.help import HelpGroup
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


@click.group(cls=HelpGroup)
def flow() -> None:
    r"""Take one goal (a Flow) from requirements to merged code.

    A Flow is a GitHub issue with a goal and acceptance criteria. A person confirms it, its design merges (`kernel flow
    plan`), and its Tasks are built (`kernel task`). A small change needs no Flow: use `kernel submit`.

    NUMBER is the Flow's issue: by default the one that this agent is working on, or the only open one.

    Examples:
        kernel flow create "Bulk discounts" --goal "Reward large orders." \
          -c "An order of 100 costs 90"
        kernel flow status  # always names the next command
    """


@flow.command(cls=KernelCommand, show=show)
@click.argument("title")
@click.option("--goal", required=True, metavar="TEXT", help="What the work should achieve.")
@criterion_option
@click.option(
    "--corrects",
    type=issue,
    metavar="ISSUE",
    help="An earlier Flow whose regression this one fixes. The design may then be skipped.",
)
def create(
    repo: Path, title: str, goal: str, criteria: tuple[str, ...], corrects: int | None
) -> "results.flow.FlowStatusResult":
    r"""Open a Flow's issue, for a person to confirm.

    They confirm it by commenting `/kernel confirm` on the issue.

    Examples:
        kernel flow create "Bulk discounts" --goal "Reward large orders." \
          -c "An order of 100 costs 90" -c "An order of 99 costs 99"
    """
    from thin_kernel.flow import requirements

    return requirements.create(flow_context(repo), title, goal, criteria, corrects)


@flow.command(cls=KernelCommand, show=show)
@number_argument
def status(repo: Path, number: int | None) -> "results.flow.FlowStatusResult":
    """Show a Flow's stage, its Tasks, and the next command.

    NUMBER is the Flow's issue: by default this agent's Flow, or the only open one.

    Examples:
        kernel flow status
        kernel flow status 7 --format json
    """
    from thin_kernel.flow.status import status as flow_status

    return flow_status(flow_context(repo), number)


@flow.command(cls=KernelCommand, show=show)
@number_argument
@click.option("--goal", metavar="TEXT", help="A new goal, if the Flow is not confirmed yet.")
@criterion_option
def clarify(
    repo: Path, number: int | None, goal: str | None, criteria: tuple[str, ...]
) -> "results.flow.FlowStatusResult":
    """Reword a Flow's criteria, for a person to confirm again.

    Give every criterion, since the list replaces the old one. NUMBER is the Flow's issue: by default this agent's Flow,
    or the only open one.

    Examples:
        kernel flow clarify 7 -c "An order of 100 or more gets 10% off"
    """
    from thin_kernel.flow import requirements

    if not (goal or criteria):
        raise click.UsageError("Give --goal, or every criterion as --criterion.")
    return requirements.clarify(flow_context(repo), number, goal, criteria)


@flow.command(cls=KernelCommand, show=show)
@number_argument
def confirm(repo: Path, number: int | None) -> "results.flow.FlowStatusResult":
    """Record that a person has confirmed the Flow.

    It looks for their comment `/kernel confirm` on the issue, or asks you if you are at a terminal. NUMBER is the
    Flow's issue: by default this agent's Flow, or the only open one.

    Examples:
        kernel flow confirm 7
    """
    from thin_kernel.flow import requirements

    return requirements.confirm(flow_context(repo), number)


@flow.group()
def plan() -> None:
    """Write and merge a Flow's design, before its Tasks begin.

    The plan is one pull request that changes only documents: the requirements (PRD) and the design.

    Examples:
        kernel flow plan start  # then write the documents, and commit them
        kernel flow plan submit
        kernel flow plan merge
    """


@plan.command("start", cls=KernelCommand, show=show)
@number_argument
def start_plan(repo: Path, number: int | None) -> "results.flow.PlanStartResult":
    """Create a worktree for the plan, and print its templates.

    NUMBER is the Flow's issue: by default this agent's Flow, or the only open one.

    Examples:
        kernel flow plan start 7
    """
    from thin_kernel.flow import planning

    return planning.start(flow_context(repo), number)


@plan.command("submit", cls=KernelCommand, show=show)
@number_argument
@click.option(
    "--risk", type=click.Choice(["low", "high"]), default="low", help="With `high`, a person must approve the design."
)
def submit_plan(repo: Path, number: int | None, risk: str) -> "results.flow.PlanSubmitResult":
    """Push the committed documents, and open their pull request.

    NUMBER is the Flow's issue: by default this agent's Flow, or the only open one.

    Examples:
        kernel flow plan submit 7
        kernel flow plan submit 7 --risk high  # a person must approve the design
    """
    from thin_kernel.flow import planning

    return planning.submit(flow_context(repo), number, high_risk=risk == "high")


@plan.command("merge", cls=KernelCommand, show=show)
@number_argument
def merge_plan(repo: Path, number: int | None) -> "results.flow.PlanMergeResult":
    """Merge the plan's pull request, and remove its worktree.

    NUMBER is the Flow's issue: by default this agent's Flow, or the only open one.

    Examples:
        kernel flow plan merge 7
    """
    from thin_kernel.flow import planning

    return planning.merge(flow_context(repo), number)


@flow.command(cls=KernelCommand, show=show)
@number_argument
@click.option(
    "--holds",
    multiple=True,
    metavar="'N: SEEN'",
    help="Criterion N holds, and what you saw. For the goal-verify agent.",
)
@click.option(
    "--fails",
    multiple=True,
    metavar="'N: SEEN'",
    help="Criterion N fails, and what you saw. For the goal-verify agent.",
)
@click.option(
    "--commit",
    default="HEAD",
    metavar="REF",
    help="The commit on which you tried the criteria.  [default: the main checkout]",
)
def complete(
    repo: Path, number: int | None, holds: tuple[str, ...], fails: tuple[str, ...], commit: str
) -> "results.flow.FlowCompleteResult":
    r"""Close a Flow whose acceptance criteria all hold.

    The goal-verify agent reports on each criterion, or a person comments `/kernel verify`. The tests that the Flow's
    Tasks recorded must also pass on the default branch. NUMBER is the Flow's issue: by default this agent's Flow, or
    the only open one.

    Examples:
        KERNEL_ROLE=goal-verify kernel flow complete 7 \
          --holds "1: an order of 100 cost 90"
        kernel flow complete 7  # after a person's comment
    """
    from thin_kernel.flow import completion

    if holds or fails:
        require_role("verify")
    return completion.complete(flow_context(repo), number, holds, fails, commit)


@flow.command(cls=KernelCommand, show=show)
@number_argument
def cancel(repo: Path, number: int | None) -> "results.flow.FlowStageResult":
    """Close a Flow, its Tasks and their pull requests.

    A person must agree, by commenting `/kernel cancel` on the issue. NUMBER is the Flow's issue: by default this
    agent's Flow, or the only open one.

    Examples:
        kernel flow cancel 7
    """
    from thin_kernel.flow import closing

    return closing.cancel_flow(flow_context(repo), number)


@flow.command(cls=KernelCommand, show=show)
@number_argument
def takeover(repo: Path, number: int | None) -> "results.flow.FlowStatusResult":
    """Take a Flow over from another agent, once a person agrees.

    They agree by commenting `/kernel takeover` on the issue. NUMBER is the Flow's issue: by default this agent's Flow,
    or the only open one.

    Examples:
        kernel flow takeover 7
    """
    from thin_kernel.flow import requirements

    return requirements.take_over(flow_context(repo), number)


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
    r"""Open a Flow to fix a failing default branch.

    COMMIT is the full SHA on which the test suite fails. No second Flow is opened while one is open. The workflows that
    `kernel setup` writes run this for you.

    Examples:
        kernel flow repair 9fceb02d0ae598e95dc970b74767f19372d61af8 \
          --failure "test_refund fails"
    """
    from thin_kernel.flow.repair import open_repair

    return open_repair(client_for(repo, step=step), commit, failure)
