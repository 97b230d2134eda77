"""`demo`."""

from collections.abc import Iterator
from pathlib import Path

import click

from thin_kernel.cli.command import KernelCommand
from thin_kernel.cli.gate import show_check
from thin_kernel.findings import Verdict
from thin_kernel.render.terminal import progress, show_findings


def _show(verdict: Verdict) -> Iterator[str]:
    stories = verdict.fields["verdicts"]
    for story in stories if isinstance(stories, list) else ():
        yield click.style(f"== {story.fields['branch']}: {story.fields['story']}", bold=True)
        yield from show_findings(story.findings)
        yield from show_check(story)
        yield ""


@click.command(cls=KernelCommand, fields=("verdicts",), show=_show)
def demo(repo: Path) -> Verdict:
    """Run the gate on three branches of a sample repository."""
    from thin_kernel.setup.demo import run_demo

    return run_demo(progress)
