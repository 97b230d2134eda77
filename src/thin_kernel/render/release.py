"""A release's result, as labelled facts. Any other result has none of these facts."""

from collections import Counter
from collections.abc import Iterator

from thin_kernel.findings import Verdict
from thin_kernel.results.release import (
    BumpResult,
    FinishResult,
    PrepareResult,
    ReleaseNotesResult,
    ReleasePlanResult,
    ReleaseProgress,
    ReleaseProposal,
    VerifyTagResult,
)

_STEPS = {
    "planned": "planned, and nothing written",
    "pull-request": "the release PR is open",
    "merged": "merged, and not tagged",
    "tagged": "tagged; the release workflow has not succeeded yet",
    "failed": "the release workflow failed",
    "released": "released",
    "verified": "an approved release",
}


def release_facts(result: Verdict) -> Iterator[tuple[str, str]]:
    if proposal := _proposal_in(result):
        yield from proposal_facts(proposal)
    for name, proposal in _by_package(result):
        yield from proposal_facts(proposal, name)
    releases = result.releases if isinstance(result, FinishResult) else None
    for progress in releases or filter(None, [_progress_in(result)]):
        if progress.step:
            yield "Step", f"{progress.tag}: {_STEPS[progress.step]}" if progress.tag else _STEPS[progress.step]


def proposal_facts(proposal: ReleaseProposal, package: str | None = None) -> Iterator[tuple[str, str]]:
    if package:
        yield "Package", package
    if proposal.bump and proposal.version:
        chosen = "" if proposal.version == proposal.proposed else f"; {proposal.version} was chosen"
        since = f"a {proposal.bump} release after {proposal.previous_tag}" if proposal.previous_tag else "the first"
        yield "Proposal", f"{proposal.proposed}, {since}{chosen}"
    if driver := proposal.driver:
        yield "Driver", f"{driver.sha[:12]} {driver.subject}"
    counts = Counter({"listed": len(proposal.changes), "unclassified": len(proposal.unclassified)})
    counts.update(each.reason for each in proposal.omitted)
    yield "Commits", ", ".join(f"{count:,} {what}" for what, count in counts.items() if count) or "none"


def file_facts(result: Verdict) -> Iterator[tuple[str, str]]:
    if isinstance(result, BumpResult | PrepareResult | ReleaseNotesResult):
        yield from (("File", path) for path in result.files or ())


def release_links(result: Verdict) -> Iterator[tuple[str, str]]:
    if (progress := _progress_in(result)) and progress.step and progress.url:
        yield "Release PR", progress.url
    if isinstance(result, FinishResult) and (links := result.links):
        if links.run_url:
            yield "Release run", links.run_url
        if links.issue_url:
            yield "Corrective Flow", links.issue_url
        yield from (("Waits for a click", url) for url in links.held_runs or ())


def commit_rows(result: Verdict) -> Iterator[tuple[str, str, str]]:
    """Give each commit's short id, what the commit counts as, and its subject."""
    for name, proposal in [("", whole)] if (whole := _proposal_in(result)) else _by_package(result):
        lead = f"[{name}] " if name else ""
        for commit in proposal.unclassified:
            yield commit.sha[:12], "?", lead + commit.subject
        for change in proposal.changes:
            yield change.sha[:12], f"{change.type}!" if change.breaking else change.type, lead + change.subject
        for omitted in proposal.omitted:
            yield omitted.sha[:12], omitted.reason, lead + omitted.subject


def _by_package(result: Verdict) -> list[tuple[str, ReleaseProposal]]:
    """List the packages that have something to release."""
    packages = result.packages if isinstance(result, ReleasePlanResult | PrepareResult) else None
    return [(each.name, each.proposal) for each in packages or () if each.proposal and each.proposal.bump != "none"]


def _proposal_in(result: Verdict) -> ReleaseProposal | None:
    return result.proposal if isinstance(result, ReleasePlanResult | PrepareResult) else None


def _progress_in(result: Verdict) -> ReleaseProgress | None:
    return result.progress if isinstance(result, FinishResult | VerifyTagResult) else None
