"""The records that tie an issue to its Flow, and a pull request to its issue."""

from collections.abc import Sequence
from typing import Literal

from pydantic import BaseModel, Field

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


class ServedCriteria(BaseModel):
    """A Task serves the criteria at these `positions`, which count from 1 among the Flow's `keys` of that time."""

    positions: list[int]
    keys: list[str]

    def among(self, keys: Sequence[str]) -> list[int]:
        """Give their positions among the Flow's present criteria, which may have been reordered or reworded."""
        gone, new = [key for key in self.keys if key not in keys], [key for key in keys if key not in self.keys]
        reworded = dict(zip(gone, new, strict=True)) if len(gone) == len(new) else {}
        served = {reworded.get(key, key) for position, key in enumerate(self.keys, 1) if position in self.positions}
        return [position for position, key in enumerate(keys, 1) if key in served]


class TaskRecord(Record):
    """This record makes an issue a Task.

    `after` holds the prerequisites that the Task was made with, but GitHub's links are what counts.

    Version 2 adds `serves`. A Task without it serves every criterion of its Flow, and is still version 1.
    """

    kind = "task"
    version: Literal[1, 2] = 1
    flow: int
    branch: str
    after: list[int] = []
    replaces: list[int] = []
    serves: ServedCriteria | None = Field(default=None, exclude_if=lambda serves: serves is None)

    @property
    def slug(self) -> str:
        return self.branch.rpartition("/")[2]

    def as_issue(self, goal: str, criteria: Sequence[str]) -> str:
        positions = ", ".join(map(str, self.serves.positions if self.serves else ()))
        serves = [f"Serves criterion {positions} of #{self.flow}."] if positions else []
        return "\n\n".join([self.as_comment(), *serves, as_sections(goal, criteria), _FOR_PEOPLE])


class PullRecord(Record):
    """This record opens the body of a Task's pull request or, with no Task, of the Flow's Planning PR."""

    kind = "pull"
    version: Literal[1] = 1
    flow: int
    task: int | None

    def as_preface(self) -> str:
        link = f"Closes #{self.task}, a Task of #{self.flow}." if self.task else f"The plan for #{self.flow}."
        return f"{self.as_comment()}\n\n{link}"
