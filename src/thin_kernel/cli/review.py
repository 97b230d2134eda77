"""`review diff`, `cleave` and `spec`, and the options of every command that drives an agent."""

from collections.abc import Iterator, Mapping
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from thin_kernel.cli.command import KernelCommand, together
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
        "--agent", "host", type=click.Choice(tuple(HOSTS)), envvar="KERNEL_HOST", help="The agent program to drive."
    ),
    click.option(
        "--command", metavar="CMD", envvar="KERNEL_COMMAND", help="Or any command that reads a prompt on stdin."
    ),
    click.option(
        "--agent-arg", "arguments", multiple=True, metavar="ARG", help="For --agent's program. May be repeated."
    ),
    click.option("--timeout", type=_SECONDS, metavar="SECONDS", help="For one run of the agent.  [default: 1800]"),
    click.option("--idle-timeout", type=_SECONDS, metavar="SECONDS", help="How long it may be silent.  [default: 600]"),
)
limit_options = together(
    click.option("--warning-fixes", type=_COUNT, help="Fixes before warnings are accepted.  [default: 1]"),
    click.option("--critical-fixes", type=_COUNT, help="Fixes before criticals are escalated.  [default: 2]"),
    click.option("--churn", type=click.FloatRange(0, 1), help="More repeated findings stop the loop.  [default: 0.5]"),
    click.option("--fix-security", is_flag=True, help="Treat a critical security finding as any other critical."),
    click.option("--review-tier", metavar="TIER", help="[default: strong]"),
    click.option("--fix-tier", metavar="TIER", help="[default: cheap]"),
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


@click.group()
def review() -> None:
    """Have an agent review a diff, a run's result, or a change's scenarios."""


@review.command(cls=KernelCommand, show=_show_diff)
@click.argument("ref", default="HEAD~1")
@agent_options
def diff(repo: Path, ref: str, **options: Any) -> "results.review.DiffReviewResult":
    """Review what has changed since REF, by default HEAD~1. It changes nothing."""
    from thin_kernel.cleave.reviews import review_diff

    with progress.live():
        return review_diff(_reviewer(repo, options), ref)


@review.command(cls=KernelCommand, show=_show_loop)
@click.option("--since", metavar="REF", help="Review from this commit.  [default: HEAD~3]")
@click.option("--change", help="Whose tasks to reopen.  [default: the one whose tasks those commits ticked]")
@agent_options
@limit_options
def cleave(repo: Path, change: str | None, since: str | None, **options: Any) -> "results.review.CleaveReviewResult":
    """Review the last 3 commits, and fix criticals and warnings."""
    from thin_kernel.cleave.reviews import review_cleave

    with progress.live():
        return review_cleave(_reviewer(repo, options), change, since)


@review.command(cls=KernelCommand, show=_show_spec)
@click.argument("change", required=False)
@agent_options
def spec(repo: Path, change: str | None, **options: Any) -> "results.review.SpecReviewResult":
    """Check each scenario of an OpenSpec change against the implementation."""
    from thin_kernel.cleave.reviews import review_spec

    with progress.live():
        return review_spec(_reviewer(repo, options), change)
