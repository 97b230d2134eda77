"""Making a Task, and linking it to its Flow and its prerequisites."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

from thin_kernel import graph
from thin_kernel.findings import blocked, cannot_judge, catalogue, listed
from thin_kernel.flow import rules
from thin_kernel.flow.context import FlowContext
from thin_kernel.flow.model import Flow
from thin_kernel.flow.reading import read_task, with_tasks
from thin_kernel.flow.requirements import new_issue
from thin_kernel.flow.status import task_summary
from thin_kernel.flow.task import Task
from thin_kernel.flow.task_graph import draw_graph, links_in
from thin_kernel.gate.slug import branch_name, slug_of
from thin_kernel.github import issues
from thin_kernel.github.model import Issue
from thin_kernel.pulls.tasks import open_tasks
from thin_kernel.records.brief import Brief
from thin_kernel.records.task import TASK_LABEL, TaskRecord
from thin_kernel.results.flow import TaskSummary

MOST_TASKS = 100  # GitHub's limit on sub-issues


@dataclass(frozen=True)
class TaskDraft:
    title: str
    criteria: Sequence[str]
    goal: str = ""
    type: str = "feat"
    after: Sequence[int] = ()
    replaces: Sequence[int] = ()


def create(context: FlowContext, number: int | None, draft: TaskDraft) -> TaskSummary:
    """Make a Task. If the same Task exists already, it gets whichever links it lacks."""
    branch = branch_name(draft.type, slug_of(draft.title))
    with context.turn():
        flow = rules.driven_flow(context, number)
        rules.require_confirmation(context, flow)
        rules.require_baseline(flow)
        flow = _with_named(context, links_in(context, flow), draft)
        record = _record(flow, draft, branch)
        body = record.as_issue(draft.goal, draft.criteria)
        issue = _same_task(context, record, body)
        if issue is None and len(flow.tasks) >= MOST_TASKS:
            raise blocked(
                catalogue.TASK_LIMIT, f"GitHub allows {MOST_TASKS} sub-issues.", "Open another Flow for the rest."
            )
        issue = issue or new_issue(context, draft.title, body, TASK_LABEL)
        _link(context, flow, issue, record)
        draw_graph(context, _read_back(context, flow, issue, record))
    task = read_task(context, issue.number)
    return task_summary(context, with_tasks(context, flow, thorough=False), task)


def _with_named(context: FlowContext, flow: Flow, draft: TaskDraft) -> Flow:
    """Look up whether each closed Task that the draft bears on has merged."""
    slug, named = slug_of(draft.title), {*draft.after, *draft.replaces}

    def known(task: Task) -> Task:
        matters = task.record and task.issue.is_completed and (task.number in named or task.slug == slug)
        return read_task(context, task.number) if matters else task

    return replace(flow, tasks=tuple(map(known, flow.tasks)))


def _record(flow: Flow, draft: TaskDraft, branch: str) -> TaskRecord:
    """Make the record of a new Task.

    A Task takes the place of a cancelled one that had its name, as if it had been named.
    """
    by_number = {task.number: task for task in flow.tasks}
    cancelled = {number for number, task in by_number.items() if task.is_finished and not task.is_merged}
    if wrong := [f"#{number}" for number in draft.after if number not in by_number or number in cancelled]:
        message = f"A prerequisite is a Task of Flow #{flow.number} that is not cancelled, and {listed(wrong)} is not."
        raise blocked(catalogue.TASK_BAD_LINK, message, "`kernel flow status` lists them.")
    if wrong := [f"#{number}" for number in draft.replaces if number not in cancelled]:
        raise blocked(
            catalogue.TASK_BAD_LINK, f"{listed(wrong)} is not a cancelled Task of this Flow.", "Cancel it first."
        )
    namesakes = {number for number in cancelled if by_number[number].slug == branch.partition("/")[2]}
    record = TaskRecord(
        flow=flow.number, branch=branch, after=sorted({*draft.after}), replaces=sorted({*draft.replaces, *namesakes})
    )
    needs = {
        task.number: [0 if each in record.replaces else each for each in flow.prerequisites(task)]
        for task in flow.tasks
        if not task.is_finished
    }
    if cycle := graph.find_cycle({**needs, 0: record.after}):
        names = " and ".join(f"#{number}" for number in dict.fromkeys(cycle) if number)
        raise blocked(
            catalogue.TASK_BAD_LINK, f"It and {names} would wait for each other.", "Leave that prerequisite out."
        )
    return record


def _same_task(context: FlowContext, record: TaskRecord, body: str) -> Issue | None:
    for issue, other in open_tasks(context.client):
        if other.slug == record.slug:
            is_same = (other.flow, other.branch, other.after) == (record.flow, record.branch, record.after)
            if is_same and Brief.read(issue.body).digest == Brief.read(body).digest:
                return issue
            remedy = f"Choose another title, or finish #{issue.number} first."
            raise blocked(catalogue.SLUG_TAKEN, f"Task #{issue.number} is open under the name {record.slug}.", remedy)
    return None


def _link(context: FlowContext, flow: Flow, issue: Issue, record: TaskRecord) -> None:
    """Link a Task to its prerequisites and then to its Flow, so that it is never seen as free of prerequisites."""
    client, by_number = context.client, {task.number: task.issue for task in flow.tasks}
    linked = {each.id for each in issues.blockers(client, issue)}
    for number in record.after:
        if by_number[number].id not in linked:
            issues.add_blocker(client, issue, by_number[number])
    if not flow.task_with(issue.id):
        issues.add_sub_issue(client, flow.issue, issue)
    for task in flow.tasks if record.replaces else ():
        blockers = [] if task.is_finished else issues.blockers(client, task.issue)
        if old := [each for each in blockers if each.id in {by_number[number].id for number in record.replaces}]:
            if all(each.id != issue.id for each in blockers):
                issues.add_blocker(client, task.issue, issue)
            for each in old:
                issues.remove_blocker(client, task.issue, each)


def _read_back(context: FlowContext, flow: Flow, issue: Issue, record: TaskRecord) -> Flow:
    flow = links_in(context, flow)
    if not flow.task_with(issue.id) or {*record.after} - {
        each.number for each in issues.blockers(context.client, issue)
    }:
        raise cannot_judge(
            catalogue.GITHUB_FAILED, f"GitHub did not keep the links of #{issue.number}.", "Run this again."
        )
    return flow
