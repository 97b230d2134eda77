"""A pull request's verdict, from git, its evidence run and people's acts. It posts nothing and runs no code."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from functools import partial

from thin_kernel.findings import Finding, Outcome, Verdict, listed
from thin_kernel.gate.branch import Branch
from thin_kernel.gate.check import Checked, Subject, check
from thin_kernel.git import mirror, refs
from thin_kernel.git.merges import changed_on_both_sides
from thin_kernel.git.repository import Repository
from thin_kernel.github.client import Client
from thin_kernel.github.model import PullRequest
from thin_kernel.github.pulls import Activity, get_activity, get_pull, may_write
from thin_kernel.pulls.approvals import with_consent
from thin_kernel.pulls.consent import labels_in_force
from thin_kernel.pulls.evidence import EvidenceProver


@dataclass(frozen=True)
class Judgement:
    """`outdated` are the change's files that the base has changed since."""

    verdict: Verdict
    checked: Checked
    activity: Activity
    outdated: list[str]


@contextmanager
def commits_of(client: Client) -> Iterator[Repository]:
    """A private repository that may fetch from this one."""
    with mirror.private_repository() as repo:
        yield mirror.authorised(repo, client.access.server, client.access.token)


def judge_pull(client: Client, repo: Repository, pull: PullRequest) -> Judgement:
    activity = get_activity(client, pull)
    # The pull request's own `base.sha` may be stale.
    mirror.fetch(repo, [client.access.clone_url], [f"+refs/heads/{pull.base.ref}:refs/heads/base", pull.head.sha])
    tip = refs.resolve(repo, "refs/heads/base")
    labels = labels_in_force(activity, partial(may_write, client))
    subject = Subject(repo, tip, pull.head.sha, branch_of(pull), labels)
    checked = check(subject, EvidenceProver(client, activity, subject))
    verdict = with_consent(checked, subject, activity, client)
    outdated = changed_on_both_sides(repo, checked.change.base_commit, tip, subject.head) if checked.change else []
    notes = (outdated_finding(pull, outdated, Outcome.NOTE),) if outdated else ()
    fields = {"pull_request": pull.number, **verdict.fields}
    return Judgement(Verdict((*verdict.findings, *notes), fields), checked, activity, outdated)


def what_changed(client: Client, judgement: Judgement) -> PullRequest | None:
    """The pull request as it is now, if anything that the judgement rests on has changed since."""
    now = get_activity(client, get_pull(client, judgement.activity.pull.number))
    return None if _decisive(now) == _decisive(judgement.activity) else now.pull


def branch_of(pull: PullRequest) -> Branch:
    return Branch(
        pull.head.ref,
        is_default=pull.head.ref in (pull.base.ref, pull.base.repo and pull.base.repo.default_branch),
        from_fork=pull.from_fork,
        by_bot=bool(pull.user and pull.user.type == "Bot"),
    )


def outdated_finding(pull: PullRequest, paths: list[str], outcome: Outcome) -> Finding:
    message = f"{pull.base.ref} has changed {listed(paths)} since, so the kernel will not merge this on its old proof."
    return Finding("base-changed", outcome, message, "Run `kernel sync`, and it is proven again.", paths[0])


def _decisive(activity: Activity) -> object:
    pull = activity.pull
    commands = [comment for comment in activity.comments if comment.body.lstrip().startswith("/kernel")]
    labelled = [event for event in activity.events if event.label or event.event.endswith(("_pushed", "_changed"))]
    return pull.head.sha, pull.base.ref, pull.state, pull.draft, pull.labels, activity.reviews, commands, labelled
