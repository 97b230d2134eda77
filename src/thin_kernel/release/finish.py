"""`kernel release finish`: verify what merged, tag it, and follow the release workflow."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Literal

from thin_kernel.findings import Finding, Outcome, Refusal, catalogue, worst
from thin_kernel.git.trees import Tree
from thin_kernel.profile.block import block_in_tree
from thin_kernel.profile.tags import BRANCH_PREFIX, tag_names
from thin_kernel.records.release import ReleaseRecord
from thin_kernel.release import follow, preflight
from thin_kernel.release.context import ReleaseContext
from thin_kernel.release.failure import corrective_flow
from thin_kernel.release.follow import Polling
from thin_kernel.release.latest import restore_latest
from thin_kernel.release.merged import Merged, find_anywhere, flaws, latest_merged, unmet_ci
from thin_kernel.release.tag import elsewhere, make_tag, read_tag
from thin_kernel.results.release import FinishResult, ReleaseLinks
from thin_kernel.stack.workflows import Workflow

RESUMED_DAYS = 7  # GitHub deletes old runs, so an old tag with none must not be published again unasked
State = Literal["unfinished", "spoiled", "failed", "over"]
_STATES: tuple[State, ...] = ("unfinished", "spoiled", "failed", "over")  # the first that any tag is in counts


@dataclass(frozen=True)
class ReleaseStatus:
    """This says how far a merged release has come.

    A `spoiled` release can never be tagged. `verdict` says why a release is `spoiled` or `failed`.
    """

    state: State
    verdict: FinishResult


def finish_named(context: ReleaseContext, name: str | None, branch: str | None, polling: Polling) -> FinishResult:
    """Finish the release that `name` gives by version, tag or branch.

    By default, finish the latest release PR that merged into `branch`, if that may release, or else into the default.
    """
    if name:
        tag = name.removeprefix("refs/tags/").removeprefix(BRANCH_PREFIX)
        tag = context.format.tag(tag) if context.format.version(context.format.tag(tag)) else tag
        context, merged = find_anywhere(context, tag)
    else:
        if branch not in (None, context.default):
            context = next((each for each in context.each_branch() if each.base == branch), context)
        merged = latest_merged(context)
    if merged is None:
        message = f"No release PR{f' for {name}' if name else ''} has merged."
        remedy = "Dispatch the release, or have a person approve and merge the one that is open."
        return FinishResult((Finding(catalogue.RELEASE_NOT_MERGED, Outcome.WAITING, message, remedy),))
    if not name and status_of(context, merged).state == "over":
        return _joined(merged, [FinishResult(progress=merged.at(record, "released")) for record in merged.records])
    return finish(context, merged, polling)


def finish_all(context: ReleaseContext, polling: Polling) -> FinishResult:
    """Take up each branch's release that is not finished. One that has failed for good has been reported already."""
    results = []
    for each in context.each_branch():
        if (merged := latest_merged(each)) and status_of(each, merged).state == "unfinished":
            results.append(finish(each, merged, polling))
    worst_result = max(results, key=lambda result: result.outcome.severity, default=FinishResult())
    return replace(worst_result, findings=tuple(finding for result in results for finding in result.findings))


def finish(context: ReleaseContext, merged: Merged, polling: Polling) -> FinishResult:
    """Tag and publish each version. A package waits until the siblings that it pins have been published."""
    untouched = [FinishResult(progress=merged.at(record, "merged")) for record in merged.records]
    try:
        if worst(findings := flaws(context, merged)) is not Outcome.PASS:
            return _joined(merged, untouched).with_findings(*findings)
        workflow = _workflow(context, merged)
        if not all(context.tagged(record.tag) for record in merged.records):
            for _ in polling.turns():
                findings, held = unmet_ci(context, merged)
                if worst(findings) is not Outcome.WAITING:
                    break
            if findings:
                links = ReleaseLinks(held_runs=[run.html_url for run in held])
                return replace(_joined(merged, untouched), findings=tuple(findings), links=links)
    except Refusal as refusal:
        return _joined(merged, untouched).with_findings(refusal.finding)
    results, released = [], set[str]()
    for record, waiting in zip(merged.records, untouched, strict=True):
        is_ready = released.issuperset(record.after)
        results.append(_publish(context, merged, record, workflow, polling) if is_ready else waiting)
        released |= {record.tag} if _is_released(results[-1]) else set()
    return _joined(merged, results)


def _publish(
    context: ReleaseContext, merged: Merged, record: ReleaseRecord, workflow: Workflow, polling: Polling
) -> FinishResult:
    progress = merged.at(record, "merged")
    try:
        if not context.tagged(record.tag):
            polling.progress(f"Tagging {merged.commit[:12]} as {record.tag}")
            make_tag(context, merged, record)
        tag = read_tag(context, record.tag)
        assert tag is not None
        if tag.commit != merged.commit:
            return FinishResult((elsewhere(merged, record, tag),), progress)
        progress = merged.at(record, "tagged")
        ran = follow.follow(context.client, workflow, record.tag, tag, polling)
        notes = []
        if ran.step == "released" and context.maintained:
            held = context.format_of(context.package_of(record.tag)).versions(tag_names(context.repo))
            notes = restore_latest(context.client, record.tag, held)
    except Refusal as refusal:
        return FinishResult((refusal.finding,), progress)
    return FinishResult((*ran.findings, *notes), merged.at(record, ran.step), ran.links)


def _is_released(result: FinishResult) -> bool:
    return result.progress is not None and result.progress.step == "released"


def _joined(merged: Merged, results: Sequence[FinishResult]) -> FinishResult:
    """Join the results of a release's tags. The first that is not done speaks for all."""
    first = next((each for each in results if each.progress and not _is_released(each)), results[0])
    findings = tuple(dict.fromkeys(finding for each in results for finding in each.findings))
    releases = [each.progress for each in results if each.progress] if merged.records[0].package else None
    return replace(first, findings=findings, releases=releases)


def status_of(context: ReleaseContext, merged: Merged) -> ReleaseStatus:
    """Read how far a merged release has come, and change nothing."""
    found: dict[str, ReleaseStatus] = {}
    for record in merged.records:
        if any(found[tag].state in ("spoiled", "failed") for tag in record.after if tag in found):
            found[record.tag] = ReleaseStatus("failed", FinishResult(progress=merged.at(record, "merged")))
        else:
            found[record.tag] = _status_of_tag(context, merged, record)
    state = min((each.state for each in found.values()), key=_STATES.index)
    return ReleaseStatus(state, _joined(merged, [each.verdict for each in found.values()]))


def _status_of_tag(context: ReleaseContext, merged: Merged, record: ReleaseRecord) -> ReleaseStatus:
    tag, over = (
        read_tag(context, record.tag),
        ReleaseStatus("over", FinishResult(progress=merged.at(record, "released"))),
    )
    if tag is None:
        findings = flaws(context, merged) or unmet_ci(context, merged)[0]
        state: State = "spoiled" if worst(findings) is Outcome.BLOCKED else "unfinished"
        return ReleaseStatus(state, FinishResult(tuple(findings), merged.at(record, "merged")))
    progress = merged.at(record, "tagged")
    if tag.commit != merged.commit:
        return ReleaseStatus("spoiled", FinishResult((elsewhere(merged, record, tag),), progress))
    run = follow.find_run(context.client, _workflow(context, merged), record.tag, tag)
    if run and run.conclusion == "success":
        return over
    if issue := corrective_flow(context.client, record.tag):
        ran = follow.failed(record.tag, issue, run)
        return ReleaseStatus("failed", FinishResult(ran.findings, merged.at(record, ran.step), ran.links))
    if not run and tag.age > RESUMED_DAYS * 86_400:
        return over
    if findings := flaws(context, merged):
        return ReleaseStatus("failed", FinishResult(tuple(findings), progress))
    return ReleaseStatus("unfinished", FinishResult((), progress, ReleaseLinks(run_url=run.html_url if run else None)))


def _workflow(context: ReleaseContext, merged: Merged) -> Workflow:
    """Read the workflow from the release's commit, which is the copy that runs."""
    tree = Tree.of(context.repo, merged.commit)
    return preflight.release_workflow(tree, block_in_tree(tree).profile)
