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
from thin_kernel.cli.help import HelpGroup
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
since_option = click.option(
    "--since", metavar="TAG", help="Count the commits after this tag.  [default: the last release]"
)
classify_option = click.option(
    "--classify",
    multiple=True,
    metavar="SHA=TYPE",
    envvar="KERNEL_CLASSIFY",
    help="Give a commit a type, such as `fix` or `breaking`. `*=TYPE` covers all that have none. May be repeated.",
)
version_option = click.option(
    "--version",
    metavar="V",
    envvar="KERNEL_VERSION",
    help="The version to release; NAME=V for one of several packages.  [default: the proposed one]",
)
prerelease_option = click.option(
    "--prerelease",
    metavar="ID",
    envvar="KERNEL_PRERELEASE",
    help="Make a prerelease: `rc` gives the next -rc.N, and `none` a final release.",
)
package_option = click.option(
    "--package", metavar="NAME", help="Only this package, of those that the setting `packages` names."
)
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


@click.group(cls=HelpGroup)
def release() -> None:
    """Propose a version, open its release PR, and tag it.

    The version and the notes come from the commits since the last release. The release PR holds both, and a person
    approves and merges it. `plan`, `notes` and `bump` need no token.

    Examples:
        kernel release plan     # what would be released
        kernel release prepare  # open the release PR
        kernel release finish   # once it has merged: tag it and publish
    """


@release.command(cls=KernelCommand, show=_show)
@proposal_options
def plan(repo: Path, head: str | None, **choices: Any) -> "results.release.ReleasePlanResult":
    """Propose the next version, from the commits since the last one.

    It reads only git, and changes nothing.

    Examples:
        kernel release plan
        kernel release plan --classify 4f2a9c1=fix  # a commit that has no type
        kernel release plan --prerelease rc
    """
    from thin_kernel.git.repository import Repository
    from thin_kernel.release.planning import plan_in_clone

    return plan_in_clone(Repository.open(repo), head, _choices(**choices))


@release.command(cls=KernelCommand, show=_show_notes)
@proposal_options
@click.option("--write", is_flag=True, help="Also add the notes to the changelog in the working tree.")
def notes(repo: Path, head: str | None, write: bool, **choices: Any) -> "results.release.ReleaseNotesResult":
    """Show the notes of the release that `plan` proposes.

    It reads only git, and changes nothing without --write.

    Examples:
        kernel release notes
        kernel release notes --version 2.0.0 --write
    """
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
    """Write a version into the project's version files.

    It edits files such as pyproject.toml or package.json in the working tree, and commits nothing.

    Examples:
        kernel release bump 1.4.0
        kernel release bump 2.1.0 --package api
    """
    from thin_kernel.git.repository import Repository
    from thin_kernel.release.bump import bump as bump_files

    return bump_files(Repository.open(repo), version, trial, package)


@release.command(cls=KernelCommand, show=_show)
@classify_option
@version_option
@prerelease_option
@click.option(
    "--branch", metavar="NAME", envvar="KERNEL_BRANCH", help="The branch to release.  [default: the current one]"
)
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
    """Open or refresh the release PR.

    If an earlier release is not finished, it resumes that one instead.

    Examples:
        kernel release prepare --dry-run
        kernel release prepare
        kernel release prepare --version 2.0.0
    """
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
@click.option(
    "--all", "every", is_flag=True, envvar="KERNEL_ALL", help="Finish every unfinished release, on any branch."
)
@wait_option
@step_option
def finish(repo: Path, tag: str | None, every: bool, wait: int, step: bool) -> "results.release.FinishResult":
    """Tag a merged release PR, and wait for it to be published.

    It first checks that a person approved the release PR and that its CI passed. Then it creates the tag, and follows
    the workflow that publishes from it.

    Examples:
        kernel release finish
        kernel release finish v1.4.0 --wait 600
    """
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
    """Fail unless a tag is an approved release.

    Run it first in the workflow that publishes, so that a tag pushed by hand publishes nothing. In a workflow, TAG is
    by default the tag that the run started from.

    Examples:
        kernel release verify-tag v1.4.0
    """
    from thin_kernel.release.verify import verify_tag as verify

    ref = tag or os.environ.get("GITHUB_REF")
    if not ref:
        raise click.UsageError("Name the tag.")
    with _context(repo, step=step) as context:
        return verify(context, ref, None if tag else os.environ.get("GITHUB_SHA"))
