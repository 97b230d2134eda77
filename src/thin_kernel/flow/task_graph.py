"""The graph of a Flow's Tasks, in one comment on its issue."""

from dataclasses import replace

from thin_kernel import graph
from thin_kernel.flow.context import FlowContext
from thin_kernel.flow.model import Flow
from thin_kernel.flow.task import Task
from thin_kernel.github import issues
from thin_kernel.records.flow import GraphRecord
from thin_kernel.records.task import TaskRecord

_LONGEST_LABEL = 60


def links_in(context: FlowContext, flow: Flow) -> Flow:
    """Give the Flow with only its Tasks' issues and links.

    GitHub is asked for a Task's prerequisites only when their count is not as recorded.
    """
    children = issues.sub_issues(context.client, flow.issue)
    tasks = tuple(Task(child, TaskRecord.read(child.body or ""), trusted=True) for child in children)
    return replace(flow, tasks=tuple(_with_blockers(context, task) if _differs(task) else task for task in tasks))


def draw_graph(context: FlowContext, flow: Flow) -> None:
    tasks = [task for task in flow.tasks if not task.is_cancelled]
    labels = {task.number: f"#{task.number} {task.issue.title[:_LONGEST_LABEL]}" for task in tasks}
    picture = graph.mermaid(labels, {task.number: flow.prerequisites(task) for task in tasks})
    body = f"{GraphRecord().as_comment()}\n### Tasks\n\n```mermaid\n{picture}\n```"
    flow.thread.keep(GraphRecord, body)


def _differs(task: Task) -> bool:
    summary = task.issue.issue_dependencies_summary
    is_recorded = task.record and summary and summary.total_blocked_by == len(task.record.after)
    return task.issue.is_open and not is_recorded


def _with_blockers(context: FlowContext, task: Task) -> Task:
    return replace(task, blockers=issues.blockers(context.client, task.issue))
