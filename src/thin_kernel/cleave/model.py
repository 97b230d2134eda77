"""A plan: the children that a change is split into."""

from pathlib import Path

from pydantic import BaseModel, Field, field_validator

from thin_kernel import graph
from thin_kernel.findings import Finding, Outcome, catalogue, listed
from thin_kernel.openspec.documents import with_plain_spaces
from thin_kernel.openspec.tasks import Tasks
from thin_kernel.results.cleave import (
    AssignmentRule,
    JobMatrix,
    MatrixEntry,
    PlannedChild,
    PlanSummary,
    ScenarioSummary,
    TaskCounts,
)

_MOST_LINES_SHOWN = 20


class AssignedScenario(BaseModel):
    """This is a spec scenario, with the rule that gave it to its child."""

    domain: str
    requirement: str
    name: str
    text: str
    by: AssignmentRule

    @property
    def is_cross_cutting(self) -> bool:
        return self.by == "cross-cutting"


class Child(BaseModel):
    """A child is one part of a change.

    `tasks` are the open ones. `groups` count from 1 in the plan's file. `notes` is that file's own text for them.
    """

    id: str
    title: str
    groups: list[int]
    tasks: list[str]
    depends_on: list[str] = []
    scope: list[str] = []
    specs: list[str] = []
    skills: list[str] = []
    tier: str | None = None
    model: str | None = None
    notes: str = ""
    scenarios: list[AssignedScenario] = []

    @field_validator("tasks")
    @classmethod
    def _as_they_are_read(cls, tasks: list[str]) -> list[str]:
        """A record of version 1 may hold no-break spaces, and its tasks must still be found by their text."""
        return [with_plain_spaces(task) for task in tasks]

    @property
    def summary(self) -> PlannedChild:
        assert self.tier, "planning gives every child a tier"
        return PlannedChild(
            id=self.id,
            title=self.title,
            groups=self.groups,
            tasks=self.tasks,
            depends_on=self.depends_on,
            scope=self.scope,
            specs=self.specs,
            skills=self.skills,
            tier=self.tier,
            model=self.model,
            scenarios=[ScenarioSummary(each.domain, each.requirement, each.name, each.by) for each in self.scenarios],
        )


class UnreadLine(BaseModel):
    """This line of a plan's file states a dependency that was not understood. Lines count from 1."""

    number: int
    text: str


class CleavePlan(BaseModel):
    """A plan lists a change's children. `source` is the plan's file, and `change` the OpenSpec change that holds it."""

    name: str
    source: str
    change: str | None = None
    total: int
    done: int
    children: list[Child]
    unread: list[UnreadLine] = Field(default=[], exclude=True)

    @property
    def needs(self) -> dict[str, list[str]]:
        return {child.id: child.depends_on for child in self.children}

    def tasks_now(self) -> Tasks | None:
        """Read the plan's tasks.md from disk. Give None for a JSON plan, or when the file is gone."""
        path = Path(self.source)
        return Tasks.read(path) if path.suffix.lower() != ".json" and path.exists() else None

    @property
    def notes(self) -> tuple[Finding, ...]:
        if not self.total:
            remedy = "Write each as `- [ ] text`, under a `##` heading."
            return (Finding(catalogue.PLAN_EMPTY, Outcome.NOTE, f"{self.source} has no tasks.", remedy),)
        if not (self.unread and self.children):
            return ()
        numbers = listed((str(line.number) for line in self.unread), _MOST_LINES_SHOWN)
        where = f"line{'s' if len(self.unread) > 1 else ''} {numbers} of {Path(self.source).name}"
        message = f"The order stated in {where} was not understood, or contradicts the rest."
        remedy = "Check the waves. To set what a group waits for, write `<!-- depends: 1, 2 -->` under its heading."
        shown = "\n".join(f"{line.number}: {line.text}" for line in self.unread[:_MOST_LINES_SHOWN])
        return (Finding(catalogue.PLAN_DEPENDENCY_UNREAD, Outcome.NOTE, message, remedy, output=shown),)

    @property
    def summary(self) -> PlanSummary:
        waves = graph.waves(self.needs)
        return PlanSummary(
            name=self.name,
            source=self.source,
            tasks=TaskCounts(self.total, self.done),
            children=[child.summary for child in self.children],
            waves=waves,
            cross_cutting=len([each for child in self.children for each in child.scenarios if each.is_cross_cutting]),
            mermaid=graph.mermaid({child.id: child.title for child in self.children}, self.needs),
            matrix=JobMatrix([MatrixEntry(id, at) for at, wave in enumerate(waves, 1) for id in wave]),
        )
