"""The results of `assess`, `plan` and `cleave`."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Literal

from thin_kernel.findings import Verdict
from thin_kernel.results.layout import inline
from thin_kernel.results.review import LoopSummary

SplitAdvice = Literal["cleave", "execute", "needs_assessment"]
AssignmentRule = Literal["annotation", "scope", "words", "cross-cutting"]
ChildState = Literal["pending", "running", "done", "joined", "failed", "escalated", "conflict", "blocked", "skipped"]


@dataclass(frozen=True)
class Assessment:
    """A directive is worth splitting when `effective` is above `threshold`.

    `words` shows the words that were counted, and `modules` the files and folders of the repository that it names.
    """

    decision: SplitAdvice
    pattern: str | None
    systems: float
    modifiers: Sequence[str]
    complexity: float
    effective: float
    threshold: float
    words: Mapping[str, Sequence[str]]
    modules: Sequence[str]


@dataclass(frozen=True)
class AssessResult(Verdict):
    """A directive was assessed from its words, and the modules that they name."""

    assessment: Assessment | None = inline()


@dataclass(frozen=True)
class TaskCounts:
    """A task list has `total` tasks, of which `done` are ticked."""

    total: int
    done: int


@dataclass(frozen=True)
class ScenarioSummary:
    """A spec scenario was given to its child by the rule `by`."""

    domain: str
    requirement: str
    name: str
    by: AssignmentRule


@dataclass(frozen=True)
class PlannedChild:
    """A child is to do these open tasks, which come from these groups of the plan's file."""

    id: str
    title: str
    groups: Sequence[int]
    tasks: Sequence[str]
    depends_on: Sequence[str]
    scope: Sequence[str]
    specs: Sequence[str]
    skills: Sequence[str]
    tier: str
    model: str | None
    scenarios: Sequence[ScenarioSummary]


@dataclass(frozen=True)
class MatrixEntry:
    """One job of a workflow's matrix runs this child. Waves count from 1."""

    child: str
    wave: int


@dataclass(frozen=True)
class JobMatrix:
    """A workflow can take this as its `strategy.matrix`."""

    include: Sequence[MatrixEntry]


@dataclass(frozen=True)
class PlanSummary:
    """A change is split into these children. `cross_cutting` counts the scenarios that match none of them."""

    name: str
    source: str
    tasks: TaskCounts
    children: Sequence[PlannedChild]
    waves: Sequence[Sequence[str]]
    cross_cutting: int
    mermaid: str
    matrix: JobMatrix


@dataclass(frozen=True)
class PlanResult(Verdict):
    """A change was split. With `--flow`, `created` gives each child's Task."""

    plan: PlanSummary | None = inline()
    created: Mapping[str, int] | None = None


@dataclass(frozen=True)
class ReportSummary:
    """A child's agent said that it decided and assumed these things, by topic."""

    decisions: Mapping[str, str]
    assumptions: Mapping[str, str]


@dataclass(frozen=True)
class OpenTask:
    """A task was left open for this reason, though its child's work has landed."""

    task: str
    reason: str


@dataclass(frozen=True)
class ChildSummary:
    """A child is in this state. Its work is proven against `start`, and `head` is the commit that was proven."""

    id: str
    branch: str
    state: ChildState
    start: str | None
    head: str | None
    tdd: str | None
    seconds: float
    outside_scope: Sequence[str]
    report: ReportSummary
    review: LoopSummary
    open_tasks: Sequence[OpenTask]


@dataclass(frozen=True)
class CleaveResult(Verdict):
    """A cleave run stands like this. `record` is its folder, and `steps` say what to do next."""

    assessment: Assessment | None = None
    plan: PlanSummary | None = inline()
    run: str | None = None
    record: str | None = None
    parts: Sequence[ChildSummary] | None = None
    branch: str | None = None
    head: str | None = None
    steps: Sequence[str] | None = None
