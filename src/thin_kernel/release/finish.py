"""`kernel release finish`: verify what merged, tag it, and follow the release workflow."""

from dataclasses import dataclass
from typing import Literal

from thin_kernel.findings import Finding, Outcome, Refusal, Verdict, catalogue, worst
from thin_kernel.git.trees import Tree
from thin_kernel.profile.block import block_in_tree
from thin_kernel.profile.tags import BRANCH_PREFIX
from thin_kernel.release import follow, preflight
from thin_kernel.release.failure import corrective_flow
from thin_kernel.release.follow import Patience
from thin_kernel.release.merged import Merged, find_merged, flaws, latest_merged, unmet_ci
from thin_kernel.release.site import Site
from thin_kernel.release.tag import elsewhere, make_tag, read_tag
from thin_kernel.stack.workflows import Workflow

RESUMED_DAYS = 7  # GitHub deletes old runs, so an old tag with none must not be published again unasked


@dataclass(frozen=True)
class Standing:
    """A `spoiled` release can never be tagged. `verdict` says why one is that, or has `failed`."""

    state: Literal["unfinished", "over", "spoiled", "failed"]
    verdict: Verdict


def finish_named(site: Site, name: str | None, patience: Patience) -> Verdict:
    """`name` is a version, its tag or its release branch. By default, the latest release PR that merged."""
    tag = (name or "").removeprefix("refs/tags/").removeprefix(BRANCH_PREFIX)
    tag = site.format.tag(tag) if site.format.version(site.format.tag(tag)) else tag
    merged = find_merged(site, tag) if name else latest_merged(site)
    if merged is None:
        message = f"No release PR{f' for {name}' if name else ''} has merged."
        remedy = "Dispatch the release, or have a person approve and merge the one that is open."
        return Verdict((Finding(catalogue.RELEASE_NOT_MERGED, Outcome.WAITING, message, remedy),))
    if not name and standing_of(site, merged).state == "over":
        return Verdict((), {**merged.fields, "step": "released"})
    return finish(site, merged, patience)


def finish(site: Site, merged: Merged, patience: Patience) -> Verdict:
    fields = {**merged.fields, "step": "merged"}
    try:
        tag, findings = read_tag(site, merged.tag), flaws(site, merged)
        if worst(findings) is not Outcome.PASS:
            return Verdict(tuple(findings), fields)
        workflow = _workflow(site, merged)
        if tag is None:
            for _ in patience.turns():
                findings, held = unmet_ci(site, merged)
                if worst(findings) is not Outcome.WAITING:
                    break
            if findings:
                return Verdict(tuple(findings), {**fields, "held_runs": [run.html_url for run in held]})
            patience.progress(f"Tagging {merged.commit[:12]} as {merged.tag}")
            make_tag(site, merged)
            tag = read_tag(site, merged.tag)
        assert tag is not None
        if tag.commit != merged.commit:
            return Verdict((elsewhere(merged, tag),), fields)
        fields["step"] = "tagged"
        verdict = follow.follow(site.client, workflow, merged.tag, tag, patience)
    except Refusal as refusal:
        verdict = Verdict((refusal.finding,))
    return Verdict(verdict.findings, {**fields, **verdict.fields})


def standing_of(site: Site, merged: Merged) -> Standing:
    """Only reads."""
    tag = read_tag(site, merged.tag)
    if tag is None:
        findings = flaws(site, merged) or unmet_ci(site, merged)[0]
        state: Literal["spoiled", "unfinished"] = "spoiled" if worst(findings) is Outcome.BLOCKED else "unfinished"
        return Standing(state, Verdict(tuple(findings), {**merged.fields, "step": "merged"}))
    fields = {**merged.fields, "step": "tagged"}
    if tag.commit != merged.commit:
        return Standing("spoiled", Verdict((elsewhere(merged, tag),), fields))
    run = follow.find_run(site.client, _workflow(site, merged), merged.tag, tag)
    if run and run.conclusion == "success":
        return Standing("over", Verdict())
    if issue := corrective_flow(site.client, merged.tag):
        verdict = follow.failed(merged.tag, issue, run)
        return Standing("failed", Verdict(verdict.findings, {**fields, **verdict.fields}))
    if not run and tag.age > RESUMED_DAYS * 86_400:
        return Standing("over", Verdict())
    if findings := flaws(site, merged):
        return Standing("failed", Verdict(tuple(findings), fields))
    return Standing("unfinished", Verdict((), {**fields, "run_url": run and run.html_url}))


def _workflow(site: Site, merged: Merged) -> Workflow:
    """As it is in the release, which is the copy that runs."""
    tree = Tree.of(site.repo, merged.commit)
    return preflight.release_workflow(tree, block_in_tree(tree).profile)
