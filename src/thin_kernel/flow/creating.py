"""Making Tasks, and linking each to its Flow and its prerequisites."""

from collections.abc import Sequence
from dataclasses import replace

from thin_kernel import graph
from thin_kernel.findings import blocked, cannot_judge, catalogue, listed
from thin_kernel.flow import rules
from thin_kernel.flow.advice import first_of
from thin_kernel.flow.context import FlowContext
from thin_kernel.flow.drafts import TaskDraft, in_order
from thin_kernel.flow.model import Flow
from thin_kernel.flow.reading import read_task, with_tasks
from thin_kernel.flow.requirements import new_issue
from thin_kernel.flow.status import task_summary
from thin_kernel.flow.steps import flow_steps
from thin_kernel.flow.task import Task
from thin_kernel.flow.task_graph import draw_graph, links_in
from thin_kernel.github import issues
from thin_kernel.github.model import Issue
from thin_kernel.pulls.tasks import open_tasks
from thin_kernel.records.brief import Brief, as_sections
from thin_kernel.records.task import TASK_LABEL, ServedCriteria, TaskRecord
from thin_kernel.results.flow import TaskCreateResult

MOST_TASKS = 100  # GitHub's limit on sub-issues


def create(context: FlowContext, number: int | None, drafts: Sequence[TaskDraft], *, is_plan: bool) -> TaskCreateResult:
    """Make Tasks, prerequisites first. If the same Task is open already, it gets whichever links it lacks.

    A whole plan may be given again at any time, so with `is_plan` a Task that has merged is not made again either.
    """
    ordered = in_order(drafts)
    with context.turn():
        flow = rules.driven_flow(context, number)
        rules.require_confirmation(context, flow)
        rules.require_baseline(flow)
        flow = _with_named(context, links_in(context, flow), drafts)
        numbers = _merged_already(flow, drafts) if is_plan else {}
        ordered = [draft for draft in ordered if draft.slug not in numbers]
        _check_all(context, flow, ordered, numbers)
        for draft in ordered:
            after = [numbers[each] if isinstance(each, str) else each for each in draft.prerequisites]
            record = _record(flow, draft, after)
            body = record.as_issue(draft.goal, draft.criteria)
            same = _same_task(open_tasks(context.client), record, body)
            issue = same or new_issue(context, draft.title, body, TASK_LABEL)
            _link(context, flow, issue, record)
            flow = _with_named(context, _read_back(context, flow, issue, record), drafts)
            numbers[draft.slug] = issue.number
        draw_graph(context, flow)
    flow = with_tasks(context, flow, thorough=False)
    tasks = {task.number: task for task in flow.tasks}
    made = [task_summary(context, flow, tasks[numbers[draft.slug]]) for draft in drafts]
    next = first_of(flow_steps(context, flow), context.caller.role).text
    return TaskCreateResult(summary=made[0] if len(made) == 1 else None, tasks=made, next=next)


def _check_all(context: FlowContext, flow: Flow, drafts: Sequence[TaskDraft], merged: dict[str, int]) -> None:
    """Refuse the whole list before its first Task is made, if one of them would be refused."""
    existing = open_tasks(context.client)
    taken = {record.slug: issue.number for issue, record in existing}
    for draft in drafts:
        record = _record(flow, draft, [each for each in draft.prerequisites if isinstance(each, int)])
        if draft.slug in taken:
            after = ((taken | merged).get(each, 0) if isinstance(each, str) else each for each in draft.prerequisites)
            record.after = sorted({*after})
            _same_task(existing, record, record.as_issue(draft.goal, draft.criteria))
    if len(flow.tasks) + sum(draft.slug not in taken for draft in drafts) > MOST_TASKS:
        message = f"GitHub allows {MOST_TASKS} sub-issues."
        raise blocked(catalogue.TASK_LIMIT, message, "Open another Flow for the rest.")


def _with_named(context: FlowContext, flow: Flow, drafts: Sequence[TaskDraft]) -> Flow:
    """Look up whether each closed Task that the drafts bear on has merged."""
    named = {each for draft in drafts for each in (draft.slug, *draft.prerequisites, *draft.replaces)}

    def known(task: Task) -> Task:
        matters = task.record and task.issue.is_completed and (task.number in named or task.slug in named)
        return read_task(context, task.number) if matters else task

    return replace(flow, tasks=tuple(map(known, flow.tasks)))


def _record(flow: Flow, draft: TaskDraft, after: Sequence[int]) -> TaskRecord:
    """Make the record of a new Task.

    A Task takes the place of a cancelled one that had its name, as if it had been named.
    """
    by_number = {task.number: task for task in flow.tasks}
    cancelled = {number for number, task in by_number.items() if task.is_cancelled}
    if wrong := [f"#{number}" for number in after if number not in by_number or number in cancelled]:
        message = f"A prerequisite is a Task of Flow #{flow.number} that is not cancelled, and {listed(wrong)} is not."
        raise blocked(catalogue.TASK_BAD_LINK, message, "`kernel flow status` lists them.")
    if wrong := [f"#{number}" for number in draft.replaces if number not in cancelled]:
        raise blocked(
            catalogue.TASK_BAD_LINK, f"{listed(wrong)} is not a cancelled Task of this Flow.", "Cancel it first."
        )
    if wrong := [str(position) for position in draft.serves if position not in flow.positions]:
        message = f"Flow #{flow.number} has no criterion {listed(wrong)}. It has {len(flow.positions)}."
        raise blocked(catalogue.TASK_BAD_LINK, message, f"`kernel flow status {flow.number}` numbers them.")
    namesakes = {number for number in cancelled if by_number[number].slug == draft.slug}
    replaces = sorted({*draft.replaces, *namesakes})
    serves = sorted({*draft.serves}) or _inherited(flow, [by_number[number] for number in replaces])
    record = TaskRecord(
        version=2 if serves else 1,
        flow=flow.number,
        branch=draft.branch,
        after=sorted({*after}),
        replaces=replaces,
        serves=ServedCriteria(positions=serves, keys=flow.brief.keys) if serves else None,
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


def _inherited(flow: Flow, replaced: list[Task]) -> list[int]:
    """Give the criteria that a replacement serves when it names none: those that the replaced Tasks named."""
    if all(task.record and task.record.serves for task in replaced):
        return sorted({position for task in replaced for position in flow.served_by(task)})
    return []


def _merged_already(flow: Flow, drafts: Sequence[TaskDraft]) -> dict[str, int]:
    """Find, by slug, the drafts that have been made and merged."""
    merged = {(task.branch, task.brief.digest): task.number for task in flow.tasks if task.is_merged}
    keys = {draft.slug: (draft.branch, Brief.read(as_sections(draft.goal, draft.criteria)).digest) for draft in drafts}
    return {slug: merged[key] for slug, key in keys.items() if key in merged}


def _same_task(existing: Sequence[tuple[Issue, TaskRecord]], record: TaskRecord, body: str) -> Issue | None:
    for issue, other in existing:
        if other.slug == record.slug:
            is_same = other.model_dump(exclude={"replaces"}) == record.model_dump(exclude={"replaces"})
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
