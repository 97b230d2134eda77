"""`kernel release finish`: verify what merged, tag it, and follow the release workflow."""

from dataclasses import dataclass
from typing import Literal

from thin_kernel.findings import Finding, Outcome, Refusal, catalogue, worst
from thin_kernel.git.trees import Tree
from thin_kernel.profile.block import block_in_tree
from thin_kernel.profile.tags import BRANCH_PREFIX
from thin_kernel.release import follow, preflight
from thin_kernel.release.context import ReleaseContext
from thin_kernel.release.failure import corrective_flow
from thin_kernel.release.follow import Polling
from thin_kernel.release.merged import Merged, find_merged, flaws, latest_merged, unmet_ci
from thin_kernel.release.tag import elsewhere, make_tag, read_tag
from thin_kernel.results.release import FinishResult, ReleaseLinks
from thin_kernel.stack.workflows import Workflow

RESUMED_DAYS = 7  # GitHub deletes old runs, so an old tag with none must not be published again unasked


@dataclass(frozen=True)
class ReleaseStatus:
    """This says how far a merged release has come.

    A `spoiled` release can never be tagged. `verdict` says why a release is `spoiled` or `failed`.
    """

    state: Literal["unfinished", "over", "spoiled", "failed"]
    verdict: FinishResult


def finish_named(context: ReleaseContext, name: str | None, polling: Polling) -> FinishResult:
    """Finish the release that `name` gives by version, tag or branch.

    By default, finish the latest release PR that merged.
    """
    tag = (name or "").removeprefix("refs/tags/").removeprefix(BRANCH_PREFIX)
    tag = context.format.tag(tag) if context.format.version(context.format.tag(tag)) else tag
    merged = find_merged(context, tag) if name else latest_merged(context)
    if merged is None:
        message = f"No release PR{f' for {name}' if name else ''} has merged."
        remedy = "Dispatch the release, or have a person approve and merge the one that is open."
        return FinishResult((Finding(catalogue.RELEASE_NOT_MERGED, Outcome.WAITING, message, remedy),))
    if not name and status_of(context, merged).state == "over":
        return FinishResult(progress=merged.at("released"))
    return finish(context, merged, polling)


def finish(context: ReleaseContext, merged: Merged, polling: Polling) -> FinishResult:
    progress = merged.at("merged")
    try:
        tag, findings = read_tag(context, merged.tag), flaws(context, merged)
        if worst(findings) is not Outcome.PASS:
            return FinishResult(tuple(findings), progress)
        workflow = _workflow(context, merged)
        if tag is None:
            for _ in polling.turns():
                findings, held = unmet_ci(context, merged)
                if worst(findings) is not Outcome.WAITING:
                    break
            if findings:
                return FinishResult(tuple(findings), progress, ReleaseLinks(held_runs=[run.html_url for run in held]))
            polling.progress(f"Tagging {merged.commit[:12]} as {merged.tag}")
            make_tag(context, merged)
            tag = read_tag(context, merged.tag)
        assert tag is not None
        if tag.commit != merged.commit:
            return FinishResult((elsewhere(merged, tag),), progress)
        progress = merged.at("tagged")
        ran = follow.follow(context.client, workflow, merged.tag, tag, polling)
    except Refusal as refusal:
        return FinishResult((refusal.finding,), progress)
    return FinishResult(ran.findings, merged.at(ran.step), ran.links)


def status_of(context: ReleaseContext, merged: Merged) -> ReleaseStatus:
    """Read how far a merged release has come, and change nothing."""
    tag = read_tag(context, merged.tag)
    if tag is None:
        findings = flaws(context, merged) or unmet_ci(context, merged)[0]
        state: Literal["spoiled", "unfinished"] = "spoiled" if worst(findings) is Outcome.BLOCKED else "unfinished"
        return ReleaseStatus(state, FinishResult(tuple(findings), merged.at("merged")))
    progress = merged.at("tagged")
    if tag.commit != merged.commit:
        return ReleaseStatus("spoiled", FinishResult((elsewhere(merged, tag),), progress))
    run = follow.find_run(context.client, _workflow(context, merged), merged.tag, tag)
    if run and run.conclusion == "success":
        return ReleaseStatus("over", FinishResult())
    if issue := corrective_flow(context.client, merged.tag):
        ran = follow.failed(merged.tag, issue, run)
        return ReleaseStatus("failed", FinishResult(ran.findings, merged.at(ran.step), ran.links))
    if not run and tag.age > RESUMED_DAYS * 86_400:
        return ReleaseStatus("over", FinishResult())
    if findings := flaws(context, merged):
        return ReleaseStatus("failed", FinishResult(tuple(findings), progress))
    return ReleaseStatus("unfinished", FinishResult((), progress, ReleaseLinks(run_url=run.html_url if run else None)))


def _workflow(context: ReleaseContext, merged: Merged) -> Workflow:
    """Read the workflow from the release's commit, which is the copy that runs."""
    tree = Tree.of(context.repo, merged.commit)
    return preflight.release_workflow(tree, block_in_tree(tree).profile)
