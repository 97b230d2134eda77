"""`explain`, which prints one entry of the catalogue of findings."""

from collections.abc import Iterator
from pathlib import Path
from textwrap import indent
from typing import TYPE_CHECKING

import click

from thin_kernel.cli.command import KernelCommand
from thin_kernel.findings import FindingId, Refusal, cannot_judge, catalogue, listed

if TYPE_CHECKING:
    from thin_kernel import results


def _show(entry: "results.explain.ExplainResult") -> Iterator[str]:
    if not (entry.id and entry.outcomes and entry.explanation):
        return
    yield f"{click.style(entry.id, bold=True)}  ({', '.join(entry.outcomes)})\n"
    yield click.wrap_text(entry.explanation)
    if entry.example:
        yield f"\n{click.style('Before:', bold=True)}\n{indent(entry.example.before, '    ')}"
    yield "\n" + click.wrap_text(f"Remedy: {entry.remedy}")
    if entry.example:
        yield f"\n{click.style('After:', bold=True)}\n{indent(entry.example.after, '    ')}"


@click.command(cls=KernelCommand, show=_show)
@click.argument("id")
def explain(repo: Path, id: str) -> "results.explain.ExplainResult":
    """Say what a finding means, and how to fix it.

    ID is the name that a command prints beside the outcome, such as tdd-never-red. A finding of the gate comes with a
    before and an after.

    Examples:
        kernel explain tdd-never-red
        kernel explain risk-public-api --format json
    """
    from thin_kernel.results.explain import ExplainResult, ShownExample

    declaration = catalogue.DECLARATIONS.get(FindingId(id))
    if declaration is None:
        raise _unknown(id)
    example = ShownExample(*declaration.example) if declaration.example else None
    return ExplainResult(
        id=declaration.id,
        outcomes=declaration.outcomes,
        explanation=declaration.explanation,
        remedy=declaration.remedy,
        example=example,
    )


def _unknown(id: str) -> Refusal:
    """Refuse an id that is not declared, and suggest the ids that contain it or are spelled nearly like it."""
    from difflib import get_close_matches

    word = id.strip().lower()
    containing = [known for known in catalogue.DECLARATIONS if word and word in known]
    similar = containing or get_close_matches(word, catalogue.DECLARATIONS)
    remedy = f"Try {listed(similar)}." if similar else "Give the id as a verdict prints it, such as tdd-never-red."
    return cannot_judge(catalogue.USAGE, f"No finding has the id '{id}'.", remedy)
