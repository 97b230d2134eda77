"""`check`, `slug` and `profile`."""

import os
from collections.abc import Iterator
from pathlib import Path
from typing import TYPE_CHECKING

import click

from thin_kernel.cli.command import KernelCommand
from thin_kernel.gate import PARTS
from thin_kernel.gate import slug as slugs
from thin_kernel.render.terminal import fact_lines, progress, verdict_line
from thin_kernel.render.text import one_line
from thin_kernel.syntax.commit_types import BRANCH_TYPES

if TYPE_CHECKING:
    from thin_kernel import results


base_option = click.option("--base", metavar="REF", help="The branch to merge into.  [default: the default branch]")
trial_option = click.option(
    "--profile", "trial", type=Path, metavar="FILE", help="Use this file's Project Profile settings, not the base's."
)


def show_check(result: "results.gate.CheckResult") -> Iterator[str]:
    from thin_kernel.render.gate import gate_facts

    yield from fact_lines(gate_facts(result.gate))
    yield verdict_line(result)


@click.command(cls=KernelCommand, show=show_check)
@base_option
@click.option("--head", metavar="REF", help="The commit to check.  [default: HEAD]")
@click.option("--branch", metavar="NAME", help="The branch name to check.  [default: the branch of --head]")
@click.option(
    "--only",
    type=click.Choice(PARTS),
    multiple=True,
    help="Check only the branch name (slug), the risk, or the tests (tdd). May be repeated.",
)
@trial_option
@click.option(
    "--pull-request",
    is_flag=True,
    help="In GitHub Actions: check the event's pull request, and set the step's outputs.",
)
def check(
    repo: Path,
    base: str | None,
    head: str | None,
    branch: str | None,
    only: tuple[str, ...],
    trial: Path | None,
    pull_request: bool,
) -> "results.gate.CheckResult":
    """Check this branch: its name, its risk and its tests.

    The gate compares the branch's commits with the base branch. It proves that a test fails without the change and
    passes with it, then breaks each changed function to see that a test notices. Tests run in temporary checkouts, so
    uncommitted work is neither checked nor touched.

    Examples:
        kernel check
        kernel check --base develop
        kernel check --only risk --format json  # quick: runs no tests
    """
    parts = only or PARTS
    if pull_request:
        from thin_kernel.pulls.step import Inputs, check_step

        inputs = Inputs(base or _input("BASE"), head or _input("HEAD"), branch or _input("BRANCH"))
        return check_step(repo, inputs, parts=parts, trial=trial, progress=progress)

    from thin_kernel.gate.local import check_clone
    from thin_kernel.git.repository import Repository

    clone = Repository.open(repo)
    with progress.live():
        return check_clone(
            clone, base=base, head=head, branch=branch, parts=parts, trial=trial, progress=progress
        ).verdict


def _input(name: str) -> str | None:
    return os.environ.get(f"KERNEL_{name}", "").strip() or None


def _show_slug(result: "results.gate.SlugResult") -> Iterator[str]:
    names = {"slug": result.slug, "branch": result.branch, "worktree": result.worktree}
    return (f"{label:<9} {name}" for label, name in names.items() if name)


@click.command(cls=KernelCommand, show=_show_slug)
@click.argument("title")
@click.option("--type", type=click.Choice(BRANCH_TYPES), default="feat", show_default=True, help="The kind of work.")
def slug(repo: Path, title: str, type: str) -> "results.gate.SlugResult":
    """Turn a title into a branch name that the gate accepts.

    It prints the name, and a path for a worktree. It creates neither.

    Examples:
        kernel slug "Add cart discounts"
        kernel slug "Round totals to whole cents" --type fix
    """
    from thin_kernel.results.gate import SlugResult

    name = slugs.slug_of(title)
    return SlugResult(slug=name, branch=slugs.branch_name(type, name), worktree=slugs.worktree_path(name))


def _show_profile(result: "results.gate.ProfileResult") -> Iterator[str]:
    for key, setting in (result.profile or {}).items():
        yield f"{key:<29} {setting.source:<9} {one_line(_setting_text(setting.value) or '-')}"


def _setting_text(value: object) -> str:
    if isinstance(value, tuple):
        return ", ".join(value)
    if isinstance(value, bool):
        return "on" if value else "off"
    return "" if value is None else str(value)


@click.command(cls=KernelCommand, show=_show_profile)
@base_option
@trial_option
def profile(repo: Path, base: str | None, trial: Path | None) -> "results.gate.ProfileResult":
    """Show the settings in force, and where each comes from.

    The settings are called the Profile. Each is stated under `## Project Profile` in the base branch's AGENTS.md, is
    detected from the project's files, or is a default.

    Examples:
        kernel profile
        kernel profile --profile AGENTS.md  # try your edits before they merge
    """
    from thin_kernel.git.repository import Repository
    from thin_kernel.profile.show import profile_in_force

    return profile_in_force(Repository.open(repo), base, trial)
