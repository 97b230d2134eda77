"""`check`, `slug` and `profile`."""

import os
from collections.abc import Iterator, Mapping
from pathlib import Path
from typing import Any

import click

from thin_kernel.cli.command import KernelCommand
from thin_kernel.findings import Verdict
from thin_kernel.gate import PARTS
from thin_kernel.gate import slug as slugs
from thin_kernel.render.gate import gate_facts
from thin_kernel.render.terminal import badge, progress
from thin_kernel.render.text import one_line
from thin_kernel.syntax.commit_types import BRANCH_TYPES

CHECK_FIELDS = ("base", "head", "risk", "tdd")

base_option = click.option(
    "--base", metavar="REF", help="The branch that the change is for.  [default: the default branch]"
)
trial_option = click.option("--profile", "trial", type=Path, metavar="FILE", help="Try the Profile block of this file.")


def show_check(verdict: Verdict) -> Iterator[str]:
    yield from (f"{label:<8} {one_line(text)}" for label, text in gate_facts(verdict.fields))
    yield f"{'Verdict':<8} {badge(verdict.outcome)}"


@click.command(cls=KernelCommand, fields=CHECK_FIELDS, show=show_check)
@base_option
@click.option("--head", metavar="REF", help="The commit to judge.  [default: HEAD]")
@click.option("--branch", metavar="NAME", help="The branch name to check.  [default: head's]")
@click.option("--only", type=click.Choice(PARTS), multiple=True, help="Judge only this part. May be repeated.")
@trial_option
@click.option("--pull-request", is_flag=True, help="In GitHub Actions: fetch the event's change and set the outputs.")
def check(
    repo: Path,
    base: str | None,
    head: str | None,
    branch: str | None,
    only: tuple[str, ...],
    trial: Path | None,
    pull_request: bool,
) -> Verdict:
    """Judge the commits on this branch: slug, risk and TDD."""
    parts = only or PARTS
    if pull_request:
        from thin_kernel.pulls.step import Inputs, check_step

        inputs = Inputs(base or _input("BASE"), head or _input("HEAD"), branch or _input("BRANCH"))
        return check_step(repo, inputs, parts=parts, trial=trial, progress=progress)

    from thin_kernel.gate.local import check_clone
    from thin_kernel.git.repository import Repository

    clone = Repository.open(repo)
    return check_clone(clone, base=base, head=head, branch=branch, parts=parts, trial=trial, progress=progress)


def _input(name: str) -> str | None:
    return os.environ.get(f"KERNEL_{name}", "").strip() or None


def _show_slug(verdict: Verdict) -> Iterator[str]:
    return (f"{name:<9} {value}" for name, value in verdict.fields.items() if value)


@click.command(cls=KernelCommand, fields=("slug", "branch", "worktree"), show=_show_slug)
@click.argument("title")
@click.option("--type", type=click.Choice(BRANCH_TYPES), default="feat", show_default=True, help="The kind of work.")
def slug(repo: Path, title: str, type: str) -> Verdict:
    """Name the branch and the worktree for a title."""
    name = slugs.slug_of(title)
    return Verdict(
        fields={"slug": name, "branch": slugs.branch_name(type, name), "worktree": slugs.worktree_path(name)}
    )


def _show_profile(verdict: Verdict) -> Iterator[str]:
    fields: Mapping[str, Any] = verdict.fields
    for key, setting in (fields["profile"] or {}).items():
        value = setting["value"]
        text = (
            ", ".join(value) if isinstance(value, tuple) else ("off", "on")[value] if isinstance(value, bool) else value
        )
        yield f"{key:<29} {setting['source']:<9} {one_line('-' if text in (None, '') else str(text))}"


@click.command(cls=KernelCommand, fields=("profile",), show=_show_profile)
@base_option
@trial_option
def profile(repo: Path, base: str | None, trial: Path | None) -> Verdict:
    """Show the Profile in force, and where each value comes from."""
    from thin_kernel.git.repository import Repository
    from thin_kernel.profile.show import profile_in_force

    return profile_in_force(Repository.open(repo), base, trial)


COMMANDS = (check, slug, profile)
