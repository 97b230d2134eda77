"""The results of the `review` commands, and the reviews that Tasks and cleave runs show."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Literal

from thin_kernel.findings import Verdict
from thin_kernel.results.layout import inline

Axis = Literal["pass", "block"]
Severity = Literal["nit", "warning", "critical"]
LoopDecision = Literal["accepted", "escalated", "no_review"]
ScenarioOutcome = Literal["pass", "fail", "unclear"]
SpecOutcome = Literal["pass", "partial", "fail"]


@dataclass(frozen=True)
class ReviewVerdict:
    """A reviewer passed or blocked one commit on each of two axes.

    A Task's log stores this, so a new field needs a new version of that log.
    """

    head: str
    specification: Axis
    quality: Axis
    notes: str = ""

    @property
    def passes(self) -> bool:
        return self.specification == self.quality == "pass"


@dataclass(frozen=True)
class RemarkSummary:
    """A reviewer found this. `repeats` is the reviewer's own word that the last round found it too."""

    severity: Severity
    message: str
    axis: str | None
    category: str | None
    path: str | None
    line: int | None
    repeats: bool | None


@dataclass(frozen=True)
class RoundSummary:
    """One round of the review loop read `head`, and gave this verdict."""

    head: str
    verdict: Literal["approve", "reject"]
    findings: Sequence[RemarkSummary]


@dataclass(frozen=True)
class LoopSummary:
    """The review loop ended with this decision, after this many rounds."""

    decision: LoopDecision
    reason: str
    rounds: int
    history: Sequence[RoundSummary]


@dataclass(frozen=True)
class DiffReviewResult(Verdict):
    """An agent reviewed the change from `base` to `head`. `review` is null when nothing changed."""

    base: str | None = None
    head: str | None = None
    review: ReviewVerdict | None = None
    remarks: Sequence[RemarkSummary] | None = None


@dataclass(frozen=True)
class CleaveReviewResult(DiffReviewResult):
    """The review loop ran on the last commits. `reopened` lists the tasks that it unticked."""

    loop: LoopSummary | None = inline()
    reopened: Sequence[str] | None = None


@dataclass(frozen=True)
class CheckedScenario:
    """A reviewer checked one scenario of a spec against the implementation."""

    domain: str
    name: str
    result: ScenarioOutcome
    reason: str


@dataclass(frozen=True)
class SpecReviewResult(Verdict):
    """Each scenario of an OpenSpec change was checked. `reopened` lists the tasks that were unticked."""

    change: str | None = None
    result: SpecOutcome | None = None
    scenarios: Sequence[CheckedScenario] | None = None
    reopened: Sequence[str] | None = None
