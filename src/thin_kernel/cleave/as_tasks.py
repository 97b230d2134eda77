"""A plan as a Flow's Tasks."""

from dataclasses import replace

from thin_kernel.cleave.model import CleavePlan
from thin_kernel.findings import Refusal
from thin_kernel.flow import creating
from thin_kernel.flow.context import FlowContext
from thin_kernel.gate.slug import slug_of
from thin_kernel.records.brief import LONGEST_CRITERION, LONGEST_GOAL, as_sections


def create_tasks(context: FlowContext, flow: int, plan: CleavePlan) -> dict[str, int]:
    """Create each child's Task, by id.

    Every draft is checked before the first is made, and a second run makes none twice.
    """
    drafts = {}
    for child in plan.children:
        is_cut = any(len(task) > LONGEST_CRITERION for task in child.tasks)
        goal = "\n".join(
            [
                f"Part of {plan.name}.",
                *(child.tasks if is_cut else ()),
                *(f"Scenario: {each.name}" for each in child.scenarios),
            ]
        )
        criteria = [task[:LONGEST_CRITERION] for task in child.tasks]
        drafts[child.id] = creating.TaskDraft(_title(plan, child.title), criteria, goal[:LONGEST_GOAL])
        as_sections(drafts[child.id].goal, criteria)
    numbers: dict[str, int] = {}
    for child in plan.children:
        draft = replace(drafts[child.id], after=[numbers[id] for id in child.depends_on])
        numbers[child.id] = creating.create(context, flow, draft).task
    return numbers


def _title(plan: CleavePlan, title: str) -> str:
    """Give a child's Task a title. A title such as `Tests` says too little by itself."""
    try:
        slug_of(title)
    except Refusal:
        title = f"{title} for {plan.name}"
        slug_of(title)
    return title
