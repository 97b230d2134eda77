"""A plan as a Flow's Tasks."""

from thin_kernel.cleave.model import CleavePlan
from thin_kernel.findings import Refusal
from thin_kernel.flow import creating
from thin_kernel.flow.context import FlowContext
from thin_kernel.flow.drafts import TaskDraft
from thin_kernel.gate.slug import slug_of
from thin_kernel.records.brief import LONGEST_CRITERION, LONGEST_GOAL


def create_tasks(context: FlowContext, flow: int, plan: CleavePlan) -> dict[str, int]:
    """Create each child's Task, by id."""
    titles = {child.id: _title(plan, child.title) for child in plan.children}
    drafts = []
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
        after = [titles[id] for id in child.depends_on]
        drafts.append(TaskDraft(titles[child.id], criteria, goal[:LONGEST_GOAL], after=after))
    made = creating.create(context, flow, drafts, is_plan=True).tasks if drafts else ()
    return {child.id: task.task for child, task in zip(plan.children, made or (), strict=True)}


def _title(plan: CleavePlan, title: str) -> str:
    """Give a child's Task a title. A title such as `Tests` says too little by itself."""
    try:
        slug_of(title)
    except Refusal:
        title = f"{title} for {plan.name}"
        slug_of(title)
    return title
