"""A Flow as it stands on GitHub, and the stage that follows from that. Nothing here has an effect."""

from dataclasses import dataclass
from functools import cached_property

from thin_kernel.flow.pull_progress import PullProgress
from thin_kernel.flow.task import Task
from thin_kernel.github.model import Issue, PullRequest
from thin_kernel.profile.keys import Profile
from thin_kernel.pulls.plans import plan_branch
from thin_kernel.records.brief import Brief
from thin_kernel.records.flow import FlowRecord, RequirementsRecord, VerificationRecord
from thin_kernel.records.thread import Answer, Thread
from thin_kernel.results.flow import Stage, TaskState

RUNNING = ("running", "retry", "checking", "review", "reviewed")


@dataclass(frozen=True)
class Flow:
    """This is a Flow as it stands on GitHub. `plan` is its Planning PR."""

    thread: Thread
    record: FlowRecord
    plan: PullRequest | None = None
    tasks: tuple[Task, ...] = ()
    plan_progress: PullProgress | None = None

    @property
    def issue(self) -> Issue:
        return self.thread.issue

    @property
    def number(self) -> int:
        return self.issue.number

    @cached_property
    def brief(self) -> Brief:
        return Brief.read(self.issue.body)

    @property
    def plan_branch(self) -> str:
        return plan_branch(self.issue, self.record)

    @property
    def plan_slug(self) -> str:
        return self.plan_branch.partition("/")[2]

    @property
    def is_corrective(self) -> bool:
        return bool(self.record.corrects_flow or self.record.corrects_release or self.record.corrects_commit)

    @property
    def has_baseline(self) -> bool:
        """Say whether the Flow is past design. A Corrective Flow may skip design, unless its plan is under way."""
        if self.plan and self.plan.merged_at:
            return True
        return self.is_corrective and not (self.plan and self.plan.state == "open")

    def proposed_before(self, comment_id: float) -> str | None:
        """Give the digest of the requirements as the kernel had last seen them before that comment."""
        seen = (record.digest for at, record in self.thread.records(RequirementsRecord) if at.id < comment_id)
        return [self.record.digest, *seen][-1]

    @cached_property
    def confirmation(self) -> Answer | None:
        """Give the answer that confirms the requirements. A comment counts before an answer at a terminal."""
        standing = [answer for answer in self.thread.answers("confirm") if self._is_about_these(answer)]
        return max(reversed(standing), key=lambda answer: answer.record.how == "comment", default=None)

    def _is_about_these(self, answer: Answer) -> bool:
        if answer.record.digest:
            return answer.record.digest == self.brief.digest
        # GitHub does not say when a body was edited, only when anything last happened to the issue.
        is_the_last_act = self.issue.updated_at is not None and self.issue.updated_at <= answer.comment.created_at
        return is_the_last_act or self.proposed_before(answer.comment.id) == self.brief.digest

    @property
    def verification(self) -> VerificationRecord | None:
        """Give the latest verification, unless the requirements or the Tasks have changed since."""
        found = [record for _, record in self.thread.records(VerificationRecord)]
        current = self.brief.digest, {task.number for task in self.tasks}
        return found[-1] if found and (found[-1].digest, {*found[-1].tasks}) == current else None

    @property
    def has_a_persons_word(self) -> bool:
        """Say whether a person has vouched for the criteria.

        That counts when it follows their confirmation, the end of each Task, and any failure that was recorded.
        """
        ends = [(task.pull and task.pull.merged_at) or task.issue.closed_at for task in self.tasks]
        ends += [comment.created_at for comment, seen in self.thread.records(VerificationRecord) if not all(seen.holds)]
        ends += [comment.created_at for comment, _ in self.thread.records(RequirementsRecord)]
        ends += [answer.comment.created_at for answer in self.thread.answers("confirm") if not answer.record.digest]
        return any(
            answer.record.digest in (None, self.brief.digest)
            and all(end and end <= answer.comment.created_at for end in ends)
            for answer in self.thread.answers("verify")
        )

    @property
    def positions(self) -> list[int]:
        return list(range(1, len(self.brief.criteria) + 1))

    def served_by(self, task: Task) -> list[int]:
        """List the positions of the criteria that a Task serves. One that names none serves them all."""
        if task.record is None:
            return []
        return task.record.serves.among(self.brief.keys) if task.record.serves else self.positions

    def tasks_for(self, position: int) -> list[Task]:
        """List the Tasks that serve a criterion, and are not cancelled."""
        return [task for task, positions in self._served if position in positions]

    @cached_property
    def _served(self) -> list[tuple[Task, list[int]]]:
        return [(task, self.served_by(task)) for task in self.tasks if not task.is_cancelled]

    @property
    def uncovered(self) -> list[int]:
        return [position for position in self.positions if not self.tasks_for(position)]

    def task_with(self, id: int) -> Task | None:
        return next((task for task in self.tasks if task.issue.id == id), None)

    def unmet(self, task: Task) -> list[Issue]:
        """List a Task's prerequisites that have not merged.

        A prerequisite outside the Flow must be closed as completed.
        """
        siblings = ((issue, self.task_with(issue.id)) for issue in task.blockers or ())
        return [issue for issue, sibling in siblings if not (sibling.is_merged if sibling else issue.is_completed)]

    def prerequisites(self, task: Task) -> list[int]:
        if task.blockers is not None:
            return [issue.number for issue in task.blockers]
        numbers = task.record.after if task.record else []
        for other in self.tasks:
            numbers = [other.number if other.record and each in other.record.replaces else each for each in numbers]
        return numbers

    def state_of(self, task: Task, profile: Profile) -> TaskState:
        if task.is_finished:
            return "merged" if task.is_merged else "cancelled"
        if task.record is None:
            return "manual"
        if task.log.baseline is None:
            return "pending" if self.unmet(task) else "ready"
        return task.progress(profile)

    def in_state(self, profile: Profile, *states: str) -> list[Task]:
        return [task for task in self.tasks if self.state_of(task, profile) in states]

    def free_slots(self, profile: Profile) -> int:
        """Count how many more Tasks may start. A Task that waits for a person takes no slot."""
        return max(profile.max_parallel_tasks - len(self.in_state(profile, *RUNNING)), 0)

    @property
    def stage(self) -> Stage:
        if not self.issue.is_open:
            return "done" if self.issue.is_completed else "cancelled"
        if not self.confirmation:
            return "requirements"
        if not self.has_baseline:
            return "design"
        if not any(task.is_merged or (task.log.baseline and not task.is_finished) for task in self.tasks):
            return "tasks"
        return "review" if all(task.is_finished or task.open_pull for task in self.tasks) else "code"
