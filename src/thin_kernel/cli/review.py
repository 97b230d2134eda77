"""`review diff`, `cleave` and `spec`, and the options of every command that drives an agent."""

from collections.abc import Iterator, Mapping
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from thin_kernel.cli.command import KernelCommand, together
from thin_kernel.cli.help import HelpGroup
from thin_kernel.hosts import HOSTS
from thin_kernel.render.terminal import fact_lines, progress, verdict_line

if TYPE_CHECKING:
    from thin_kernel import results
    from thin_kernel.cleave.agent import Agent
    from thin_kernel.cleave.reviewing import Reviewer
    from thin_kernel.cleave.verdicts import ReviewLimits

_SECONDS, _COUNT = click.FloatRange(0, min_open=True), click.IntRange(0)

agent_options = together(
    click.option(
        "--agent", "host", type=click.Choice(tuple(HOSTS)), envvar="KERNEL_HOST", help="The agent program to run."
    ),
    click.option(
        "--command",
        metavar="CMD",
        envvar="KERNEL_COMMAND",
        help="In place of --agent: any command that reads a prompt on stdin.",
    ),
    click.option(
        "--agent-arg",
        "arguments",
        multiple=True,
        metavar="ARG",
        help="An argument for the agent program. May be repeated.",
    ),
    click.option(
        "--timeout", type=_SECONDS, metavar="SECONDS", help="The limit for one run of the agent.  [default: 1800]"
    ),
    click.option(
        "--idle-timeout",
        type=_SECONDS,
        metavar="SECONDS",
        help="Stop an agent that is silent for this long.  [default: 600]",
    ),
)
limit_options = together(
    click.option("--warning-fixes", type=_COUNT, help="Rounds of fixes before warnings are accepted.  [default: 1]"),
    click.option(
        "--critical-fixes", type=_COUNT, help="Rounds of fixes before critical findings go to a person.  [default: 2]"
    ),
    click.option(
        "--churn",
        type=click.FloatRange(0, 1),
        help="Stop when more than this share of the findings repeat.  [default: 0.5]",
    ),
    click.option(
        "--fix-security",
        is_flag=True,
        help="Try to fix a critical security finding, which otherwise goes straight to a person.",
    ),
    click.option("--review-tier", metavar="TIER", help="The model tier that reviews.  [default: strong]"),
    click.option("--fix-tier", metavar="TIER", help="The model tier that fixes.  [default: cheap]"),
)


def agent_from(options: Mapping[str, Any]) -> "Agent":
    from thin_kernel.cleave.agent import Agent

    return Agent(**{name: options[name] for name in Agent.model_fields if options[name]})


def limits_from(options: Mapping[str, Any]) -> "ReviewLimits":
    from thin_kernel.cleave.verdicts import ReviewLimits

    given = {name: options[name] for name in ReviewLimits.model_fields if options.get(name) is not None}
    return ReviewLimits(**given, escalates_security=not options.get("fix_security"))


def _reviewer(repo: Path, options: Mapping[str, Any]) -> "Reviewer":
    from thin_kernel.cleave.planning import profile_of
    from thin_kernel.cleave.reviewing import Reviewer
    from thin_kernel.cleave.tiers import models_of
    from thin_kernel.git.repository import Repository

    clone, agent = Repository.open(repo), agent_from(options)
    agent.require()
    return Reviewer(clone, agent, limits_from(options), models_of(profile_of(clone)), progress)


def _show_diff(result: "results.review.DiffReviewResult") -> Iterator[str]:
    yield from fact_lines(_axes(result))
    yield verdict_line(result)


def _show_loop(result: "results.review.CleaveReviewResult") -> Iterator[str]:
    yield from fact_lines(_axes(result))
    if loop := result.loop:
        yield from fact_lines([("Loop", f"{loop.decision} after {loop.rounds}: {loop.reason}")])
    yield from fact_lines(("Reopened", task) for task in result.reopened or ())
    yield verdict_line(result)


def _show_spec(result: "results.review.SpecReviewResult") -> Iterator[str]:
    yield from fact_lines((each.result, f"{each.domain}: {each.name}") for each in result.scenarios or ())
    yield from fact_lines(("Reopened", task) for task in result.reopened or ())
    yield verdict_line(result)


def _axes(result: "results.review.DiffReviewResult") -> Iterator[tuple[str, str]]:
    if axes := result.review:
        yield "Review", f"specification {axes.specification}, quality {axes.quality}"


@click.group(cls=HelpGroup)
def review() -> None:
    """Have an agent review code.

    Name the agent program with --agent, or give any command as --command.

    Examples:
        kernel review diff main --agent claude
        kernel review spec add-pricing --agent pi
    """


@review.command(cls=KernelCommand, show=_show_diff)
@click.argument("ref", default="HEAD~1")
@agent_options
def diff(repo: Path, ref: str, **options: Any) -> "results.review.DiffReviewResult":
    """Review the changes since a commit, and edit nothing.

    The working tree is compared with REF, by default HEAD~1.

    Examples:
        kernel review diff --agent claude
        kernel review diff main --agent codex
    """
    from thin_kernel.cleave.reviews import review_diff

    with progress.live():
        return review_diff(_reviewer(repo, options), ref)


@review.command(cls=KernelCommand, show=_show_loop)
@click.option("--since", metavar="REF", help="Review from this commit.  [default: HEAD~3]")
@click.option("--change", help="The OpenSpec change whose tasks a failed review reopens.  [default: from the commits]")
@agent_options
@limit_options
def cleave(repo: Path, change: str | None, since: str | None, **options: Any) -> "results.review.CleaveReviewResult":
    """Review recent commits, and commit fixes for what is found.

    One agent reviews and another fixes critical findings and warnings, in a loop. It takes the last 3 commits, such as
    those of a `kernel cleave` run.

    Examples:
        kernel review cleave --agent claude
        kernel review cleave --since main --agent pi --critical-fixes 3
    """
    from thin_kernel.cleave.reviews import review_cleave

    with progress.live():
        return review_cleave(_reviewer(repo, options), change, since)


@review.command(cls=KernelCommand, show=_show_spec)
@click.argument("change", required=False)
@agent_options
def spec(repo: Path, change: str | None, **options: Any) -> "results.review.SpecReviewResult":
    """Check the code against each scenario of an OpenSpec change.

    When a scenario is not met, its tasks are unticked in tasks.md.

    Examples:
        kernel review spec add-pricing --agent claude
    """
    from thin_kernel.cleave.reviews import review_spec

    with progress.live():
        return review_spec(_reviewer(repo, options), change)
