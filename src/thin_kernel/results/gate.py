"""The results of `check`, `slug`, `profile` and `replay`."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Literal

from thin_kernel.findings import Verdict
from thin_kernel.results.layout import inline

RiskCategory = Literal[
    "migrations", "auth", "permissions", "workflows", "public-api", "secrets", "policy", "custom", "declared"
]
TddResult = Literal[
    "not-applicable", "failing", "inconclusive", "reverted", "bypassed", "proven", "waived", "preserved", "unproven"
]
RedKind = Literal["assertion", "exception", "missing"]
FunctionState = Literal["tested", "not-covered", "not-asserted", "exempt", "not-measured"]
SettingSource = Literal["profile", "detected", "default"]


@dataclass(frozen=True)
class RiskSummary:
    """A change is high risk when it falls in any category."""

    level: Literal["low", "high"]
    categories: Sequence[RiskCategory]


@dataclass(frozen=True)
class RedTest:
    """A test fails on the base's implementation in this way, and passes on head."""

    id: str
    kind: RedKind


@dataclass(frozen=True)
class FunctionSummary:
    """A changed function or value has this state. `reason` says why it is exempt or not measured.

    `uncovered` lists the changed lines that no test runs. `killed` and `survived` count its mutants.
    """

    path: str
    name: str
    line: int
    state: FunctionState
    reason: str | None
    uncovered: Sequence[int]
    killed: int
    survived: int


@dataclass(frozen=True)
class ProofSummary:
    """The TDD proof came to this result. `reason` says why a result needed no red test."""

    result: TddResult
    red: Sequence[RedTest]
    reason: str | None
    functions: Sequence[FunctionSummary] = ()


@dataclass(frozen=True)
class GateSummary:
    """The gate judged `head` against the merge base `base`. A part that it did not compute is null."""

    base: str | None
    head: str
    risk: RiskSummary | None = None
    tdd: ProofSummary | None = None


@dataclass(frozen=True)
class CheckResult(Verdict):
    """The gate gave this verdict on one change."""

    gate: GateSummary | None = inline()


@dataclass(frozen=True)
class SuiteResult(Verdict):
    """The whole suite was run on this commit."""

    commit: str | None = None


@dataclass(frozen=True)
class SlugResult(Verdict):
    """A title gets this slug, branch and worktree."""

    slug: str | None = None
    branch: str | None = None
    worktree: str | None = None


@dataclass(frozen=True)
class SettingInForce:
    """A Profile key has this value, from this source."""

    value: object
    source: SettingSource


@dataclass(frozen=True)
class ProfileResult(Verdict):
    """These settings are in force, by Profile key."""

    profile: Mapping[str, SettingInForce] | None = None


@dataclass(frozen=True, kw_only=True)
class ReplayedCommit(CheckResult):
    """The gate would have given this verdict on a past commit."""

    sha: str
    subject: str


@dataclass(frozen=True)
class StopCause:
    """The finding with this id stopped this many commits."""

    id: str
    commits: int


@dataclass(frozen=True)
class SuggestedLine:
    """This Profile line answers a stop of each of these commits. `value` is written as in the Profile."""

    key: str
    value: str
    commits: Sequence[str]


@dataclass(frozen=True)
class SuggestedProfile:
    """`text` is a whole Profile block: the lines that are in force, and the suggested `lines`."""

    text: str
    lines: Sequence[SuggestedLine]


@dataclass(frozen=True)
class ReplayResult(Verdict):
    """Past commits are listed newest first. `totals` counts them by outcome, and `causes` by what stopped them."""

    commits: Sequence[ReplayedCommit] | None = None
    totals: Mapping[str, int] | None = None
    causes: Sequence[StopCause] | None = None
    suggested_profile: SuggestedProfile | None = None
