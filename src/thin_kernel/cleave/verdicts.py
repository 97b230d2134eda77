"""A reviewer's findings, and what the review loop does about them. Nothing here has an effect."""

import re
from collections.abc import Sequence
from typing import Annotated, Any, Literal

from pydantic import BaseModel, BeforeValidator, ValidationError

from thin_kernel.cleave.words import likeness
from thin_kernel.results.review import (
    Axis,
    LoopDecision,
    LoopSummary,
    RemarkSummary,
    ReviewVerdict,
    RoundSummary,
    Severity,
)

Lower = BeforeValidator(lambda value: value.strip().lower() if isinstance(value, str) else value)
_ALIKE, _ALIKE_IN_ONE_PLACE = 0.5, 0.25


def _first_number(value: object) -> str | None:
    found = re.search(r"\d+", str(value))
    return found[0] if found else None


class Remark(BaseModel):
    severity: Annotated[Severity, Lower]
    message: str
    axis: Annotated[str | None, Lower] = None
    category: Annotated[str | None, Lower] = None
    path: str | None = None
    line: Annotated[int | None, BeforeValidator(_first_number)] = None
    repeats: bool | None = None

    def __str__(self) -> str:
        place = ":".join(str(part) for part in (self.path, self.line) if part)
        return f"{self.severity}{place and ' in '}{place}: {self.message}"

    @property
    def summary(self) -> RemarkSummary:
        return RemarkSummary(self.severity, self.message, self.axis, self.category, self.path, self.line, self.repeats)

    def is_like(self, other: "Remark") -> bool:
        if self.path and other.path and self.path != other.path:
            return False
        is_near = self.line and other.line and abs(self.line - other.line) <= 3 and self.category == other.category
        return likeness(self.message, other.message) >= (_ALIKE_IN_ONE_PLACE if is_near else _ALIKE)


class Round(BaseModel):
    head: str
    verdict: Annotated[Literal["approve", "reject"], Lower]
    findings: list[Remark] = []

    @property
    def remarks(self) -> list[RemarkSummary]:
        return [remark.summary for remark in self.findings]

    @property
    def severity(self) -> str:
        """Give the round's worst severity. A rejection is critical, whatever its findings are called."""
        found = {each.severity for each in self.findings} | ({"critical"} if self.verdict == "reject" else set())
        return next((severity for severity in ("critical", "warning") if severity in found), "nit")

    @property
    def review(self) -> ReviewVerdict:
        """Give the verdict as a Task's reviewer would record it."""
        critical = [each for each in self.findings if each.severity == "critical"]
        unmet = any(each.axis == "specification" for each in critical)
        unsound = any(each.axis != "specification" for each in critical) or (self.verdict == "reject" and not unmet)
        axes: list[Axis] = ["block" if blocks else "pass" for blocks in (unmet, unsound)]
        return ReviewVerdict(
            head=self.head, specification=axes[0], quality=axes[1], notes="; ".join(map(str, critical))
        )


class ReviewLimits(BaseModel):
    """These bound the review loop. `churn` is the share of repeated findings above which the loop stops."""

    warning_fixes: int = 1
    critical_fixes: int = 2
    churn: float = 0.5
    escalates_security: bool = True
    review_tier: str = "strong"
    fix_tier: str = "cheap"


class Reviewed(BaseModel):
    decision: LoopDecision = "no_review"
    reason: str = "no review was asked for"
    rounds: int = 0
    history: list[Round] = []

    @property
    def summary(self) -> LoopSummary:
        history = [RoundSummary(each.head, each.verdict, each.remarks) for each in self.history]
        return LoopSummary(self.decision, self.reason, self.rounds, history)


def read_round(head: str, answer: dict[str, Any] | None) -> Round | None:
    try:
        return Round.model_validate({**(answer or {}), "head": head})
    except ValidationError:
        return None


def decide(history: Sequence[Round], limits: ReviewLimits) -> tuple[LoopDecision, str] | None:
    """Decide how the review loop ends. None calls for a fix and another round."""
    *earlier, last = history
    if limits.escalates_security and any(
        each.severity == "critical" and each.category == "security" for each in last.findings
    ):
        return "escalated", "a critical security finding"
    if last.severity == "nit":
        return "accepted", "only nits" if last.findings else "no findings"
    ends: LoopDecision = "escalated" if last.severity == "critical" else "accepted"
    most = limits.critical_fixes if last.severity == "critical" else limits.warning_fixes
    if sum(each.severity == last.severity for each in earlier) >= most:
        return ends, f"{last.severity} findings remain after {most} {'fix' if most == 1 else 'fixes'}"
    repeated = [
        each for each in last.findings if earlier and (each.repeats or any(map(each.is_like, earlier[-1].findings)))
    ]
    if len(repeated) > limits.churn * len(last.findings):
        return ends, f"{len(repeated)} of {len(last.findings)} findings repeat the last round's"
    return None
