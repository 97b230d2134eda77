"""The acceptance criteria of the Task that a pull request belongs to."""

from thin_kernel.github.model import Issue
from thin_kernel.pulls.comment.layout import Section, shortened
from thin_kernel.records.brief import LONGEST_CRITERION, MOST_CRITERIA, Brief
from thin_kernel.render.text import prose


def task_section(task: Issue, repository_url: str) -> Section:
    """List the criteria as the issue has them now. None is ticked, since the judge does not measure them."""
    criteria = Brief.read(task.body).criteria
    shown = enumerate(criteria[:MOST_CRITERIA], 1)
    return Section(
        [f"{position}. {prose(shortened(text, LONGEST_CRITERION))}" for position, text in shown],
        title="Acceptance criteria",
        lead=f"From [Task {task.number}]({repository_url}/issues/{task.number}): {prose(shortened(task.title))}",
        shown=MOST_CRITERIA,
        unlisted=len(criteria[MOST_CRITERIA:]),
    )
