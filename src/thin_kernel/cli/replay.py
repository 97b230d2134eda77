"""`replay`."""

from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import TYPE_CHECKING

import click

from thin_kernel.cli.command import KernelCommand
from thin_kernel.cli.gate import trial_option
from thin_kernel.findings import Outcome, listed
from thin_kernel.render.terminal import badge, progress
from thin_kernel.render.text import one_line

if TYPE_CHECKING:
    from thin_kernel import results

_SUBJECT_WIDTH = 48


def _show(result: "results.gate.ReplayResult") -> Iterator[str]:
    if result.commits is None or result.totals is None:
        return
    yield f"{'Commit':<9} {'Outcome':<8} {'Risk':<5} {'TDD':<15} {'Subject':<{_SUBJECT_WIDTH}} Findings"
    for row in result.commits:
        outcome = badge(row.outcome) + " " * (8 - len(row.outcome))
        risk = row.gate.risk.level if row.gate and row.gate.risk else "-"
        tdd = row.gate.tdd.result if row.gate and row.gate.tdd else "-"
        subject = one_line(row.subject)[:_SUBJECT_WIDTH]
        ids = ", ".join(dict.fromkeys(each.id for each in row.findings if each.outcome is not Outcome.NOTE))
        yield f"{row.sha[:9]} {outcome} {risk:<5} {tdd:<15} {subject:<{_SUBJECT_WIDTH}} {ids}".rstrip()
    yield ""
    yield ", ".join(f"{count} {outcome}" for outcome, count in result.totals.items())
    yield from _untested_code(result.commits)
    yield "To see why: kernel check --base COMMIT~ --head COMMIT"


def _untested_code(commits: "Sequence[results.gate.ReplayedCommit]") -> Iterator[str]:
    """Name what the mutation check found in proven commits, which the table omits when it is only a note."""
    for row in commits:
        tdd = row.gate.tdd if row.gate else None
        functions = tdd.functions or () if tdd and tdd.result == "proven" else ()
        for state in ("not-covered", "not-asserted"):
            if names := [one_line(each.name) for each in functions if each.state == state]:
                yield f"{row.sha[:9]} {state}: {listed(names)}"


@click.command(cls=KernelCommand, show=_show)
@click.option("-n", "count", type=click.IntRange(1, 10_000), default=20, show_default=True, help="How many commits.")
@click.option("--head", metavar="REF", help="The newest commit to judge.  [default: HEAD]")
@trial_option
def replay(repo: Path, count: int, head: str | None, trial: Path | None) -> "results.gate.ReplayResult":
    """Show what the gate would have said of past commits."""
    from thin_kernel.gate.replay import replay as replay_commits
    from thin_kernel.git.repository import Repository

    return replay_commits(Repository.open(repo), head=head, count=count, trial=trial, progress=progress)
