"""A release PR that has merged, and whether its commit may carry the tag."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import partial

from thin_kernel.findings import Finding, FindingId, Outcome, catalogue, listed
from thin_kernel.gate.release import changelog_of, unplanned
from thin_kernel.git.history import log
from thin_kernel.git.merges import is_ancestor
from thin_kernel.git.trees import Tree, diff
from thin_kernel.github.checks import check_states, protection
from thin_kernel.github.model import PullRequest, WorkflowRun
from thin_kernel.github.pulls import get_activity, get_pull, may_write, pulls_from
from thin_kernel.github.runs import runs_at
from thin_kernel.github.teams import members_of
from thin_kernel.profile.block import block_in_tree
from thin_kernel.profile.tags import BRANCH_PREFIX
from thin_kernel.pulls.consent import read_consent
from thin_kernel.pulls.readiness import unmet_checks
from thin_kernel.pulls.review_policy import ReviewPolicy
from thin_kernel.records.release import ReleaseRecord, find_record
from thin_kernel.release.context import ReleaseContext
from thin_kernel.results.release import ReleaseProgress, ReleaseStep
from thin_kernel.stack.workflows import job_needs, own_workflows, pull_request_ci

REPLACE_IT = "It is not to be tagged. Dispatch the release again: the next one replaces its version and its notes."
_SEARCHED_SECTIONS = 3


@dataclass(frozen=True)
class Merged:
    """This is a release PR that has merged. `commit` is what the merge made, whether by squash, rebase or merge."""

    pull: PullRequest
    record: ReleaseRecord
    commit: str

    @property
    def tag(self) -> str:
        return self.record.tag

    def at(self, step: ReleaseStep | None) -> ReleaseProgress:
        """Describe this release as having come as far as `step`."""
        return ReleaseProgress(step, self.record.release, self.tag, self.commit, self.pull.number, self.pull.html_url)


def find_merged(context: ReleaseContext, tag: str) -> Merged | None:
    """Find the newest merged release PR for a tag.

    Its branch and its commit's record identify it, so its title is free.
    """
    for each in pulls_from(context.client, context.client.access.name, BRANCH_PREFIX + tag, "closed"):
        if each.merged_at and each.merge_commit_sha and not each.from_fork and each.base.ref == context.default:
            context.fetch(each.head.sha, each.merge_commit_sha)
            if found := find_record(context.repo, each.head.sha, tag):
                return Merged(get_pull(context.client, each.number), found[1], each.merge_commit_sha)
    return None


def latest_merged(context: ReleaseContext) -> Merged | None:
    """Find the release that merged last. Each release puts its heading at the top of the changelog."""
    tags = map(context.format.tag, changelog_of(context.tree).versions[:_SEARCHED_SECTIONS])
    return next(filter(None, (find_merged(context, tag) for tag in tags)), None)


def flaws(context: ReleaseContext, merged: Merged) -> list[Finding]:
    if not is_ancestor(context.repo, merged.commit, context.tip):
        return [_flaw(catalogue.RELEASE_OFF_BRANCH, f"{merged.commit[:12]} is not on {context.default}.")]
    return [*_unplanned(context, merged), *_unapproved(context, merged)]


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
    rules, states = protection(client, context.default), check_states(client, pull.head.sha, needs, only=earlier)
    if others := rules.required - states.keys():
        states |= {name: seen for name, seen in check_states(client, pull.head.sha, needs).items() if name in others}
    # The verdict behind the kernel's own status is worked out afresh here.
    unmet = unmet_checks(pull, rules, states | {pull.status_context: {"success"}})
    reasons = [*(f"{run.html_url} was never allowed to run." for run in held), *(each.message for each in unmet)]
    expected = [
        each.name for each in pull_request_ci(own_workflows(context.tree)) if each.runs_for_any_change(context.default)
    ]
    if expected and not reasons and not earlier:
        reasons = [f"{listed(expected)} never ran."]
    remedy = "Have it pass, then dispatch the release again. If it has not passed by then, a new release replaces this."
    return [
        Finding(catalogue.RELEASE_CI_FAILED, Outcome.BLOCKED, f"CI is not green. {why}", remedy) for why in reasons
    ], held


def _unplanned(context: ReleaseContext, merged: Merged) -> Iterator[Finding]:
    repo, planned, approved = context.repo, merged.record.head, merged.pull.head.sha
    if not is_ancestor(repo, planned, f"{merged.commit}^"):
        yield _flaw(
            catalogue.RELEASE_UNPLANNED, f"It was planned at {planned[:12]}, which {context.default} did not hold."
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
    elif paths := unplanned(Tree.of(repo, planned), tree, merged.record.release):
        yield _flaw(catalogue.RELEASE_UNPLANNED, f"It changes more than the version and the notes, in {listed(paths)}.")
    if context.format.tag(merged.record.release) != merged.tag:
        yield _flaw(catalogue.RELEASE_UNPLANNED, f"{merged.tag} is not the tag of {merged.record.release}.")


def _unapproved(context: ReleaseContext, merged: Merged) -> Iterator[Finding]:
    client, pull = context.client, merged.pull
    before = Tree.of(context.repo, f"{merged.commit}^")
    profile = block_in_tree(before).profile
    activity, solo = get_activity(client, pull), profile.solo_maintainer
    consent = read_consent(activity, [pull.head.sha], solo, partial(may_write, client))
    paths = [path for path, *_ in diff(before, Tree.of(context.repo, merged.commit))]
    policy = ReviewPolicy.of(profile, before, paths, partial(members_of, client), is_high=False)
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
