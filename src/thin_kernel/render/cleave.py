"""An assessment, a plan and a run's report, as lines of text."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from thin_kernel.findings import listed
from thin_kernel.results.cleave import Assessment, ChildSummary, PlanSummary


class ChildStatus(NamedTuple):
    """This is a child's row in the live table."""

    id: str
    state: str
    seconds: float
    review_round: int
    tool: str = ""


def assessment_lines(assessment: Assessment) -> Iterator[str]:
    yield f"Decision    {assessment.decision}"
    formula = f"{assessment.systems:g} systems x (1 + 0.5 x {len(assessment.modifiers)} modifiers)"
    advice = f"effective {assessment.effective:g}, against {assessment.threshold:g}"
    yield f"Complexity  {formula} = {assessment.complexity:g}; {advice}"
    for name, words in assessment.words.items():
        yield f"{'Pattern' if name == assessment.pattern else 'Modifier':<11} {name}: {', '.join(words)}"
    if assessment.modules:
        yield f"Modules     {listed(assessment.modules, 10)}"


def plan_lines(plan: PlanSummary) -> Iterator[str]:
    tasks, waves = plan.tasks, {id: at for at, wave in enumerate(plan.waves, 1) for id in wave}
    yield f"{plan.name}: {tasks.done} of {tasks.total} tasks done"
    rows = [
        [
            *(str(waves[child.id]), child.id, ", ".join(map(str, child.groups)), str(len(child.tasks))),
            *(", ".join(child.depends_on), str(len(child.scenarios)), ", ".join(child.skills)),
            child.tier + (f" ({child.model})" if child.model else ""),
        ]
        for child in sorted(plan.children, key=lambda child: waves[child.id])
    ]
    yield from _table(["Wave", "Child", "Groups", "Open", "After", "Scenarios", "Skills", "Tier"], rows)
    if plan.cross_cutting:
        yield f"CROSS-CUTTING scenarios, which match no child: {plan.cross_cutting}"


def part_lines(parts: Sequence[ChildSummary]) -> Iterator[str]:
    def review(part: ChildSummary) -> str:
        kept = part.review
        return f"{kept.decision} after {kept.rounds}: {kept.reason}" if kept.rounds else ""

    rows = [
        [
            part.id,
            part.state,
            part.tdd or "",
            f"{part.seconds:g}",
            str(len(part.open_tasks) or ""),
            listed(part.outside_scope, 2),
            review(part),
        ]
        for part in parts
    ]
    return _table(["Child", "State", "TDD", "Seconds", "Open tasks", "Outside its scope", "Review"], rows)


def _table(titles: list[str], rows: list[list[str]]) -> Iterator[str]:
    """Lay rows out as a table. A column that is empty is left out."""
    columns = [column for column in zip(titles, *rows, strict=True) if any(column[1:])]
    for row in zip(*columns, strict=True):
        yield "  ".join(cell.ljust(max(map(len, column))) for cell, column in zip(row, columns, strict=True)).rstrip()
