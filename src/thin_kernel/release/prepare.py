"""`kernel release prepare`: from the default branch to an open release PR. An unfinished release is resumed first."""

from collections.abc import Iterator
from dataclasses import dataclass, replace

from thin_kernel.findings import Finding, Outcome, Refusal, blocked, catalogue, worst
from thin_kernel.git.history import log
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
from thin_kernel.release.plan import Choices, ReleasePlan, plan_release
from thin_kernel.release.pull import held_runs, keep_pull, waits_for_a_person
from thin_kernel.release.version import first_version
from thin_kernel.results.release import PrepareResult, ReleaseLinks, ReleaseProgress
from thin_kernel.stack.versions import VersionFiles, files_of


@dataclass(frozen=True)
class PrepareRequest:
    """This holds what `release prepare` was asked for.

    `started_on` is the ref that the workflow was dispatched at, or that the clone has checked out.
    """

    choices: Choices
    dry_run: bool
    started_on: str | None
    author: dict[str, str] | None


def prepare(context: ReleaseContext, request: PrepareRequest, polling: Polling) -> PrepareResult:
    if request.started_on not in (None, f"refs/heads/{context.default}"):
        message = f"Releases come from {context.default}, and this was started on {request.started_on}."
        raise blocked(catalogue.RELEASE_OFF_BRANCH, message, f"Start it on {context.default}.")
    last = latest_merged(context)
    standing = last and status_of(context, last)
    if last and standing and standing.state == "unfinished":
        message = f"{last.tag} is not finished, so it is resumed and no new release is prepared."
        note = Finding(
            catalogue.RELEASE_RESUMED, Outcome.NOTE, message, "For a new release, run this again once it is over."
        )
        resumed = standing.verdict if request.dry_run else finish(context, last, polling)
        return PrepareResult((note, *resumed.findings), resumed.progress, resumed.links)
    verdict = _prepare_next(context, request, last, spoiled=bool(standing and standing.state == "spoiled"))
    if last and standing and standing.verdict.findings:
        if verdict.proposal and verdict.proposal.bump == "none":
            return PrepareResult(**vars(standing.verdict))
        message = f"{last.tag} was not released. {standing.verdict.findings[-1].message}"
        note = Finding(
            catalogue.RELEASE_REPLACES, Outcome.NOTE, message, "Nothing to do: this release takes its place."
        )
        return replace(verdict, findings=(note, *verdict.findings))
    return verdict


def _prepare_next(
    context: ReleaseContext, request: PrepareRequest, last: Merged | None, *, spoiled: bool
) -> PrepareResult:
    found = ((pull, _draft_of(context, pull)) for pull in open_pulls(context.client))
    drafts = [(pull, draft) for pull, draft in found if draft]
    choices = _with_earlier(context, request.choices, [each for _, each in drafts], last)
    if last and spoiled and last.record.chosen and not context.tagged(last.tag):
        choices = replace(choices, version=choices.version or last.record.release)
    plan = plan_release(context.repo, context.tip, choices)
    findings, proposal = list(plan.findings), plan.proposal
    progress = ReleaseProgress("planned", proposal.version, proposal.tag)
    result = PrepareResult(progress=progress, proposal=proposal)
    try:
        findings += preflight.stalls(context.tree, context.profile, context.client)
        files = VersionFiles.find(files_of(context.tree), context.profile.version_file)
        bumped = files.bumped(str(plan.version)) if plan.version else {}
        result = replace(result, files=list(bumped))
        remarks = () if spoiled else tuple(_out_of_step(plan, files.current))
        plan, findings = replace(plan, findings=(*plan.findings, *remarks)), [*findings, *remarks]
        if plan.version and worst(findings) is Outcome.PASS and not request.dry_run:
            replaced = last.record.release if last and spoiled else None
            pull, held = _propose(context, plan, bumped, drafts, request, last, replaced)
            progress = replace(progress, step="pull-request", pull_request=pull.number, url=pull.html_url)
            result = replace(result, progress=progress, links=ReleaseLinks(held_runs=held))
            findings.append(waits_for_a_person(pull, held))
    except Refusal as refusal:
        findings.append(refusal.finding)
    return result.with_findings(*findings)


def _out_of_step(plan: ReleasePlan, in_files: str | None) -> Iterator[Finding]:
    """Report a tag that someone pushed by hand, or a version that someone raised by hand."""
    last = plan.format.version(plan.previous_tag or "")
    if not (last and in_files):
        return
    stated = first_version(in_files).finalize_version()
    if stated < last or (plan.version and stated > plan.version.finalize_version()):
        message = f"The version files say {in_files}, and the last release is taken to be {plan.previous_tag}."
        remedy = "If that tag was never released, have a person delete it. If the files are right, choose the version."
        yield Finding(catalogue.RELEASE_OUT_OF_STEP, Outcome.NOTE, message, remedy)


def _draft_of(context: ReleaseContext, pull: PullRequest) -> ReleaseBranch | None:
    is_ours = is_on_release_branch(pull) and pull.base.ref == context.default
    return ReleaseBranch.on(context, pull.head.ref) if is_ours else None


def _with_earlier(
    context: ReleaseContext, choices: Choices, drafts: list[ReleaseBranch], last: Merged | None
) -> Choices:
    """Add what a person decided earlier, which holds until they decide otherwise.

    A squash may have dropped it from the history.
    """
    kept = kept_answers(log(context.repo, f"{last.record.head}..{last.pull.head.sha}")) if last else {}
    for draft in reversed(drafts):
        kept |= draft.answers
    chosen = drafts[0].record.release if drafts and drafts[0].record.chosen else None
    return replace(choices, kept=kept, version=choices.version or chosen)


def _propose(
    context: ReleaseContext,
    plan: ReleasePlan,
    bumped: dict[str, bytes],
    drafts: list[tuple[PullRequest, ReleaseBranch]],
    request: PrepareRequest,
    last: Merged | None,
    replaced: str | None,
) -> tuple[PullRequest, list[str]]:
    record = ReleaseRecord(
        release=str(plan.version),
        tag=plan.tag or "",
        previous_tag=plan.previous_tag,
        head=context.tip,
        proposed=str(plan.proposed),
        chosen=plan.version != plan.proposed,
    )
    branch = BRANCH_PREFIX + record.tag
    own = ReleaseBranch.on(context, branch)
    if own is None and context.branch(branch):
        message = f"The branch {branch} is there already, and the kernel did not make it."
        raise blocked(catalogue.RELEASE_BRANCH_TAKEN, message, "Rename it or delete it.")
    if own and last and own.head == last.pull.head.sha:
        own = None  # what a merge left behind
    # An open pull request has the latest edits, and a branch without one may have those of a run that was cut short.
    source = next((draft for _, draft in drafts if draft == own), drafts[0][1] if drafts else own)
    if own and own == source and (own.record, own.answers) == (record, plan.changes.answers):
        head = own.head
    else:
        head = branches.commit_release(
            context, plan, record, bumped, draft=source, replaced=replaced, author=request.author
        )
        branches.push(context, head, branch)
    pull = keep_pull(context, plan, record, branch, [pull for pull, _ in drafts])
    return pull, held_runs(context, head, just_pushed=head != context.branch(branch))
