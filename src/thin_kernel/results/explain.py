"""The result of `explain`."""

from collections.abc import Sequence
from dataclasses import dataclass

from thin_kernel.findings import Outcome, Verdict


@dataclass(frozen=True)
class ShownExample:
    """The lines `before` draw a finding, and the lines `after` settle it."""

    before: str
    after: str


@dataclass(frozen=True)
class ExplainResult(Verdict):
    """The catalogue says this of one finding. The first of `outcomes` is the usual one."""

    id: str | None = None
    outcomes: Sequence[Outcome] | None = None
    explanation: str | None = None
    remedy: str | None = None
    example: ShownExample | None = None
