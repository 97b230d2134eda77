"""`setup`, `doctor` and `demo`."""

import json
from collections.abc import Iterator, Mapping
from pathlib import Path
from typing import TYPE_CHECKING

import click

from thin_kernel.cli.command import KernelCommand, is_a_person_there
from thin_kernel.cli.gate import show_check
from thin_kernel.hosts import HOSTS
from thin_kernel.render.terminal import progress, show_findings, verdict_line
from thin_kernel.render.text import one_line

if TYPE_CHECKING:
    from thin_kernel import results
    from thin_kernel.setup.plan import SetupPlan


def _profile_lines(profile: Mapping[str, str]) -> Iterator[str]:
    yield "## Project Profile"
    yield from (one_line(f"- {key}: {value}") for key, value in profile.items())
    yield ""


def _ask(plan: "SetupPlan") -> bool:
    if not is_a_person_there():
        return False
    click.echo("\n".join(_profile_lines(plan.profile)), err=True)
    return click.confirm(f"Write {', '.join(plan.files)}?", err=True)


def _show_setup(result: "results.setup.SetupResult") -> Iterator[str]:
    if result.ruleset_applied:
        yield "The default branch requires the kernel's status."
    if result.profile is None:
        yield from (f"Wrote {path}" for path in result.files or ())
        if result.files == [] and result.ruleset is None:
            yield "Nothing to change."
        return
    yield from _profile_lines(result.profile)
    if result.outcome.exit_code:
        return
    yield from (f"{'Proposed' if result.url else 'Wrote'} {path}" for path in result.files or ())
    yield ""
    yield "Once the judge has posted on a pull request, add this ruleset, or run `kernel setup --apply-ruleset`:"
    yield json.dumps(result.ruleset)
    yield ""
    if result.files:
        yield f"Next: have a person merge {one_line(result.url or 'these files')}."
    else:
        yield f"Merge or close {one_line(result.url)} first." if result.url else "Nothing to change."


@click.command(cls=KernelCommand, show=_show_setup)
@click.option("--yes", is_flag=True, help="Accept the detected settings without being asked.")
@click.option(
    "--uses",
    metavar="OWNER/REPO@REF",
    help="The Thin Kernel repository and ref that the workflows call.  [default: this one]",
)
@click.option("--auto-merge", is_flag=True, help="Let opted-in pull requests merge by themselves once they pass.")
@click.option("--pr", is_flag=True, help="Open the files as a pull request, and leave the working tree alone.")
@click.option(
    "--apply-ruleset",
    is_flag=True,
    help="Only make the gate's status required. It must have been posted on a pull request before.",
)
@click.option(
    "--agent",
    type=click.Choice(tuple(HOSTS)),
    multiple=True,
    help="Only add the kernel's hook and tools to this agent program. May be repeated.",
)
def setup(
    repo: Path, yes: bool, uses: str | None, auto_merge: bool, pr: bool, apply_ruleset: bool, agent: tuple[str, ...]
) -> "results.setup.SetupResult":
    """Write the settings and workflows that gate pull requests.

    It shows the settings that it detected (the Profile) and asks you to confirm them. Then it writes them to AGENTS.md,
    and adds the GitHub workflows that gate and release this repository.

    Examples:
        kernel setup --pr             # propose the files in a pull request
        kernel setup --apply-ruleset  # later, make the gate's status required
        kernel setup --agent claude   # add the hook and the tools to Claude Code
    """
    if agent:
        from thin_kernel.agents.wiring import wire

        if uses or auto_merge or pr or apply_ruleset:
            raise click.UsageError("--agent only writes that host's files. Run the rest of set-up without it.")
        return wire(repo, agent)

    from thin_kernel.setup.adopt import Options, set_up

    return set_up(repo, Options(uses, auto_merge, pr, apply_ruleset), lambda plan: yes or _ask(plan))


def _show_doctor(result: "results.setup.DoctorResult") -> Iterator[str]:
    words = {True: "ready", False: "not ready", None: "unknown"}
    yield from (f"{name:<11} {words[ready]}" for name, ready in (result.checks or {}).items())
    if result.checks:
        yield f"\n{'Development':<11} {words[result.development_ready]}"
        yield f"{'Release':<11} {words[result.release_ready]}"
    yield verdict_line(result, width=11)


@click.command(cls=KernelCommand, show=_show_doctor)
def doctor(repo: Path) -> "results.setup.DoctorResult":
    """Check that the repository is set up to merge and to release.

    It looks at git, the GitHub token, the settings, the test suite, the workflows and the branch rules, and says how to
    fix each fault.

    Examples:
        kernel doctor
    """
    from thin_kernel.setup.doctor import examine

    return examine(repo, progress)


def _show_demo(result: "results.setup.DemoResult") -> Iterator[str]:
    for story in result.verdicts or ():
        yield click.style(f"== {story.branch}: {story.story}", bold=True)
        yield from show_findings(story.findings)
        yield from show_check(story)
        yield ""


@click.command(cls=KernelCommand, show=_show_demo)
def demo(repo: Path) -> "results.setup.DemoResult":
    """Run the gate on three branches of a sample repository.

    One passes, one is blocked, and one waits for a person. The sample is temporary, and no token is needed.

    Examples:
        kernel demo
    """
    from thin_kernel.setup.demo import run_demo

    return run_demo(progress)
