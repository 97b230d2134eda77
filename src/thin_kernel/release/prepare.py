"""`kernel release prepare`: from a branch to an open release PR. An unfinished release is resumed first."""

from dataclasses import dataclass, replace

from semver import Version

from thin_kernel.findings import Finding, Outcome, Refusal, blocked, catalogue, worst
from thin_kernel.gate.release import planned_files
from thin_kernel.git.history import log
from thin_kernel.git.trees import Tree
from thin_kernel.github.model import PullRequest
from thin_kernel.github.pulls import open_pulls
from thin_kernel.profile.tags import BRANCH_PREFIX
from thin_kernel.pulls.releases import is_on_release_branch
from thin_kernel.records.release import ReleaseRecord
from thin_kernel.release import branch as branches
from thin_kernel.release import preflight
from thin_kernel.release.branch import ReleaseBranch
from thin_kernel.release.changes import kept_answers
from thin_kernel.release.context import ReleaseContext
from thin_kernel.release.finish import finish, status_of
from thin_kernel.release.follow import Polling
from thin_kernel.release.merged import Merged, latest_merged
from thin_kernel.release.plan import FINAL, Choices, ReleasePlan
from thin_kernel.release.planning import findings_of, plan_all, proposals_of
from thin_kernel.release.pull import held_runs, keep_pull, waits_for_a_person
from thin_kernel.results.release import PrepareResult, ReleaseLinks, ReleaseProgress
from thin_kernel.stack.package_remarks import package_remarks
from thin_kernel.stack.versions import VersionFiles, files_of

Draft = tuple[PullRequest, ReleaseBranch]


@dataclass(frozen=True)
class PrepareRequest:
    """This holds what `release prepare` was asked for.

    `started_on` is the ref that was named, that the workflow was dispatched at, or that the clone has checked out.
    """

    choices: Choices
    dry_run: bool
    started_on: str | None
    author: dict[str, str] | None


def prepare(context: ReleaseContext, request: PrepareRequest, polling: Polling) -> PrepareResult:
    context = context.on(request.started_on.removeprefix("refs/heads/")) if request.started_on else context
    last = latest_merged(context)
    standing = last and status_of(context, last)
    if last and standing and standing.state == "unfinished":
        message = f"{last.name} is not finished, so it is resumed and no new release is prepared."
        note = Finding(
            catalogue.RELEASE_RESUMED, Outcome.NOTE, message, "For a new release, run this again once it is over."
        )
        resumed = standing.verdict if request.dry_run else finish(context, last, polling)
        return PrepareResult((note, *resumed.findings), resumed.progress, resumed.links, resumed.releases)
    is_cut_short = bool(standing and standing.verdict.findings)
    untagged = [each for each in last.records if not context.tagged(each.tag)] if last and is_cut_short else []
    spoiled = bool(standing and standing.state == "spoiled")
    verdict = _prepare_next(context, request, last, (list(last.records) if last and spoiled else untagged))
    if last and standing and is_cut_short:
        if any(finding.id == catalogue.RELEASE_NOTHING for finding in verdict.findings):
            return PrepareResult(**vars(standing.verdict))
        message = f"{last.name} was not released. {standing.verdict.findings[-1].message}"
        note = Finding(
            catalogue.RELEASE_REPLACES, Outcome.NOTE, message, "Nothing to do: this release takes its place."
        )
        return replace(verdict, findings=(note, *verdict.findings))
    return verdict


def _prepare_next(
    context: ReleaseContext, request: PrepareRequest, last: Merged | None, unreleased: list[ReleaseRecord]
) -> PrepareResult:
    """`unreleased` holds what the last release PR merged and never released, which the next one replaces."""
    found = ((pull, _draft_of(context, pull)) for pull in open_pulls(context.client))
    drafts = [(pull, draft) for pull, draft in found if draft]
    earlier = [
        *(each for each in unreleased if not context.tagged(each.tag)),
        *(drafts[0][1].records if drafts else ()),
    ]
    choices = _with_earlier(context, request.choices, [each for _, each in drafts], last, earlier)
    plans = plan_all(context.source, choices)
    if unreleased:  # the version files are ahead of the tag for a known reason
        plans = [_without(plan, catalogue.RELEASE_OUT_OF_STEP) for plan in plans]
    findings, (proposal, packages) = findings_of(plans), proposals_of(plans, choices)
    progress = ReleaseProgress("planned", proposal.version, proposal.tag) if proposal else ReleaseProgress("planned")
    result = PrepareResult(progress=progress, proposal=proposal, packages=packages)
    plans = [plan for plan in plans if plan.version]
    try:
        findings += preflight.stalls(context.tree, context.profile, context.client, is_older=bool(context.maintained))
        versions = {plan.package or "": str(plan.version) for plan in plans}
        if remarks := _left_unmoved(context, versions):  # The release PR's description opens with the first plan's.
            plans[0] = replace(plans[0], findings=(*plans[0].findings, *remarks))
            findings = list(dict.fromkeys([*findings, *remarks]))
        bumped = planned_files(context.tree, versions)
        result = replace(result, files=list(bumped))
        if plans and worst(findings) is Outcome.PASS and not request.dry_run:
            commit = branches.ReleaseDraft(plans, bumped, {each.package: each.release for each in unreleased})
            pull, held = _propose(context, commit, drafts, request, last)
            progress = replace(progress, step="pull-request", pull_request=pull.number, url=pull.html_url)
            result = replace(result, progress=progress, links=ReleaseLinks(held_runs=held))
            findings.append(waits_for_a_person(pull, held))
    except Refusal as refusal:
        findings.append(refusal.finding)
    return result.with_findings(*findings)


def _left_unmoved(context: ReleaseContext, versions: dict[str, str]) -> list[Finding]:
    """Give notes on what a bump to these versions does not move. Refuse version files that disagree."""
    files = files_of(context.tree)
    if context.packages:
        return list(package_remarks(files, context.packages, versions))
    found = VersionFiles.find(files, context.profile.version_file)
    found.require_one()
    return found.remarks(versions[""]) if versions else []


def _without(plan: ReleasePlan, id: str) -> ReleasePlan:
    return replace(plan, findings=tuple(finding for finding in plan.findings if finding.id != id))


def _draft_of(context: ReleaseContext, pull: PullRequest) -> ReleaseBranch | None:
    is_ours = is_on_release_branch(pull) and pull.base.ref == context.base
    return ReleaseBranch.on(context, pull.head.ref) if is_ours else None


def _with_earlier(
    context: ReleaseContext,
    choices: Choices,
    drafts: list[ReleaseBranch],
    last: Merged | None,
    earlier: list[ReleaseRecord],
) -> Choices:
    """Add what a person decided earlier, which holds until they decide otherwise.

    A squash may have dropped it from the history.
    """
    kept = kept_answers(log(context.repo, f"{last.records[0].head}..{last.pull.head.sha}")) if last else {}
    for draft in reversed(drafts):
        kept |= draft.answers
    chosen = {each.package: each.release for each in earlier if each.chosen}
    if choices.prerelease:  # a chosen prerelease keeps only its numbers
        chosen = {name: str(Version.parse(version).finalize_version()) for name, version in chosen.items()}
    marks = (Version.parse(each.proposed).prerelease for each in earlier if each.previous_tag)
    kind = next(filter(None, marks), FINAL).partition(".")[0]
    return replace(
        choices, kept=kept, kept_versions=chosen, prerelease=choices.prerelease or (None if choices.version else kind)
    )


def _propose(
    context: ReleaseContext,
    wanted: branches.ReleaseDraft,
    drafts: list[Draft],
    request: PrepareRequest,
    last: Merged | None,
) -> tuple[PullRequest, list[str]]:
    records = wanted.records
    branch = context.packages_branch if records[0].package else BRANCH_PREFIX + records[0].tag
    own = ReleaseBranch.on(context, branch)
    if own is None and context.branch(branch):
        message = f"The branch {branch} is there already, and the kernel did not make it."
        raise blocked(catalogue.RELEASE_BRANCH_TAKEN, message, "Rename it or delete it.")
    if own and last and own.head == last.pull.head.sha:
        own = None  # what a merge left behind
    # An open pull request has the latest edits, and a branch without one may have those of a run that was cut short.
    source = next((draft for _, draft in drafts if draft == own), drafts[0][1] if drafts else own)
    current = own.head if own and (own.records, own.answers) == (records, wanted.answers) else None
    head = current if own == source else None
    head = head or branches.commit_release(context, wanted, earlier=source, author=request.author)
    if current and Tree.of(context.repo, current) == Tree.of(context.repo, head):
        head = current
    else:
        branches.push(context, head, branch)
    pull = keep_pull(context, wanted, branch, [pull for pull, _ in drafts])
    return pull, held_runs(context, head, just_pushed=head != context.branch(branch))
