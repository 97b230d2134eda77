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
class PackageProposal:
    """The package in this folder has a version of its own. Its `bump` is `none` when it has nothing to release."""

    name: str
    folder: str
    proposal: ReleaseProposal | None = inline()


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
    """The next release was planned, and nothing was written. With several packages, only `packages` has proposals."""

    proposal: ReleaseProposal | None = inline()
    packages: Sequence[PackageProposal] | None = None


@dataclass(frozen=True)
class ReleaseNotesResult(Verdict):
    """These are the proposed release's notes, as its changelog will hold them. `files` names that changelog."""

    version: str | None = None
    notes: str | None = None
    files: Sequence[str] | None = None


@dataclass(frozen=True)
class BumpResult(Verdict):
    """A version was written into these files."""

    version: str | None = None
    files: Sequence[str] | None = None


@dataclass(frozen=True)
class FinishResult(Verdict):
    """A merged release was taken as far as it could go.

    A release of packages lists each tag in `releases`. The other fields are then those of the first that is not done.
    """

    progress: ReleaseProgress | None = inline()
    links: ReleaseLinks | None = inline()
    releases: Sequence[ReleaseProgress] | None = None


@dataclass(frozen=True)
class PrepareResult(FinishResult):
    """A release was prepared, with its version in `files`. An unfinished one that was resumed has no proposal."""

    proposal: ReleaseProposal | None = inline()
    packages: Sequence[PackageProposal] | None = None
    files: Sequence[str] | None = None


@dataclass(frozen=True)
class VerifyTagResult(Verdict):
    """A tag was checked. Its `step` is `verified` only for an approved release.

    `latest` says that no final version is higher. `floating_tags` are those, such as `v2`, that may move to it.
    `notes` is then the tagged commit's section of the changelog, as Markdown.
    """

    progress: ReleaseProgress | None = inline()
    prerelease: bool | None = None
    latest: bool | None = None
    floating_tags: Sequence[str] | None = None
    package: str | None = None
    folder: str | None = None
    notes: str | None = None
