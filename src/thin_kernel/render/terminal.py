"""A verdict, and the progress towards it, as a person reads it in a terminal."""

import os
import sys
import threading
import time
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager
from typing import TYPE_CHECKING

import click

from thin_kernel.findings import Finding, Outcome, Verdict
from thin_kernel.render.text import lines, one_line
from thin_kernel.roles import PRIMARY, Caller

if TYPE_CHECKING:
    from thin_kernel.render.cleave import ChildStatus
    from thin_kernel.render.live import LiveDisplay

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


class ProgressOutput:
    """This shows a command's progress on stderr: a line for each message, or inside `live()` one display in place."""

    def __init__(self) -> None:
        self._turn = threading.RLock()
        self._live_since: float | None = None
        self._display: LiveDisplay | None = None
        self._children: Callable[[], Sequence[ChildStatus]] = tuple

    def __call__(self, message: str) -> None:
        with self._turn:
            if self._live_since is None:
                click.secho(f"kernel: {one_line(message)}", dim=True, err=True)
                return
            from thin_kernel.render.live import LiveDisplay

            self._display = self._display or LiveDisplay(self._live_since, lambda: self._children())
            self._display.show(message)

    def of_child(self, id: str, message: str) -> None:
        """Show a message about one child of a cleave run, unless the live table shows that child already."""
        if self._live_since is None:
            self(f"[{id}] {message}")

    def watch(self, children: "Callable[[], Sequence[ChildStatus]]") -> None:
        """Show a table of these children for as long as the display is live."""
        if self._live_since is not None:
            self._children = children
            self("")

    def clear(self) -> None:
        """Take the display off the screen, so that something else can be printed. The next message brings it back."""
        with self._turn:
            if self._display:
                self._display.close()
            self._display = None

    @contextmanager
    def live(self) -> Iterator[None]:
        """Redraw progress in place while this block runs, if a person is watching a terminal."""
        if not _is_watched():
            yield
            return
        self._live_since = time.monotonic()
        try:
            yield
        finally:
            with self._turn:
                self.clear()
                self._live_since, self._children = None, tuple


def _is_watched() -> bool:
    """An agent's shell or a CI job may have a terminal too, and would keep every frame."""
    is_logged = Caller.from_environment() != Caller(PRIMARY, None) or {"CI", "GITHUB_ACTIONS"} & os.environ.keys()
    return (
        bool(sys.stderr and sys.stderr.isatty()) and os.environ.get("TERM") not in ("dumb", "unknown") and not is_logged
    )


progress = ProgressOutput()
