"""`release plan`, `bump`, `prepare`, `finish` and `verify-tag`."""

import os
import time
from collections.abc import Iterator
from contextlib import AbstractContextManager
from pathlib import Path
from typing import TYPE_CHECKING

import click

from thin_kernel.cli.command import KernelCommand, is_a_person_there
from thin_kernel.cli.gate import trial_option
from thin_kernel.cli.pulls import client_for, step_option
from thin_kernel.findings import Verdict
from thin_kernel.render.terminal import fact_lines, progress, verdict_line
from thin_kernel.render.text import one_line
from thin_kernel.syntax.commit_types import COMMIT_TYPES

if TYPE_CHECKING:
    from thin_kernel import results
    from thin_kernel.git.history import Commit
    from thin_kernel.release.context import ReleaseContext
    from thin_kernel.release.follow import Polling
    from thin_kernel.release.plan import Choices


classify_option = click.option(
    "--classify",
    multiple=True,
    metavar="SHA=TYPE",
    envvar="KERNEL_CLASSIFY",
    help="A commit type or `breaking`. SHA may be `*`, for all the unclassified. May be repeated.",
)
version_option = click.option("--version", metavar="V", envvar="KERNEL_VERSION", help="[default: the proposed one]")
wait_option = click.option(
    "--wait",
    type=click.IntRange(0),
    default=3600,
    show_default=True,
    metavar="SECONDS",
    envvar="KERNEL_WAIT",
    help="How long to follow CI and the release workflow.",
)
tag_argument = click.argument("tag", required=False, envvar="KERNEL_TAG")


def _show(result: Verdict) -> Iterator[str]:
    from thin_kernel.render.release import commit_rows, file_facts, release_facts, release_links

    rows = [f"{sha}  {counts_as:<9} {one_line(subject)}" for sha, counts_as, subject in commit_rows(result)]
    yield from [*rows, ""] if rows else ()
    yield from fact_lines([*release_facts(result), *file_facts(result), *release_links(result)], width=11)
    yield verdict_line(result, width=11)


def _choices(classify: tuple[str, ...], version: str | None, since: str | None = None) -> "Choices":
    from thin_kernel.release.changes import BREAKING
    from thin_kernel.release.plan import Choices

    def ask(commit: "Commit") -> str:
        click.echo(f"{commit.sha[:12]} {one_line(commit.message.subject)}", err=True)
        return str(
            click.prompt("Its type", type=click.Choice([*COMMIT_TYPES, BREAKING], case_sensitive=False), err=True)
        )

    return Choices(classify, (version or "").strip() or None, since, ask=ask if is_a_person_there() else None)


def _context(repo: Path, *, step: bool) -> "AbstractContextManager[ReleaseContext]":
    from thin_kernel.release.context import open_context

    return open_context(client_for(repo, step=step))


def _polling(seconds: int) -> "Polling":
    from thin_kernel.release.follow import Polling

    return Polling(time.monotonic() + seconds, progress)


@click.group()
def release() -> None:
    """From the commits since the last tag to a finished release."""


@release.command(cls=KernelCommand, show=_show)
@click.option("--head", metavar="REF", help="The commit to release.  [default: HEAD, or the default branch]")
@click.option("--since", metavar="TAG", help="[default: the last release]")
@classify_option
@version_option
def plan(
    repo: Path, head: str | None, since: str | None, classify: tuple[str, ...], version: str | None
) -> "results.release.ReleasePlanResult":
    """Propose the next version, from git alone."""
    from thin_kernel.git.repository import Repository
    from thin_kernel.release.plan import plan_in_clone

    return plan_in_clone(Repository.open(repo), head, _choices(classify, version, since))


@release.command(cls=KernelCommand, show=_show)
@click.argument("version")
@trial_option
def bump(repo: Path, version: str, trial: Path | None) -> "results.release.BumpResult":
    """Write a version into the working tree's version files."""
    from thin_kernel.git.repository import Repository
    from thin_kernel.release.bump import bump as bump_files

    return bump_files(Repository.open(repo), version, trial)


@release.command(cls=KernelCommand, show=_show)
@classify_option
@version_option
@click.option("--dry-run", is_flag=True, envvar="KERNEL_DRY_RUN", help="Show the proposal, and write nothing.")
@wait_option
@step_option
def prepare(
    repo: Path, classify: tuple[str, ...], version: str | None, dry_run: bool, wait: int, step: bool
) -> "results.release.PrepareResult":
    """Open or refresh the release PR, or resume a release that is not finished."""
    from thin_kernel.git.repository import Repository
    from thin_kernel.release import prepare as pipeline
    from thin_kernel.release.branch import author_in

    started_on, author = os.environ.get("GITHUB_REF"), None
    if not step:
        clone = Repository.open(repo)
        started_on, author = clone.answer("symbolic-ref", "--quiet", "HEAD"), author_in(clone)
    request = pipeline.PrepareRequest(_choices(classify, version), dry_run, started_on, author)
    with _context(repo, step=step) as context:
        return pipeline.prepare(context, request, _polling(wait))


@release.command(cls=KernelCommand, show=_show)
@tag_argument
@wait_option
@step_option
def finish(repo: Path, tag: str | None, wait: int, step: bool) -> "results.release.FinishResult":
    """Verify a merged release PR, tag it, and follow the release workflow."""
    from thin_kernel.release.finish import finish_named

    with _context(repo, step=step) as context:
        return finish_named(context, tag, _polling(wait))


@release.command(cls=KernelCommand, show=_show)
@tag_argument
@step_option
def verify_tag(repo: Path, tag: str | None, step: bool) -> "results.release.VerifyTagResult":
    """Fail unless a tag is an approved release. In a workflow, by default the run's own."""
    from thin_kernel.release.verify import verify_tag as verify

    ref = tag or os.environ.get("GITHUB_REF")
    if not ref:
        raise click.UsageError("Name the tag.")
    with _context(repo, step=step) as context:
        return verify(context, ref, None if tag else os.environ.get("GITHUB_SHA"))
