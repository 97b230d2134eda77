"""The results of `setup`, `doctor` and `demo`."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

from thin_kernel.findings import Verdict
from thin_kernel.results.gate import CheckResult


@dataclass(frozen=True)
class SetupResult(Verdict):
    """Set-up wrote `files`, or proposed them at `url`. `ruleset` is a request body for GitHub's API."""

    profile: Mapping[str, str] | None = None
    files: Sequence[str] | None = None
    url: str | None = None
    ruleset: Mapping[str, object] | None = None
    ruleset_applied: bool | None = None


@dataclass(frozen=True)
class DoctorResult(Verdict):
    """`checks` says of each check whether it is ready, or null when that is unknown."""

    checks: Mapping[str, bool | None] | None = None
    development_ready: bool | None = None
    release_ready: bool | None = None


@dataclass(frozen=True, kw_only=True)
class DemoBranch(CheckResult):
    """The gate gave this verdict on one branch of the sample repository."""

    branch: str
    story: str


@dataclass(frozen=True)
class DemoResult(Verdict):
    """The gate judged each branch of the sample repository."""

    verdicts: Sequence[DemoBranch] | None = None
