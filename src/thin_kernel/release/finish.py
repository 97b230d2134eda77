"""`kernel release finish`: verify what merged, tag it, and follow the release workflow."""

from dataclasses import dataclass
from typing import Literal

from thin_kernel.findings import Finding, Outcome, Refusal, catalogue, worst
from thin_kernel.git.trees import Tree
from thin_kernel.profile.block import block_in_tree
from thin_kernel.profile.tags import BRANCH_PREFIX
from thin_kernel.release import follow, preflight
from thin_kernel.release.failure import corrective_flow
from thin_kernel.release.follow import Patience
from thin_kernel.release.merged import Merged, find_merged, flaws, latest_merged, unmet_ci
from thin_kernel.release.site import Site
from thin_kernel.release.tag import elsewhere, make_tag, read_tag
from thin_kernel.results.release import FinishResult, ReleaseLinks
from thin_kernel.stack.workflows import Workflow

RESUMED_DAYS = 7  # GitHub deletes old runs, so an old tag with none must not be published again unasked


@dataclass(frozen=True)
class Standing:
    """A `spoiled` release can never be tagged. `verdict` says why one is that, or has `failed`."""

    state: Literal["unfinished", "over", "spoiled", "failed"]
    verdict: FinishResult


def finish_named(site: Site, name: str | None, patience: Patience) -> FinishResult:
    """`name` is a version, its tag or its release branch. By default, the latest release PR that merged."""
    tag = (name or "").removeprefix("refs/tags/").removeprefix(BRANCH_PREFIX)
    tag = site.format.tag(tag) if site.format.version(site.format.tag(tag)) else tag
    merged = find_merged(site, tag) if name else latest_merged(site)
    if merged is None:
        message = f"No release PR{f' for {name}' if name else ''} has merged."
        remedy = "Dispatch the release, or have a person approve and merge the one that is open."
        return FinishResult((Finding(catalogue.RELEASE_NOT_MERGED, Outcome.WAITING, message, remedy),))
    if not name and standing_of(site, merged).state == "over":
        return FinishResult(progress=merged.at("released"))
    return finish(site, merged, patience)


def finish(site: Site, merged: Merged, patience: Patience) -> FinishResult:
    progress = merged.at("merged")
    try:
        tag, findings = read_tag(site, merged.tag), flaws(site, merged)
        if worst(findings) is not Outcome.PASS:
            return FinishResult(tuple(findings), progress)
        workflow = _workflow(site, merged)
        if tag is None:
            for _ in patience.turns():
                findings, held = unmet_ci(site, merged)
                if worst(findings) is not Outcome.WAITING:
                    break
            if findings:
                return FinishResult(tuple(findings), progress, ReleaseLinks(held_runs=[run.html_url for run in held]))
            patience.progress(f"Tagging {merged.commit[:12]} as {merged.tag}")
            make_tag(site, merged)
            tag = read_tag(site, merged.tag)
        assert tag is not None
        if tag.commit != merged.commit:
            return FinishResult((elsewhere(merged, tag),), progress)
        progress = merged.at("tagged")
        ran = follow.follow(site.client, workflow, merged.tag, tag, patience)
    except Refusal as refusal:
        return FinishResult((refusal.finding,), progress)
    return FinishResult(ran.findings, merged.at(ran.step), ran.links)


def standing_of(site: Site, merged: Merged) -> Standing:
    """Only reads."""
    tag = read_tag(site, merged.tag)
    if tag is None:
        findings = flaws(site, merged) or unmet_ci(site, merged)[0]
        state: Literal["spoiled", "unfinished"] = "spoiled" if worst(findings) is Outcome.BLOCKED else "unfinished"
        return Standing(state, FinishResult(tuple(findings), merged.at("merged")))
    progress = merged.at("tagged")
    if tag.commit != merged.commit:
        return Standing("spoiled", FinishResult((elsewhere(merged, tag),), progress))
    run = follow.find_run(site.client, _workflow(site, merged), merged.tag, tag)
    if run and run.conclusion == "success":
        return Standing("over", FinishResult())
    if issue := corrective_flow(site.client, merged.tag):
        ran = follow.failed(merged.tag, issue, run)
        return Standing("failed", FinishResult(ran.findings, merged.at(ran.step), ran.links))
    if not run and tag.age > RESUMED_DAYS * 86_400:
        return Standing("over", FinishResult())
    if findings := flaws(site, merged):
        return Standing("failed", FinishResult(tuple(findings), progress))
    return Standing("unfinished", FinishResult((), progress, ReleaseLinks(run_url=run.html_url if run else None)))


def _workflow(site: Site, merged: Merged) -> Workflow:
    """As it is in the release, which is the copy that runs."""
    tree = Tree.of(site.repo, merged.commit)
    return preflight.release_workflow(tree, block_in_tree(tree).profile)
