"""A Task as it stands on GitHub, and the state that follows from that. Nothing here has an effect."""

from dataclasses import dataclass, field
from functools import cached_property

from thin_kernel.flow.pull_progress import PullProgress
from thin_kernel.github.model import Issue, PullRequest
from thin_kernel.profile.keys import Profile
from thin_kernel.records.brief import Brief
from thin_kernel.records.log import TaskLog
from thin_kernel.records.task import TaskRecord
from thin_kernel.results.flow import ChecksState, TaskState


@dataclass(frozen=True)
class Task:
    """This is a Task as it stands on GitHub.

    `record` is None for a sub-issue that a person made. `blockers` is None when GitHub was not asked. `trusted` says
    that its pull request was not looked up, so that closing it as completed stands for a merge.
    """

    issue: Issue
    record: TaskRecord | None
    log: TaskLog = field(default_factory=TaskLog)
    pull: PullRequest | None = None
    pull_progress: PullProgress | None = None
    blockers: list[Issue] | None = None
    trusted: bool = False
    is_called_off: bool = False

    @property
    def number(self) -> int:
        return self.issue.number

    @property
    def branch(self) -> str:
        return self.record.branch if self.record else ""

    @property
    def slug(self) -> str:
        return self.record.slug if self.record else ""

    @cached_property
    def brief(self) -> Brief:
        return Brief.read(self.issue.body)

    @property
    def checks(self) -> ChecksState | None:
        return self.pull_progress.checks if self.pull_progress else None

    @property
    def uncovered(self) -> list[int]:
        """List the positions of the criteria that have neither a cycle nor a test of kept behaviour."""
        keys = enumerate(self.brief.keys, 1)
        return [position for position, key in keys if not (self.log.covers(key) or self.log.keeps(key))]

    @property
    def is_merged(self) -> bool:
        return self.issue.is_completed if self.trusted else bool(self.pull and self.pull.merged_at)

    @property
    def is_finished(self) -> bool:
        return self.is_merged or not self.issue.is_open

    @property
    def is_cancelled(self) -> bool:
        return self.is_finished and not self.is_merged

    @property
    def open_pull(self) -> PullRequest | None:
        return self.pull if self.pull and self.pull.state == "open" else None

    @property
    def failures(self) -> int:
        failing = [self.open_pull.head.sha] if self.open_pull and self.checks == "failed" else []
        return self.log.refusals + len({*self.log.failed_heads, *failing})

    def why_stuck(self, profile: Profile) -> str | None:
        if self.failures > profile.max_retries:
            return f"it has had its {profile.max_retries} retries after a refused submit or failed checks"
        if len(self.log.blocked_heads) > profile.max_review_rounds:
            return f"its review still blocks after {profile.max_review_rounds} rounds of fixes"
        return None

    @property
    def why_again(self) -> str | None:
        refused = self.log.refused and f"its submit was refused ({self.log.refused})"
        return ", and ".join(filter(None, (refused, self.trouble))) or None

    @property
    def trouble(self) -> str | None:
        """Say what is wrong with the Task's pull request."""
        pull, review = self.open_pull, self.log.review
        if pull is None:
            notes = f" after its review blocked: {review.notes}" if review and self.is_blocked else ""
            return f"its pull request was closed{notes}" if self.pull else None
        if self.pull_progress and self.pull_progress.trouble:
            return self.pull_progress.trouble
        if review and self.is_blocked:
            return f"its review blocks: {review.notes}"
        if self.log.submitted != pull.head.sha:
            return "its head has not been submitted"
        return "its pull request is a draft" if pull.draft else None

    @property
    def is_blocked(self) -> bool:
        heads = self.pull_progress.heads if self.pull_progress else {self.pull.head.sha} if self.pull else set()
        return not heads.isdisjoint(self.log.blocked_heads)

    @property
    def must_change(self) -> bool:
        """Say whether submitting the same files again would not help."""
        has_requests = self.pull_progress and self.pull_progress.unanswered
        return bool(self.log.refused or self.is_blocked or has_requests or self.checks == "failed")

    def progress(self, profile: Profile) -> TaskState:
        """Give the state of a Task that has started and is not finished."""
        if self.why_stuck(profile):
            return "stuck"
        if self.why_again:
            return "retry"
        if self.open_pull is None:
            return "running"
        if self.checks == "pending":
            return "checking"
        review = self.log.review
        return "reviewed" if review and review.passes and review.head == self.open_pull.head.sha else "review"
