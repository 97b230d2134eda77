"""The records that tie an issue to its Flow, and a pull request to its issue."""

from collections.abc import Sequence
from typing import Literal

from thin_kernel.records.brief import as_sections
from thin_kernel.records.marker import Record

TASK_LABEL = "kernel:task"
_FOR_PEOPLE = """\
## For people

A person with write access decides with a new comment:

| Comment | Says |
|---|---|
| `/kernel retry` | It may go on, with its retries and review rounds counted anew |
| `/kernel cancel` | Give up what has not merged, and remove the worktree. The branch is pushed and kept |"""


class TaskRecord(Record):
    """This record makes an issue a Task.

    `after` holds the prerequisites that the Task was made with, but GitHub's links are what counts.
    """

    kind = "task"
    version: Literal[1] = 1
    flow: int
    branch: str
    after: list[int] = []
    replaces: list[int] = []

    @property
    def slug(self) -> str:
        return self.branch.rpartition("/")[2]

    def as_issue(self, goal: str, criteria: Sequence[str]) -> str:
        return "\n\n".join([self.as_comment(), as_sections(goal, criteria), _FOR_PEOPLE])


class PullRecord(Record):
    """This record opens the body of a Task's pull request or, with no Task, of the Flow's Planning PR."""

    kind = "pull"
    version: Literal[1] = 1
    flow: int
    task: int | None

    def as_preface(self) -> str:
        link = f"Closes #{self.task}, a Task of #{self.flow}." if self.task else f"The plan for #{self.flow}."
        return f"{self.as_comment()}\n\n{link}"
