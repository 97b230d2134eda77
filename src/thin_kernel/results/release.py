"""The results of the `release` commands."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Literal

from thin_kernel.findings import Verdict
from thin_kernel.results.layout import inline

Bump = Literal["major", "minor", "patch", "none"]
OmissionReason = Literal["merge", "folded", "cancelled", "release"]
ReleaseStep = Literal["planned", "pull-request", "merged", "tagged", "failed", "released", "verified"]


@dataclass(frozen=True)
class ReleaseChange:
    """A commit is listed in the release notes as this type of change."""

    sha: str
    type: str
    breaking: bool
    subject: str


@dataclass(frozen=True)
class UnclassifiedCommit:
    """A commit states no type, so a person must give it one."""

    sha: str
    subject: str


@dataclass(frozen=True)
class OmittedCommit:
    """A commit is left out of the release notes. `by` is the commit that cancels it, or that stands for it."""

    sha: str
    subject: str
    reason: OmissionReason
    by: str | None = None


@dataclass(frozen=True)
class ReleaseProposal:
    """The commits since `previous_tag` call for `proposed`. `version` differs from it when a person chose another."""

    head: str
    previous_tag: str | None
    bump: Bump | None
    driver: ReleaseChange | None
    proposed: str | None
    version: str | None
    tag: str | None
    changes: Sequence[ReleaseChange]
    unclassified: Sequence[UnclassifiedCommit]
    omitted: Sequence[OmittedCommit]


@dataclass(frozen=True)
class ReleaseProgress:
    """A release has come as far as `step`. `commit` is what its pull request's merge made."""

    step: ReleaseStep | None = None
    version: str | None = None
    tag: str | None = None
    commit: str | None = None
    pull_request: int | None = None
    url: str | None = None


@dataclass(frozen=True)
class ReleaseLinks:
    """These are the URLs of the release run, of its Corrective Flow, and of the runs that wait for a click."""

    run_url: str | None = None
    issue_url: str | None = None
    held_runs: Sequence[str] | None = None


@dataclass(frozen=True)
class ReleasePlanResult(Verdict):
    """The next release was planned, and nothing was written."""

    proposal: ReleaseProposal | None = inline()


@dataclass(frozen=True)
class BumpResult(Verdict):
    """A version was written into these files."""

    version: str | None = None
    files: Sequence[str] | None = None


@dataclass(frozen=True)
class FinishResult(Verdict):
    """A merged release was taken as far as it could go."""

    progress: ReleaseProgress | None = inline()
    links: ReleaseLinks | None = inline()


@dataclass(frozen=True)
class PrepareResult(FinishResult):
    """A release was prepared, with its version in `files`. An unfinished one that was resumed has no proposal."""

    proposal: ReleaseProposal | None = inline()
    files: Sequence[str] | None = None


@dataclass(frozen=True)
class VerifyTagResult(Verdict):
    """A tag was checked. Its `step` is `verified` only for an approved release."""

    progress: ReleaseProgress | None = inline()
    prerelease: bool | None = None
