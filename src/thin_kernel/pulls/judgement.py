"""A pull request's verdict, from git, its evidence run and people's acts. It posts nothing and runs no code."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, replace
from functools import cache, partial

from thin_kernel.findings import Finding, Outcome, catalogue, listed
from thin_kernel.gate.branch import Branch
from thin_kernel.gate.check import Checked, Subject, check
from thin_kernel.git import mirror, refs
from thin_kernel.git.merges import changed_on_both_sides
from thin_kernel.git.repository import Repository
from thin_kernel.github.actions import owns_ref
from thin_kernel.github.client import Client
from thin_kernel.github.model import PullRequest
from thin_kernel.github.pulls import Activity, get_activity, get_events, get_pull, may_write, siblings_of
from thin_kernel.pulls.approvals import with_consent, with_outsider, with_override
from thin_kernel.pulls.consent import labels_in_force
from thin_kernel.pulls.evidence import EvidenceProver
from thin_kernel.results.pulls import CheckWithConsent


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


def judge_pull(client: Client, repo: Repository, pull: PullRequest) -> Judgement:
    activity, tip = get_activity(client, pull), fetch_tip(client, repo, pull)
    commits = {pull.head.sha, *repo.text("rev-list", f"{tip}..{pull.head.sha}").split()}
    heads = mirror.pull_heads(repo, client.access.clone_url)
    siblings = siblings_of(client, pull, (number for number, head in heads.items() if head in commits))
    # A status belongs to a commit, so a second pull request must not shed what the first was labelled.
    others = [Activity(other, [], [], get_events(client, other)) for other in siblings if not other.merged_at]
    labels = tuple(name for each in (activity, *others) for name in labels_in_force(each, partial(may_write, client)))
    subject = Subject(repo, tip, pull.head.sha, branch_of(pull), labels, cache(partial(owns_ref, client)))
    checked = check(subject, EvidenceProver(client, activity, subject, siblings))
    verdict = with_consent(with_outsider(checked, pull, client), subject, activity, client)
    findings = verdict.findings
    change = None if any(finding.id == catalogue.RELEASE_STALE for finding in findings) else checked.change
    if change and (paths := changed_on_both_sides(repo, change.base_commit, tip, subject.head)):
        message = f"{pull.base.ref} has changed {listed(paths)} too, so this must be updated and proven again."
        remedy = "Run `kernel sync` where its branch is checked out, or choose 'Update branch' on GitHub."
        findings += (Finding(catalogue.BASE_CHANGED, Outcome.BLOCKED, message, remedy, paths[0]),)
    verdict = with_override(replace(verdict, findings=findings), activity, checked.profile.solo_maintainer, client)
    return Judgement(verdict, checked, activity, tip)


def fetch_tip(client: Client, repo: Repository, pull: PullRequest) -> str:
    """Fetch the base's tip, since the pull request's own `base.sha` may be stale."""
    mirror.fetch(repo, [client.access.clone_url], [f"+refs/heads/{pull.base.ref}:refs/heads/base", pull.head.sha])
    return refs.resolve(repo, "refs/heads/base")


def what_changed(client: Client, judgement: Judgement) -> PullRequest | None:
    """Give the pull request as it is now, if anything that the judgement rests on has changed since."""
    now = get_activity(client, get_pull(client, judgement.activity.pull.number))
    return None if _decisive(now) == _decisive(judgement.activity) else now.pull


def branch_of(pull: PullRequest) -> Branch:
    return Branch(
        pull.head.ref,
        is_default=pull.head.ref in (pull.base.ref, pull.base.repo and pull.base.repo.default_branch),
        from_fork=pull.from_fork,
        by_bot=bool(pull.user and pull.user.type == "Bot"),
    )


def _decisive(activity: Activity) -> object:
    pull = activity.pull
    commands = [comment for comment in activity.comments if comment.body.lstrip().startswith("/kernel")]
    labelled = [event for event in activity.events if event.label or event.event.endswith(("_pushed", "_changed"))]
    return pull.head.sha, pull.base.ref, pull.state, pull.draft, pull.labels, activity.reviews, commands, labelled
