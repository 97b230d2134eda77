"""The results of the `flow`, `task` and `tdd` commands."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Literal

from thin_kernel.findings import Verdict
from thin_kernel.results.gate import RedTest
from thin_kernel.results.layout import inline
from thin_kernel.results.pulls import MergeResult, SubmitResult
from thin_kernel.results.review import ReviewVerdict

Stage = Literal["requirements", "design", "tasks", "code", "review", "done", "cancelled"]
TaskState = Literal[
    "pending", "ready", "running", "retry", "checking", "review", "reviewed", "stuck", "merged", "cancelled", "manual"
]
ChecksState = Literal["pending", "passed", "failed", "behind", "approval"]
Phase = Literal["red", "green", "regression"]
TestState = Literal["passed", "failed", "missing"]
CriterionState = Literal["passed", "failed", "missing", "untested", "unbuilt"]


@dataclass(frozen=True)
class Feedback:
    """A person's review said this, or a check that failed ended with it. `by` is the person or the check."""

    kind: Literal["review", "check"]
    by: str
    text: str
    path: str | None = None
    line: int | None = None


@dataclass(frozen=True)
class TaskSummary:
    """A Task is in this state. `reason` says why it is stuck or must be tried again.

    `serves` counts among the Flow's criteria, and `kept` among the Task's own. `feedback` is null if it was not read.
    """

    task: int
    title: str
    url: str
    state: TaskState
    reason: str | None
    criteria: Sequence[str]
    serves: Sequence[int]
    kept: Sequence[int]
    after: Sequence[int]
    branch: str | None
    worktree: str | None
    baseline: str | None
    pull_request: int | None
    head: str | None
    checks: ChecksState | None
    review: ReviewVerdict | None
    failures: int
    checkpoints: int
    feedback: Sequence[Feedback] | None = None


@dataclass(frozen=True)
class Confirmation:
    """A person confirmed the requirements. Nobody is named for an answer at a terminal."""

    how: Literal["comment", "terminal"]
    by: str | None


@dataclass(frozen=True)
class PlanningPull:
    """A Flow's Planning PR is open, closed or merged."""

    pull_request: int
    state: str
    feedback: Sequence[Feedback]


@dataclass(frozen=True)
class FlowSummary:
    """A Flow is at this stage. No Task serves the criteria in `uncovered`.

    `command` moves it on when an agent in `role` runs it. Both are null when the caller can only wait or report back.
    """

    flow: int
    title: str
    url: str
    stage: Stage
    goal: str
    criteria: Sequence[str]
    uncovered: Sequence[int]
    confirmation: Confirmation | None
    plan: PlanningPull | None
    tasks: Sequence[TaskSummary]
    command: str | None
    role: str | None
    next: str


@dataclass(frozen=True)
class FlowStatusResult(Verdict):
    """A Flow stands like this after the command."""

    summary: FlowSummary | None = inline()


@dataclass(frozen=True)
class FlowStageResult(Verdict):
    """A Flow is at this stage after the command."""

    flow: int | None = None
    stage: Stage | None = None


@dataclass(frozen=True)
class RecordedTest:
    """A test that a Task recorded fared like this on the default branch."""

    name: str
    state: TestState


@dataclass(frozen=True)
class CheckedCriterion:
    """These merged Tasks serve a criterion. It is `unbuilt` with none, and `untested` if they recorded no test."""

    criterion: int
    state: CriterionState
    tasks: Sequence[int]
    tests: Sequence[RecordedTest]


@dataclass(frozen=True)
class FlowCompleteResult(FlowStageResult):
    """A Flow was asked to complete. `url` is its issue, once it is done. `criteria` is null if none was checked."""

    url: str | None = None
    criteria: Sequence[CheckedCriterion] | None = None


@dataclass(frozen=True)
class Template:
    """A document of a plan may start from this text, at this path."""

    path: str
    text: str


@dataclass(frozen=True)
class GuidedResult(Verdict):
    """A result of this kind ends in a sentence that says what to do next."""

    next: str | None = field(default=None, kw_only=True)


@dataclass(frozen=True)
class PlanStartResult(GuidedResult):
    """A Flow's design is to be written in this worktree."""

    flow: int | None = None
    branch: str | None = None
    worktree: str | None = None
    templates: Sequence[Template] | None = None


@dataclass(frozen=True)
class PlanSubmitResult(GuidedResult, SubmitResult):
    """A Flow's design was submitted as its Planning PR."""

    flow: int | None = None


@dataclass(frozen=True)
class PlanMergeResult(GuidedResult, MergeResult):
    """A Flow's Planning PR was asked to merge."""

    flow: int | None = None


@dataclass(frozen=True)
class TaskResult(GuidedResult):
    """A Task stands like this after the command."""

    summary: TaskSummary | None = inline()


@dataclass(frozen=True)
class TaskCreateResult(TaskResult):
    """These Tasks were made. When there is only one, its fields also stand at the top."""

    tasks: Sequence[TaskSummary] | None = None


@dataclass(frozen=True)
class TaskStatusResult(TaskResult):
    """A Task stands like this. `command` moves it on, and is null when there is nothing to do but wait."""

    command: str | None = None
    role: str | None = None


@dataclass(frozen=True)
class NextTasksResult(GuidedResult):
    """These Tasks of a Flow can be worked on, and the `stuck` ones wait for a person."""

    flow: int | None = None
    tasks: Sequence[TaskSummary] | None = None
    stuck: Sequence[int] | None = None
    command: str | None = None
    role: str | None = None


@dataclass(frozen=True)
class TaskSubmitResult(GuidedResult, SubmitResult):
    """A Task's work was submitted as its pull request."""

    task: int | None = None


@dataclass(frozen=True)
class TaskReviewResult(GuidedResult):
    """A review of a Task's pull request was recorded."""

    task: int | None = None
    pull_request: int | None = None
    review: ReviewVerdict | None = None


@dataclass(frozen=True)
class TaskMergeResult(GuidedResult, MergeResult):
    """A Task's pull request was asked to merge."""

    task: int | None = None


@dataclass(frozen=True)
class TaskCancelResult(GuidedResult):
    """A Task was cancelled, unless it had merged already."""

    task: int | None = None
    state: TaskState | None = None


@dataclass(frozen=True, kw_only=True)
class Checkpoint:
    """The tests ran on one tree. `criteria` count from 1, and `kind` is how RED failed.

    A Task's log stores these, so a new field needs a new version of that log.
    """

    phase: Phase
    criteria: list[int] = field(default_factory=list)
    cycle: int | None = None
    command: str
    exit_code: int | None
    kind: str | None = None
    tree: str
    status: str


@dataclass(frozen=True)
class LoggedCheckpointResult(GuidedResult):
    """A Task's tests were run, and the checkpoint was logged. `kept` names the tests of kept behaviour."""

    task: int | None = None
    checkpoint: Checkpoint | None = inline()
    red: Sequence[RedTest] | None = None
    kept: Sequence[str] | None = None


@dataclass(frozen=True)
class TddStatusResult(GuidedResult):
    """For each criterion, `cycles` gives the cycle that covers it, and `kept` says whether it is kept behaviour.

    `regression` says whether this tree passed the suite.
    """

    task: int | None = None
    criteria: Sequence[str] | None = None
    cycles: Sequence[int | None] | None = None
    kept: Sequence[bool] | None = None
    regression: bool | None = None
    log: Sequence[Checkpoint] | None = None


@dataclass(frozen=True)
class RepairResult(Verdict):
    """This Corrective Flow is about the default branch's failing suite. `opened` is false if it was there already."""

    flow: int | None = None
    url: str | None = None
    opened: bool | None = None
