"""A verdict as a person reads it in a terminal."""

from collections.abc import Iterable, Iterator, Sequence

import click

from thin_kernel.findings import Finding, Outcome, Verdict
from thin_kernel.render.text import lines, one_line

_COLOURS = {
    Outcome.PASS: "green",
    Outcome.NOTE: "cyan",
    Outcome.WAITING: "yellow",
    Outcome.BLOCKED: "red",
    Outcome.ERROR: "magenta",
}


def badge(outcome: Outcome) -> str:
    return click.style(outcome, fg=_COLOURS[outcome], bold=True)


def fact_lines(facts: Iterable[tuple[str, str]], width: int = 8) -> Iterator[str]:
    """Give a line for each label and its text, with the texts in one column."""
    return (f"{label:<{width}} {one_line(text)}" for label, text in facts)


def verdict_line(verdict: Verdict, width: int = 8) -> str:
    return f"{'Verdict':<{width}} {badge(verdict.outcome)}"


def show_findings(findings: Sequence[Finding]) -> Iterator[str]:
    """Print the findings. The worst comes last, nearest the prompt."""
    for finding in sorted(findings, key=lambda finding: finding.outcome.severity):
        yield f"{badge(finding.outcome)}  {finding.id}  {one_line(finding.place)}".rstrip()
        yield f"  {one_line(finding.message)}"
        if finding.output:
            yield from (click.style(f"  | {line}", dim=True) for line in lines(finding.output))
        yield f"  Next: {one_line(finding.next)}"
        yield ""


def progress(message: str) -> None:
    click.secho(f"kernel: {one_line(message)}", dim=True, err=True)
