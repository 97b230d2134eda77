"""A pull request's verdict, from git, its evidence run and people's acts. It posts nothing and runs no code."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, replace
from functools import cache, partial

from thin_kernel.findings import Finding, Outcome, catalogue, listed
from thin_kernel.gate.branch import Branch
from thin_kernel.gate.check import Checked, Subject, check
from thin_kernel.gate.dependence import dependence
from thin_kernel.git import mirror
from thin_kernel.git.merges import changed_on_both_sides
from thin_kernel.git.repository import Repository
from thin_kernel.git.trees import Tree
from thin_kernel.github.actions import owns_ref
from thin_kernel.github.client import Client
from thin_kernel.github.model import PullRequest
from thin_kernel.github.pulls import Activity, get_events, may_write
from thin_kernel.profile.block import block_in_tree
from thin_kernel.pulls.approvals import with_consent, with_outsider, with_override
from thin_kernel.pulls.consent import labels_in_force
from thin_kernel.pulls.evidence import EvidenceProver
from thin_kernel.pulls.inputs import JudgeInputs
from thin_kernel.results.pulls import CheckWithConsent
from thin_kernel.stack.workflows import SUITE_WORKFLOW
from thin_kernel.tdd.change import Change

_WHO_APPROVES = {"approvers", "required_approvals", "solo_maintainer", "trusted_bots"}


@dataclass(frozen=True)
class Judgement:
    """This is a pull request's verdict with what it rests on. `tip` is the commit that the base was at."""

    verdict: CheckWithConsent
    checked: Checked
    activity: Activity
    tip: str


@contextmanager
def commits_of(client: Client) -> Iterator[Repository]:
    """Make a private repository that may fetch from the one on GitHub."""
    with mirror.private_repository() as repo:
        yield mirror.authorised(repo, client.access.server, client.access.token)


def judge_pull(inputs: JudgeInputs) -> Judgement:
    client, pull, activity = inputs.client, inputs.pull, inputs.snapshot.activity
    # A status belongs to a commit, so a second pull request must not shed what the first was labelled.
    others = [Activity(other, [], [], get_events(client, other)) for other in inputs.siblings if not other.merged_at]
    labels = tuple(name for each in (activity, *others) for name in labels_in_force(each, partial(may_write, client)))
    subject = Subject(inputs.repo, inputs.tip, pull.head.sha, branch_of(pull), labels, cache(partial(owns_ref, client)))
    checked = check(subject, EvidenceProver(inputs, subject))
    if rules := inputs.approval_rules:
        who = block_in_tree(rules).profile.model_dump(include=_WHO_APPROVES)
        checked = replace(checked, profile=checked.profile.model_copy(update=who))
    if (dead_end := inputs.stack.dead_end(inputs.tip)) and dead_end.outcome is Outcome.WAITING:
        checked = replace(checked, verdict=checked.verdict.with_findings(dead_end))
    verdict = with_consent(with_outsider(checked, pull, client), subject, activity, client, rules)
    is_stale = any(finding.id == catalogue.RELEASE_STALE for finding in verdict.findings)
    if checked.change and not is_stale and (behind := _behind(inputs, checked.change)):
        verdict = verdict.with_findings(behind)
    verdict = with_override(verdict, activity, checked.profile.solo_maintainer, client)
    if dead_end and dead_end.outcome is Outcome.BLOCKED:  # not even an override helps a change to arrive
        verdict = replace(verdict, findings=(dead_end, *verdict.findings))
    return Judgement(verdict, checked, activity, inputs.tip)


def _behind(inputs: JudgeInputs, change: Change) -> Finding | None:
    """Ask for an update if the base has since changed what the change rests on. A merge queue tests that by itself."""
    repo, base, tip = inputs.repo, inputs.pull.base.ref, inputs.tip
    if tip == change.base_commit or (inputs.snapshot.has_queue and SUITE_WORKFLOW in Tree.of(repo, tip)):
        return None
    if paths := changed_on_both_sides(repo, change.base_commit, tip, inputs.pull.head.sha):
        seen, path = f"{base} has changed {listed(paths)} too", paths[0]
    elif found := dependence(change, Change.between(repo, change.base_commit, tip, change.kinds)):
        is_ours = any(file.path == found.user for file in change.files)
        seen, path = (
            (f"{base} has changed `{found.name}` in {found.home}, which {found.user} uses", found.user)
            if is_ours
            else (f"{base} has changed {found.user}, which uses `{found.name}` in {found.home}", found.home)
        )
    else:
        return None
    remedy = "Run `kernel sync` where its branch is checked out, or choose 'Update branch' on GitHub."
    message = f"{seen}, so this must be updated and proven again."
    return Finding(catalogue.BASE_CHANGED, Outcome.BLOCKED, message, remedy, path)


def branch_of(pull: PullRequest) -> Branch:
    return Branch(
        pull.head.ref,
        is_default=pull.head.ref in (pull.base.ref, pull.base.repo and pull.base.repo.default_branch),
        from_fork=pull.from_fork,
        by_bot=bool(pull.user and pull.user.type == "Bot"),
    )
