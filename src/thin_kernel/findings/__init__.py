"""Findings, and the outcome that the worst of them decides."""

from collections.abc import Iterable
from dataclasses import dataclass, replace
from enum import StrEnum
from typing import NewType, Self

# Only a declaration in `findings.catalogue` makes one, so the type checker refuses a bare string.
FindingId = NewType("FindingId", str)

ASK_A_PERSON = "Stop and tell a person: this needs their decision."


class Outcome(StrEnum):
    """From mildest to worst. A finding is never `pass`, and a verdict is never `note`."""

    PASS = "pass"
    NOTE = "note"
    WAITING = "waiting"
    BLOCKED = "blocked"
    ERROR = "error"

    @property
    def exit_code(self) -> int:
        return {Outcome.BLOCKED: 1, Outcome.ERROR: 2, Outcome.WAITING: 3}.get(self, 0)

    @property
    def severity(self) -> int:
        return list(Outcome).index(self)


@dataclass(frozen=True)
class Finding:
    """What was seen, and what to do next. `output` is the end of what a program printed."""

    id: FindingId
    outcome: Outcome
    message: str
    next: str
    path: str | None = None
    line: int | None = None
    output: str | None = None

    @property
    def place(self) -> str:
        return f"{self.path}:{self.line}" if self.path and self.line else self.path or ""


@dataclass(frozen=True)
class Verdict:
    """A verdict is what a command found. Each command returns a subclass from `results`, which adds its own fields."""

    findings: tuple[Finding, ...] = ()

    @property
    def outcome(self) -> Outcome:
        return worst(self.findings)

    def with_findings(self, *more: Finding) -> Self:
        """Give a copy of this verdict that ends in these further findings."""
        return replace(self, findings=(*self.findings, *more))


class Refusal(Exception):
    """Stops a command that cannot go on, with the finding that says why."""

    def __init__(self, finding: Finding) -> None:
        super().__init__(finding.message)
        self.finding = finding


def cannot_judge(id: FindingId, message: str, next: str, *, output: str | None = None) -> Refusal:
    return Refusal(Finding(id, Outcome.ERROR, message, next, output=output))


def blocked(id: FindingId, message: str, next: str, *, path: str | None = None) -> Refusal:
    return Refusal(Finding(id, Outcome.BLOCKED, message, next, path))


def waiting(id: FindingId, message: str, next: str) -> Refusal:
    return Refusal(Finding(id, Outcome.WAITING, message, next))


def worst(findings: Iterable[Finding]) -> Outcome:
    deciding = (finding.outcome for finding in findings if finding.outcome is not Outcome.NOTE)
    return max(deciding, key=lambda outcome: outcome.severity, default=Outcome.PASS)


def listed(names: Iterable[str], most: int = 5) -> str:
    """Names for a message: the first few, and how many more there are."""
    every = list(names)
    shown = ", ".join(every[:most])
    return shown if len(every) <= most else f"{shown} and {len(every) - most:,} more"
