"""`setup`, `doctor` and `demo`."""

import json
from collections.abc import Iterator, Mapping
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from thin_kernel.cli.command import KernelCommand, is_a_person_there
from thin_kernel.cli.gate import show_check
from thin_kernel.findings import Verdict
from thin_kernel.hosts import HOSTS
from thin_kernel.render.terminal import badge, progress, show_findings
from thin_kernel.render.text import one_line

if TYPE_CHECKING:
    from thin_kernel.setup.plan import Plan


def _profile_lines(profile: Mapping[str, str]) -> Iterator[str]:
    yield "## Project Profile"
    yield from (one_line(f"- {key}: {value}") for key, value in profile.items())
    yield ""


def _ask(plan: "Plan") -> bool:
    if not is_a_person_there():
        return False
    click.echo("\n".join(_profile_lines(plan.profile)), err=True)
    return click.confirm(f"Write {', '.join(plan.files)}?", err=True)


def _show_setup(verdict: Verdict) -> Iterator[str]:
    fields: Mapping[str, Any] = verdict.fields
    if fields["ruleset_applied"]:
        yield "The default branch requires the kernel's status."
    if fields["profile"] is None:
        yield from (f"Wrote {path}" for path in fields["files"] or ())
        yield from ["Nothing to change."] * (fields["files"] == [] and fields["ruleset"] is None)
        return
    yield from _profile_lines(fields["profile"])
    if verdict.outcome.exit_code:
        return
    yield from (f"{'Proposed' if fields['url'] else 'Wrote'} {path}" for path in fields["files"])
    if fields["files"]:
        yield f"Next: have a person merge {one_line(fields['url'] or 'these files')}."
    else:
        yield f"Merge or close {one_line(fields['url'])} first." if fields["url"] else "Nothing to change."
    yield ""
    yield "Once the judge has posted on a pull request, add this ruleset, or run `kernel setup --apply-ruleset`:"
    yield json.dumps(fields["ruleset"])


@click.command(cls=KernelCommand, fields=("profile", "files", "url", "ruleset", "ruleset_applied"), show=_show_setup)
@click.option("--yes", is_flag=True, help="Confirm the Profile without being asked.")
@click.option("--uses", metavar="OWNER/REPO@REF", help="The kernel that the workflows call.  [default: this one]")
@click.option("--auto-merge", is_flag=True, help="Turn on the Profile's `auto merge`.")
@click.option("--pr", is_flag=True, help="Open the files as a pull request, and leave the working tree alone.")
@click.option("--apply-ruleset", is_flag=True, help="Only make the status required, once the judge has posted it.")
@click.option(
    "--agent", type=click.Choice(tuple(HOSTS)), multiple=True, help="Only wire the kernel into this agent's host."
)
def setup(
    repo: Path, yes: bool, uses: str | None, auto_merge: bool, pr: bool, apply_ruleset: bool, agent: tuple[str, ...]
) -> Verdict:
    """Write the Profile and the workflows that gate and release this repository."""
    if agent:
        from thin_kernel.agents.wiring import wire

        if uses or auto_merge or pr or apply_ruleset:
            raise click.UsageError("--agent only writes that host's files. Run the rest of set-up without it.")
        return wire(repo, agent)

    from thin_kernel.setup.adopt import Options, set_up

    return set_up(repo, Options(uses, auto_merge, pr, apply_ruleset), lambda plan: yes or _ask(plan))


def _show_doctor(verdict: Verdict) -> Iterator[str]:
    fields: Mapping[str, Any] = verdict.fields
    words = {True: "ready", False: "not ready", None: "unknown"}
    yield from (f"{name:<11} {words[ready]}" for name, ready in (fields["checks"] or {}).items())
    if fields["checks"]:
        yield f"\n{'Development':<11} {words[fields['development_ready']]}"
        yield f"{'Release':<11} {words[fields['release_ready']]}"
    yield f"{'Verdict':<11} {badge(verdict.outcome)}"


@click.command(cls=KernelCommand, fields=("checks", "development_ready", "release_ready"), show=_show_doctor)
def doctor(repo: Path) -> Verdict:
    """Say whether this repository is ready for development and to release, and how to make it so."""
    from thin_kernel.setup.doctor import examine

    return examine(repo, progress)


def _show_demo(verdict: Verdict) -> Iterator[str]:
    stories = verdict.fields["verdicts"]
    for story in stories if isinstance(stories, list) else ():
        yield click.style(f"== {story.fields['branch']}: {story.fields['story']}", bold=True)
        yield from show_findings(story.findings)
        yield from show_check(story)
        yield ""


@click.command(cls=KernelCommand, fields=("verdicts",), show=_show_demo)
def demo(repo: Path) -> Verdict:
    """Run the gate on three branches of a sample repository."""
    from thin_kernel.setup.demo import run_demo

    return run_demo(progress)


COMMANDS = (setup, doctor, demo)
