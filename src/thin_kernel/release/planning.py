"""`kernel release plan`: which commit is meant, and whether it has one version or several."""

from contextlib import suppress
from dataclasses import replace

from thin_kernel.findings import Finding, Outcome, Refusal, cannot_judge, catalogue
from thin_kernel.git import refs
from thin_kernel.git.merges import is_ancestor
from thin_kernel.git.repository import Repository
from thin_kernel.git.trees import Tree
from thin_kernel.profile import values
from thin_kernel.profile.stated import stated
from thin_kernel.release.plan import Choices, ReleasePlan, ReleaseSource, plan_release
from thin_kernel.results.release import PackageProposal, ReleasePlanResult, ReleaseProposal


def plan_in_clone(repo: Repository, head: str | None, choices: Choices) -> ReleasePlanResult:
    source, notes = source_in_clone(repo, head)
    plans = plan_all(source, choices)
    if refused := _unwritable_prerelease(source, plans):
        notes.append(refused)
        plans = [replace(plan, version=None) for plan in plans]
    return ReleasePlanResult((*notes, *findings_of(plans)), *proposals_of(plans, choices))


def _unwritable_prerelease(source: ReleaseSource, plans: list[ReleasePlan]) -> Finding | None:
    """Find a prerelease that a version file cannot hold. Any other fault of those files is for `prepare` to refuse."""
    versions = {plan.package or "": str(plan.version) for plan in plans if plan.version and plan.version.prerelease}
    if not versions:
        return None
    from thin_kernel.gate.release import planned_files  # slow to import

    try:
        planned_files(Tree.of(source.repo, source.head), versions)
    except Refusal as refusal:
        return refusal.finding if refusal.finding.id == catalogue.RELEASE_BAD_VERSION else None
    return None


def source_in_clone(repo: Repository, head: str | None) -> tuple[ReleaseSource, list[Finding]]:
    """Take a maintenance branch as it is. Work on any other branch is not planned unless `head` names it."""
    commit = refs.resolve(repo, head or "HEAD")
    default = tip = None
    with suppress(Refusal):
        default = refs.default_branch(repo)
        tip = refs.resolve(repo, default)
    if not (default and tip):
        return ReleaseSource(repo, commit), []
    branch = refs.branch_of(repo, head or "HEAD")
    if branch and branch != refs.short_name(default):
        from thin_kernel.profile.maintenance import maintenance_branch  # globs are slow to import

        if maintained := maintenance_branch(branch, Tree.of(repo, tip)):
            return ReleaseSource(repo, commit, maintained), []
        if not (head or is_ancestor(repo, commit, tip)):
            message = f"{branch} makes no releases, so this plan is for {refs.short_name(default)}, at {tip[:12]}."
            remedy = "To plan a maintenance branch, name it with --head. To plan this work, pass `--head HEAD`."
            return ReleaseSource(repo, tip), [Finding(catalogue.RELEASE_OTHER_BRANCH, Outcome.NOTE, message, remedy)]
    message = f"This plan is for {commit[:12]}, and a release would take {default}, at {tip[:12]}."
    note = Finding(catalogue.RELEASE_PREVIEW, Outcome.NOTE, message, f"Pass `--head {default}` to plan that.")
    return ReleaseSource(repo, commit), [note] if tip != commit else []


def plan_all(source: ReleaseSource, choices: Choices) -> list[ReleasePlan]:
    """Give the repository's one plan, or else one for each package, or for the one that `choices` names."""
    globs = stated(Tree.of(source.repo, source.head), "packages", values.globs)
    if globs:
        from thin_kernel.release.packages import plan_packages  # manifests' readers are slow to import

        return [plan for plan in plan_packages(source, globs, choices) if choices.package in (None, plan.package)]
    if choices.package:
        remedy = "Leave --package out, or list the packages' folders as `packages` in the Profile."
        raise cannot_judge(catalogue.USAGE, "This repository has one version.", remedy)
    return [plan_release(source, choices)]


def findings_of(plans: list[ReleasePlan]) -> list[Finding]:
    """Join the plans' findings. That a package has nothing to release is worth saying only if none has."""
    has_work = any(plan.bump != "none" for plan in plans)
    found = (finding for plan in plans for finding in plan.findings)
    kept = list(dict.fromkeys(each for each in found if len(plans) == 1 or each.id != catalogue.RELEASE_NOTHING))
    nothing = Finding(catalogue.RELEASE_NOTHING, Outcome.NOTE, "No package has changed.", "Nothing to do.")
    return kept if has_work or len(plans) <= 1 else [nothing, *kept]


def proposals_of(
    plans: list[ReleasePlan], choices: Choices
) -> tuple[ReleaseProposal | None, list[PackageProposal] | None]:
    """Give the one proposal, if there is only one to give, and those of the packages, if there are packages."""
    if plans[0].package is None or choices.package:
        return plans[0].proposal, None
    return None, [PackageProposal(plan.package or "", plan.folder, plan.proposal) for plan in plans]
