"""How far the open pull request of a Task or a plan has come: its checks, and people's requests for changes."""

from dataclasses import dataclass
from functools import partial
from typing import Self

from thin_kernel.findings import catalogue, listed
from thin_kernel.flow.context import FlowContext
from thin_kernel.git import refs
from thin_kernel.git.merges import same_but_for_clean_merges
from thin_kernel.github.checks import FAILED
from thin_kernel.github.model import PullRequest, PullRequestReview, Status
from thin_kernel.github.overview import Overview
from thin_kernel.github.pulls import Activity, may_write
from thin_kernel.pulls.consent import objections
from thin_kernel.pulls.evidence import PENDING
from thin_kernel.pulls.status import JUDGING
from thin_kernel.pulls.tasks import is_held_for_review
from thin_kernel.results.flow import ChecksState


@dataclass(frozen=True)
class PullProgress:
    """`statuses` are the latest checks. `objections` are the writers' reviews that ask for changes, and still stand.

    `heads` holds the head, and the earlier ones from which it differs only by clean merges of the default branch.
    """

    pull: PullRequest
    statuses: list[Status]
    objections: list[PullRequestReview]
    is_queued: bool
    heads: frozenset[str]

    @classmethod
    def of(cls, context: FlowContext, pull: PullRequest, overview: Overview) -> Self | None:
        """Read a pull request's progress from the overview of its branch. Give None if it is not open there."""
        seen = overview.open_pulls.get(pull.number)
        if seen is None:
            return None
        standing = objections(Activity(pull, seen.reviews, [], []), partial(may_write, context.client))
        repo, head = context.repo, pull.head.sha
        heads = same_but_for_clean_merges(repo, head, context.tip) if refs.find_commit(repo, head) else [head]
        return cls(pull, seen.checks, standing, seen.is_queued, frozenset(heads))

    @property
    def own_status(self) -> Status | None:
        return next((each for each in self.statuses if each.context == self.pull.status_context), None)

    @property
    def other_checks(self) -> list[Status]:
        return [each for each in self.statuses if not each.context.startswith("kernel/")]

    @property
    def failed(self) -> list[Status]:
        return [each for each in (self.own_status, *self.other_checks) if each and each.state in FAILED]

    @property
    def checks(self) -> ChecksState:
        """Sum the checks up in one word. A status that waits only for the Task's review has passed.

        `behind` is not the author's fault: the base has changed what it rests on. `approval` waits for a person.
        """
        own = self.own_status
        said = (own and own.description) or ""
        if said.startswith(catalogue.BASE_CHANGED):
            return "behind"
        is_running = self.is_queued or any(each.state == "pending" for each in self.other_checks)
        if own is None or is_running or said.startswith((JUDGING, PENDING, catalogue.GITHUB_RATE_LIMITED)):
            return "pending"
        if self.failed:
            return "failed"
        return "approval" if own.state == "pending" and not is_held_for_review(own) else "passed"

    @property
    def unanswered(self) -> list[PullRequestReview]:
        """List the requests for changes that no change has followed."""
        return [review for review in self.objections if review.commit_id in self.heads]

    @property
    def trouble(self) -> str | None:
        """Say what the author must mend."""
        url = self.pull.html_url
        if self.unanswered:
            return f"{_names(self.unanswered)} asked for changes at {url}"
        if self.checks == "behind":
            return "the default branch has changed the same files, or code that it depends on"
        if self.checks == "failed":
            return f"the check {listed(each.context for each in self.failed)} failed at {url}"
        return None

    @property
    def awaited_decision(self) -> str | None:
        """Say what only a person can now do."""
        if self.objections:
            return f"{self.pull.html_url} has changed since {_names(self.objections)} asked, and needs their new review"
        return f"{self.pull.html_url} needs their approval" if self.checks == "approval" else None


def _names(reviews: list[PullRequestReview]) -> str:
    return listed(review.user.login for review in reviews if review.user)
