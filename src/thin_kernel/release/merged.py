"""A release PR that has merged, and whether its commit may carry the tag."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import partial

from thin_kernel.findings import Finding, FindingId, Outcome, catalogue, listed
from thin_kernel.gate.changelogs import changelog_of
from thin_kernel.gate.release import unplanned, versions_in
from thin_kernel.git.history import log
from thin_kernel.git.merges import is_ancestor
from thin_kernel.git.trees import Tree, diff
from thin_kernel.github.checks import check_states, protection
from thin_kernel.github.model import PullRequest, WorkflowRun
from thin_kernel.github.pulls import get_activity, get_pull, may_write, pulls_from
from thin_kernel.github.runs import runs_at
from thin_kernel.github.teams import members_of
from thin_kernel.profile.block import block_in_tree
from thin_kernel.profile.tags import BRANCH_PREFIX, tag_names
from thin_kernel.pulls.consent import read_consent
from thin_kernel.pulls.readiness import unmet_checks
from thin_kernel.pulls.review_policy import ReviewPolicy
from thin_kernel.records.release import ReleaseRecord, find_release_commit
from thin_kernel.release.context import ReleaseContext
from thin_kernel.results.release import ReleaseProgress, ReleaseStep
from thin_kernel.stack.workflows import job_needs, own_workflows, pull_request_ci

REPLACE_IT = "It is not to be tagged. Dispatch the release again: the next one replaces its version and its notes."
_SEARCHED_SECTIONS = 3
_SEARCHED_PULLS = 5


@dataclass(frozen=True)
class Merged:
    """This is a release PR that has merged. `commit` is what the merge made, whether by squash, rebase or merge."""

    pull: PullRequest
    records: tuple[ReleaseRecord, ...]
    commit: str

    @property
    def name(self) -> str:
        return listed(record.tag for record in self.records)

    def at(self, record: ReleaseRecord, step: ReleaseStep | None) -> ReleaseProgress:
        """Describe one of its tags as having come as far as `step`."""
        return ReleaseProgress(step, record.release, record.tag, self.commit, self.pull.number, self.pull.html_url)


def find_anywhere(context: ReleaseContext, name: str) -> tuple[ReleaseContext, Merged | None]:
    """Find the merged release PR of a tag or a release branch, with the context of the branch that it went into."""
    for each in context.each_branch():
        is_the_branch = BRANCH_PREFIX + name == each.packages_branch
        if merged := latest_merged(each) if is_the_branch else _find_merged(each, name):
            return each, merged
    return context, None


def _find_merged(context: ReleaseContext, tag: str) -> Merged | None:
    """Find the newest merged release PR for a tag. Its branch and its commit's record identify it, not its title."""
    branch = context.packages_branch if context.package_of(tag) else BRANCH_PREFIX + tag
    tagged = context.tagged(tag)
    pulls = sorted(_merged_from(context, branch), key=lambda pull: pull.merge_commit_sha != tagged)
    found = filter(None, (_read(context, pull) for pull in pulls[:_SEARCHED_PULLS]))
    return next((each for each in found if any(record.tag == tag for record in each.records)), None)


def latest_merged(context: ReleaseContext) -> Merged | None:
    """Find the release that merged last. With one version, its heading is at the top of the changelog."""
    if context.packages:
        pulls = _merged_from(context, context.packages_branch)[:_SEARCHED_PULLS]
        return next(filter(None, (_read(context, pull) for pull in pulls)), None)
    tags = map(context.format.tag, changelog_of(context.tree).versions[:_SEARCHED_SECTIONS])
    return next(filter(None, (_find_merged(context, tag) for tag in tags)), None)


def _merged_from(context: ReleaseContext, branch: str) -> list[PullRequest]:
    closed = pulls_from(context.client, context.client.access.name, branch, "closed")
    return [pull for pull in closed if pull.merged_at and not pull.from_fork and pull.base.ref == context.base]


def _read(context: ReleaseContext, pull: PullRequest) -> Merged | None:
    if not pull.merge_commit_sha:
        return None
    context.fetch(pull.head.sha, pull.merge_commit_sha)
    found = find_release_commit(context.repo, pull.head.sha, pull.head.ref)
    return Merged(get_pull(context.client, pull.number), found.records, pull.merge_commit_sha) if found else None


def flaws(context: ReleaseContext, merged: Merged) -> list[Finding]:
    context.require_protection()
    if not is_ancestor(context.repo, merged.commit, context.tip):
        return [_flaw(catalogue.RELEASE_OFF_BRANCH, f"{merged.commit[:12]} is not on {context.base}.")]
    if merged.pull.number not in context.verified:
        found = [*_unplanned(context, merged), *_misnamed(context, merged), *_unapproved(context, merged)]
        context.verified[merged.pull.number] = found
    return context.verified[merged.pull.number]


def unmet_ci(context: ReleaseContext, merged: Merged) -> tuple[list[Finding], list[WorkflowRun]]:
    """Give what is not green on the approved head, and the runs that are held.

    Runs that the merge started do not count.
    """
    client, pull = context.client, merged.pull
    runs = runs_at(client, pull.head.sha)
    earlier = [run for run in runs if not (run.created_at and pull.merged_at and run.created_at >= pull.merged_at)]
    earlier = [run for run in earlier if not run.is_the_kernels]
    latest = list({(run.path, run.event): run for run in reversed(earlier)}.values())
    if running := [run for run in latest if run.status != "completed" and not run.is_held]:
        message = f"CI has not finished on the release PR: {listed(run.html_url for run in running)}."
        return [Finding(catalogue.RELEASE_CI_PENDING, Outcome.WAITING, message, "Run this again once it has.")], []
    held = [run for run in latest if run.is_held]
    needs = partial(job_needs, Tree.of(context.repo, pull.head.sha))
    rules, states = protection(client, context.base), check_states(client, pull.head.sha, needs, only=earlier)
    if others := rules.required - states.keys():
        states |= {name: seen for name, seen in check_states(client, pull.head.sha, needs).items() if name in others}
    # The verdict behind the kernel's own status is worked out afresh here.
    unmet = unmet_checks(pull, rules, states | {pull.status_context: {"success"}})
    reasons = [*(f"{run.html_url} was never allowed to run." for run in held), *(each.message for each in unmet)]
    expected = [
        each.name for each in pull_request_ci(own_workflows(context.tree)) if each.runs_for_any_change(context.base)
    ]
    if expected and not reasons and not earlier:
        reasons = [f"{listed(expected)} never ran."]
    remedy = "Have it pass, then dispatch the release again. If it has not passed by then, a new release replaces this."
    return [
        Finding(catalogue.RELEASE_CI_FAILED, Outcome.BLOCKED, f"CI is not green. {why}", remedy) for why in reasons
    ], held


def _unplanned(context: ReleaseContext, merged: Merged) -> Iterator[Finding]:
    repo, planned, approved = context.repo, merged.records[0].head, merged.pull.head.sha
    if not is_ancestor(repo, planned, f"{merged.commit}^"):
        yield _flaw(
            catalogue.RELEASE_UNPLANNED, f"It was planned at {planned[:12]}, which {context.base} did not hold."
        )
        return
    # A rebase gives the pull request's commits other ids, and keeps their messages.
    own = {commit.message.text.strip() for commit in log(repo, "--first-parent", f"{planned}..{approved}")}
    strangers = [
        f"{commit.sha[:12]} ({commit.message.subject[:100]})"
        for commit in log(repo, f"{planned}..{merged.commit}")
        if commit.sha != merged.commit and commit.message.text.strip() not in own
    ]
    tree = Tree.of(repo, merged.commit)
    if strangers:
        yield _flaw(
            catalogue.RELEASE_UNPLANNED, f"It holds commits that landed after it was prepared: {listed(strangers, 20)}."
        )
    elif tree != Tree.of(repo, approved):
        yield _flaw(
            catalogue.RELEASE_UNPLANNED, f"{merged.commit[:12]} does not have the tree of {approved[:12]}, its head."
        )
    elif paths := unplanned(Tree.of(repo, planned), tree, versions_in(merged.records)):
        yield _flaw(catalogue.RELEASE_UNPLANNED, f"It changes more than the version and the notes, in {listed(paths)}.")


def _misnamed(context: ReleaseContext, merged: Merged) -> Iterator[Finding]:
    """Report a tag that is not that of its version, and a version that its branch may not release."""
    branch, packages = context.maintained, {package.name: package for package in context.packages}
    for record in merged.records:
        format = context.format_of(packages.get(record.package))
        version = format.version(record.tag)
        if version is None or str(version) != record.release:
            yield _flaw(catalogue.RELEASE_UNPLANNED, f"{record.tag} is not the tag of {record.release}.")
        elif branch:
            held = format.versions(tag_names(context.repo, f"--merged={merged.records[0].head}")).values()
            last = max((each for each in held if not each.prerelease), default=None)
            line = branch.line(last, of_a_package=bool(record.package))
            if version.to_tuple()[: len(line)] != line:
                yield _flaw(catalogue.RELEASE_OUTSIDE_LINE, f"{record.tag} is outside the line of {branch.name}.")


def _unapproved(context: ReleaseContext, merged: Merged) -> Iterator[Finding]:
    client, pull = context.client, merged.pull
    before = Tree.of(context.repo, f"{merged.commit}^")
    rules = context.default_tree if context.maintained else before
    profile = block_in_tree(rules).profile
    activity, solo = get_activity(client, pull), profile.solo_maintainer
    consent = read_consent(activity, [pull.head.sha], solo, partial(may_write, client))
    paths = [path for path, *_ in diff(before, Tree.of(context.repo, merged.commit))]
    policy = ReviewPolicy.of(profile, rules, paths, partial(members_of, client), is_high=False)
    if not policy.is_met_by(consent.approvers):
        notes = (*consent.ignored, *policy.still_needed(consent.approvers))
        yield from (replace(note, next="Nothing to do.") for note in notes)
        who = "None of the Profile's `approvers`" if consent.approvers else "No person with write access"
        yield _flaw(catalogue.RELEASE_UNAPPROVED, f"{who} approved the head of #{pull.number}.")
    if pull.merged_by and not pull.merged_by.is_person:
        yield _flaw(
            catalogue.RELEASE_UNAPPROVED, f"#{pull.number} was merged by {pull.merged_by.login}, and not by a person."
        )


def _flaw(id: FindingId, message: str) -> Finding:
    return Finding(id, Outcome.BLOCKED, message, REPLACE_IT)
