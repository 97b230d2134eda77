"""`replay`."""

from collections.abc import Iterator, Sequence
from itertools import count as counter
from pathlib import Path
from typing import TYPE_CHECKING

import click

from thin_kernel.cli.command import KernelCommand, prints_text
from thin_kernel.cli.gate import trial_option
from thin_kernel.findings import Outcome, listed
from thin_kernel.render.terminal import badge, progress
from thin_kernel.render.text import lines, one_line

if TYPE_CHECKING:
    from thin_kernel import results

_PARTS = ("risk", "tdd")
_SUBJECT_WIDTH = 48
_REASON_WIDTH = 200
_HEADING = f"{'Commit':<9} {'Outcome':<8} {'Risk':<5} {'TDD':<15} {'Subject':<{_SUBJECT_WIDTH}} Findings"


def _row(row: "results.gate.ReplayedCommit") -> Iterator[str]:
    """Give a commit's line of the table, and under it the reason for its outcome."""
    outcome = badge(row.outcome) + " " * (8 - len(row.outcome))
    risk = row.gate.risk.level if row.gate and row.gate.risk else "-"
    tdd = row.gate.tdd.result if row.gate and row.gate.tdd else "-"
    whole = one_line(row.subject)
    subject = whole if len(whole) <= _SUBJECT_WIDTH else f"{whole[: _SUBJECT_WIDTH - 3]}..."
    ids = ", ".join(dict.fromkeys(each.id for each in row.findings if each.outcome is not Outcome.NOTE))
    yield f"{row.sha[:9]} {outcome} {risk:<5} {tdd:<15} {subject:<{_SUBJECT_WIDTH}} {ids}".rstrip()
    if deciding := next((each for each in row.findings if each.outcome is row.outcome), None):
        yield f"{'':<9} {one_line(': '.join(filter(None, (deciding.place, deciding.message))))[:_REASON_WIDTH]}"


def _show(result: "results.gate.ReplayResult") -> Iterator[str]:
    if result.commits is None or result.totals is None:
        return
    yield ", ".join(f"{count} {outcome}" for outcome, count in result.totals.items())
    yield from (f"{cause.commits:>4}  {cause.id}" for cause in result.causes or ())
    yield from _untested_code(result.commits)
    if any(row.outcome is not Outcome.PASS for row in result.commits):
        yield "To see why: kernel check --base COMMIT~ --head COMMIT"
    if suggested := result.suggested_profile:
        yield ""
        for line in suggested.lines:
            yield f"`{line.key}` may let these through: {listed(sha[:9] for sha in line.commits)}"
        yield "Delete what you want a person to see. Try the rest with --profile FILE, then put it in AGENTS.md:"
        yield ""
        yield from lines(suggested.text)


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
@click.option("--head", metavar="REF", help="The newest commit to check.  [default: HEAD]")
@click.option("--only", type=click.Choice(_PARTS), multiple=True, help="Check only the risk, or the tests (tdd).")
@click.option("--keep-going", is_flag=True, help="Go on even if the first commits all fail for one reason.")
@trial_option
def replay(
    repo: Path, count: int, head: str | None, only: tuple[str, ...], keep_going: bool, trial: Path | None
) -> "results.gate.ReplayResult":
    """Show what the gate would have said of past commits.

    Each commit is checked against its parent, for risk and tests. At the end it suggests settings that would let more
    of them through. After Ctrl-C, the same command resumes.

    Examples:
        kernel replay
        kernel replay -n 100 --only risk  # quick: runs no tests
        kernel replay --profile trial.md  # try the settings that it suggested
    """
    from thin_kernel.gate import replay as replaying
    from thin_kernel.git.repository import Repository

    shown = counter()

    def show(row: "results.gate.ReplayedCommit") -> None:
        progress.clear()
        heading = [] if next(shown) else [_HEADING]
        click.echo("\n".join([*heading, *_row(row)]), err=not prints_text())

    options = replaying.ReplayOptions(head, count, trial, only or _PARTS, keep_going)
    with progress.live():
        result = replaying.replay(Repository.open(repo), options, progress, show)
    click.echo(err=not prints_text())
    return result
