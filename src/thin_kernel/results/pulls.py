"""The results of `submit`, `sync`, `judge`, `merge` and `check --pull-request`."""

from collections.abc import Sequence
from dataclasses import dataclass

from thin_kernel.findings import Verdict
from thin_kernel.results.gate import CheckResult


@dataclass(frozen=True)
class Waiver:
    """A change asks to go without a red test. `approver` is null until a person has accepted that.

    The judge's comment stores this, so a new field needs a new version of that record.
    """

    reason: str
    approver: str | None


@dataclass(frozen=True)
class Override:
    """An admin lifted the kernel's verdict for one head."""

    reason: str
    admin: str


@dataclass(frozen=True)
class CheckWithConsent(CheckResult):
    """The gate gave this verdict, once people's approvals and waivers were counted.

    `approver` lists several logins with commas, if several people approved.
    """

    approver: str | None = None
    waiver: Waiver | None = None
    override: Override | None = None


@dataclass(frozen=True)
class CheckStepResult(CheckResult):
    """The gate ran as a step of a workflow, and saved its evidence at `evidence_path`."""

    evidence_path: str | None = None


@dataclass(frozen=True)
class CheckStepWithConsent(CheckStepResult, CheckWithConsent):
    """The gate ran as a step of a workflow, and the change needed people's consent, which was then read."""


@dataclass(frozen=True)
class SubmitResult(CheckResult):
    """A branch was gated. It has a pull request unless the gate stopped the push."""

    pull_request: int | None = None
    url: str | None = None


@dataclass(frozen=True)
class SyncResult(Verdict):
    """A branch was pushed at `head`. `updated` says whether anything was merged into it."""

    branch: str | None = None
    head: str | None = None
    updated: bool | None = None


@dataclass(frozen=True)
class JudgeResult(CheckWithConsent):
    """An event was about `pull_requests`, and `pull_request` got the worst verdict among them."""

    pull_request: int | None = None
    auto_merge: bool | None = None
    pull_requests: Sequence[int] | None = None


@dataclass(frozen=True)
class MergeResult(CheckWithConsent):
    """A pull request was judged again. If it is `merged`, the merge made `commit`.

    `queued` says that it is in its base's merge queue.
    """

    pull_request: int | None = None
    merged: bool | None = None
    commit: str | None = None
    queued: bool = False
