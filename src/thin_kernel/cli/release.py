"""`release plan`, `notes`, `bump`, `prepare`, `finish` and `verify-tag`."""

import os
import time
from collections.abc import Iterator
from contextlib import AbstractContextManager
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from thin_kernel.cli.command import KernelCommand, is_a_person_there, require_role, together
from thin_kernel.cli.gate import trial_option
from thin_kernel.cli.pulls import client_for, step_option
from thin_kernel.findings import Verdict
from thin_kernel.render.terminal import fact_lines, progress, verdict_line
from thin_kernel.render.text import lines, one_line
from thin_kernel.roles import act_of
from thin_kernel.syntax.commit_types import COMMIT_TYPES

if TYPE_CHECKING:
    from thin_kernel import results
    from thin_kernel.git.history import Commit
    from thin_kernel.release.context import ReleaseContext
    from thin_kernel.release.follow import Polling
    from thin_kernel.release.plan import Choices


head_option = click.option(
    "--head", metavar="REF", help="The commit to release.  [default: HEAD, or the default branch]"
)
since_option = click.option("--since", metavar="TAG", help="[default: the last release]")
classify_option = click.option(
    "--classify",
    multiple=True,
    metavar="SHA=TYPE",
    envvar="KERNEL_CLASSIFY",
    help="A commit type or `breaking`. SHA may be `*`, for all the unclassified. May be repeated.",
)
version_option = click.option(
    "--version", metavar="V", envvar="KERNEL_VERSION", help="For packages, NAME=V.  [default: the proposed one]"
)
prerelease_option = click.option(
    "--prerelease", metavar="ID", envvar="KERNEL_PRERELEASE", help="The next -ID.N, such as `rc`; or `none`."
)
package_option = click.option("--package", metavar="NAME", help="This one of the Profile's `packages` alone.")
proposal_options = together(
    head_option, since_option, classify_option, version_option, prerelease_option, package_option
)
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


def _show_notes(result: "results.release.ReleaseNotesResult") -> Iterator[str]:
    yield from [*lines(result.notes), ""] if result.notes else ()
    yield from _show(result)


def _choices(
    classify: tuple[str, ...],
    version: str | None,
    prerelease: str | None,
    since: str | None = None,
    package: str | None = None,
) -> "Choices":
    from thin_kernel.release.changes import BREAKING
    from thin_kernel.release.plan import Choices

    def ask(commit: "Commit") -> str:
        click.echo(f"{commit.sha[:12]} {one_line(commit.message.subject)}", err=True)
        return str(
            click.prompt("Its type", type=click.Choice([*COMMIT_TYPES, BREAKING], case_sensitive=False), err=True)
        )

    version, prerelease = ((text or "").strip() or None for text in (version, prerelease))
    return Choices(classify, version, since, {}, ask if is_a_person_there() else None, prerelease, package)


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
@proposal_options
def plan(repo: Path, head: str | None, **choices: Any) -> "results.release.ReleasePlanResult":
    """Propose the next version, from git alone."""
    from thin_kernel.git.repository import Repository
    from thin_kernel.release.planning import plan_in_clone

    return plan_in_clone(Repository.open(repo), head, _choices(**choices))


@release.command(cls=KernelCommand, show=_show_notes)
@proposal_options
@click.option("--write", is_flag=True, help="Put them in the working tree's changelog.")
def notes(repo: Path, head: str | None, write: bool, **choices: Any) -> "results.release.ReleaseNotesResult":
    """Show the proposed release's notes, from git alone."""
    from thin_kernel.git.repository import Repository
    from thin_kernel.release.notes_preview import preview

    if write:
        require_role(act_of("release bump"))
    return preview(Repository.open(repo), head, _choices(**choices), write=write)


@release.command(cls=KernelCommand, show=_show)
@click.argument("version")
@package_option
@trial_option
def bump(repo: Path, version: str, package: str | None, trial: Path | None) -> "results.release.BumpResult":
    """Write a version into the working tree's version files."""
    from thin_kernel.git.repository import Repository
    from thin_kernel.release.bump import bump as bump_files

    return bump_files(Repository.open(repo), version, trial, package)


@release.command(cls=KernelCommand, show=_show)
@classify_option
@version_option
@prerelease_option
@click.option("--branch", metavar="NAME", envvar="KERNEL_BRANCH", help="[default: the one that this runs on]")
@click.option("--dry-run", is_flag=True, envvar="KERNEL_DRY_RUN", help="Show the proposal, and write nothing.")
@wait_option
@step_option
def prepare(
    repo: Path,
    classify: tuple[str, ...],
    version: str | None,
    prerelease: str | None,
    branch: str | None,
    dry_run: bool,
    wait: int,
    step: bool,
) -> "results.release.PrepareResult":
    """Open or refresh the release PR, or resume a release that is not finished."""
    from thin_kernel.git.repository import Repository
    from thin_kernel.release import prepare as pipeline
    from thin_kernel.release.branch import author_in

    started_on, author = os.environ.get("GITHUB_REF"), None
    if not step:
        clone = Repository.open(repo)
        started_on, author = clone.answer("symbolic-ref", "--quiet", "HEAD"), author_in(clone)
    request = pipeline.PrepareRequest(
        _choices(classify, version, prerelease), dry_run, (branch or "").strip() or started_on, author
    )
    with _context(repo, step=step) as context:
        return pipeline.prepare(context, request, _polling(wait))


@release.command(cls=KernelCommand, show=_show)
@tag_argument
@click.option("--all", "every", is_flag=True, envvar="KERNEL_ALL", help="Whatever is unfinished, on any branch.")
@wait_option
@step_option
def finish(repo: Path, tag: str | None, every: bool, wait: int, step: bool) -> "results.release.FinishResult":
    """Verify a merged release PR, tag it, and follow the release workflow."""
    from thin_kernel.git import refs
    from thin_kernel.git.repository import Repository
    from thin_kernel.release.finish import finish_all, finish_named

    with _context(repo, step=step) as context:
        if every:
            return finish_all(context, _polling(wait))
        branch = os.environ.get("GITHUB_REF_NAME") if step else refs.branch_of(Repository.open(repo), "HEAD")
        return finish_named(context, tag, branch, _polling(wait))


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
