"""From GitHub to a Flow or a Task, in few requests."""

from dataclasses import replace

from thin_kernel.findings import Refusal, blocked, cannot_judge, catalogue, listed
from thin_kernel.flow.context import FlowContext
from thin_kernel.flow.lease import driven_by
from thin_kernel.flow.model import Flow
from thin_kernel.flow.pull_progress import PullProgress
from thin_kernel.flow.task import Task
from thin_kernel.github import issues
from thin_kernel.github.client import Client
from thin_kernel.github.errors import GitHubError
from thin_kernel.github.model import PAGE, Issue, PullRequest
from thin_kernel.github.overview import Overview, overviews
from thin_kernel.github.pulls import pulls_from, recent_pulls
from thin_kernel.pulls.plans import flow_planned_on
from thin_kernel.pulls.tasks import task_on
from thin_kernel.records.flow import FLOW_LABEL, FlowRecord
from thin_kernel.records.log import TaskLog, log_in
from thin_kernel.records.marker import Kept
from thin_kernel.records.task import TaskRecord
from thin_kernel.records.thread import Thread

OLDER_TOOLS_MARK = "<!-- cabbage-flow-run:start -->"


def open_flows(client: Client) -> list[Issue]:
    """List the open Flows, oldest first."""
    found = reversed(issues.labelled(client, FLOW_LABEL, "open"))
    return [issue for issue in found if FlowRecord.read(issue.body or "") and not is_foreign(issue)]


def is_foreign(issue: Issue) -> bool:
    return OLDER_TOOLS_MARK in (issue.body or "")


def flow_issue(context: FlowContext, number: int | None) -> Issue:
    """Read a Flow's issue. Without a number, take this worktree's Flow, this agent's, or the only open one."""
    if number:
        return get_issue(context.client, number)
    found = open_flows(context.client)
    own = driven_by(context.repo, context.caller.agent)
    here = _flow_of_branch(context) if len(found) > 1 else None
    found = [each for each in found if each.number == here] or [each for each in found if each.number in own] or found
    if not found:
        remedy = "Start one with `kernel flow create`. A small change needs none: `kernel submit` ships it."
        raise blocked(catalogue.NO_FLOW, "No Flow is open.", remedy)
    if len(found) > 1:
        names = listed((f"#{issue.number} ({issue.title})" for issue in found), 20)
        raise cannot_judge(catalogue.USAGE, f"More than one Flow is open: {names}.", "Name one by its number.")
    return found[0]


def _flow_of_branch(context: FlowContext) -> int | None:
    client, branch = context.client, context.branch
    if branch is None or branch == context.clone.default_branch:
        return None
    if flow := flow_planned_on(client, branch):
        return flow.number
    task = task_on(client, branch)
    return record_in(task, TaskRecord).flow if task else None


def read_flow(context: FlowContext, number: int | None) -> Flow:
    """Read a Flow without its Tasks."""
    issue = flow_issue(context, number)
    record = record_in(issue, FlowRecord)
    if all(label.name != FLOW_LABEL for label in issue.labels):  # anyone can open an issue, and not anyone can label it
        raise blocked(
            catalogue.NO_FLOW, f"#{issue.number} lacks the label `{FLOW_LABEL}`.", "Have a person put it back."
        )
    flow = Flow(Thread.read(context.client, issue), record)
    plan = _most_telling(_pulls_since(context.client, flow.plan_branch, issue))
    if plan is None or plan.state != "open":
        return replace(flow, plan=plan)
    overview = next(overviews(context.client, [(issue, flow.plan_branch)]))
    return replace(flow, plan=plan, plan_progress=PullProgress.of(context, plan, overview))


def with_tasks(context: FlowContext, flow: Flow, *, thorough: bool = True) -> Flow:
    """Read a Flow's Tasks.

    Unless `thorough`, a closed Task whose pull request is too old to be listed is taken at its word.
    """
    client = context.client
    children = issues.sub_issues(client, flow.issue)
    records = {child.number: record for child in children if (record := _own_record(flow, child))}
    unfinished = [
        (child, records[child.number].branch) for child in children if child.is_open and child.number in records
    ]
    known = {child.number: each for (child, _), each in zip(unfinished, overviews(client, unfinished), strict=True)}
    closed = recent_pulls(client, PAGE, "closed") if any(child.is_completed for child in children) else []
    tasks = []
    for child in children:
        if (record := records.get(child.number)) is None:
            tasks.append(Task(child, None, trusted=True))
        elif child.is_open:
            tasks.append(_task(context, child, record, known[child.number]))
        else:
            found = [pull for pull in _from(record, closed) if pull.number > child.number and child.is_completed]
            is_unseen = child.is_completed and not found and len(closed) == PAGE
            found = _pulls_since(client, record.branch, child) if is_unseen and thorough else found
            tasks.append(Task(child, record, pull=_most_telling(found), trusted=is_unseen and not thorough))
    return replace(flow, tasks=tuple(tasks))


def read_task(context: FlowContext, number: int | None) -> Task:
    """Read a Task. Without a number, take the Task whose branch is checked out."""
    issue = get_issue(context.client, number) if number else context.branch and task_on(context.client, context.branch)
    if not issue:
        remedy = "Run this in the Task's worktree, or name the Task. Outside a Flow, `kernel check` proves a change."
        raise blocked(
            catalogue.NO_TASK, f"No open Task has the branch {context.branch or 'that is checked out'}.", remedy
        )
    record = record_in(issue, TaskRecord)
    return _task(context, issue, record, next(overviews(context.client, [(issue, record.branch)])))


def logs_of(context: FlowContext, tasks: list[Task]) -> dict[int, TaskLog]:
    """Read the logs of these Tasks, by number. `with_tasks` reads none of a closed Task."""
    found = overviews(context.client, [(task.issue, task.branch) for task in tasks])
    threads = (Thread(task.issue, each.comments, context.client) for task, each in zip(tasks, found, strict=True))
    return {thread.issue.number: log_in(thread) for thread in threads}


def get_issue(client: Client, number: int) -> Issue:
    try:
        issue = issues.get_issue(client, number)
    except GitHubError as error:
        if error.status != 404:
            raise
        raise cannot_judge(
            catalogue.USAGE, f"There is no issue #{number} that this token can see.", "Check it."
        ) from None
    if is_foreign(issue):
        remedy = "Finish it with that tool, or start a new Flow with `kernel flow create`."
        raise blocked(
            catalogue.OLDER_TOOL, f"#{number} belongs to an older tool. It is neither migrated nor changed.", remedy
        )
    return issue


def record_in(issue: Issue, kind: type[Kept]) -> Kept:
    body = "" if issue.pull_request else issue.body or ""
    if record := kind.read(body):
        return record
    raise kind.unreadable(issue.number) if kind.marker() in body else _is_no(issue, kind is FlowRecord)


def _is_no(issue: Issue, flow: bool) -> Refusal:
    remedy = "`kernel flow status` shows the numbers of the Flow and its Tasks."
    if flow:
        return blocked(catalogue.NO_FLOW, f"#{issue.number} is not a Flow.", remedy)
    return blocked(catalogue.NO_TASK, f"#{issue.number} is not a Task that `kernel task create` made.", remedy)


def _own_record(flow: Flow, child: Issue) -> TaskRecord | None:
    record = TaskRecord.read(child.body or "")
    return record if record and record.flow == flow.number and not is_foreign(child) else None


def _task(context: FlowContext, issue: Issue, record: TaskRecord, overview: Overview) -> Task:
    thread = Thread(issue, overview.comments, context.client)
    pull = _most_telling([pull for pull in overview.pulls if pull.number > issue.number])
    task = Task(issue, record, log_in(thread), pull, is_called_off=bool(thread.answers("cancel")))
    if task.open_pull and task.log.baseline:
        return replace(task, pull_progress=PullProgress.of(context, task.open_pull, overview))
    return replace(task, blockers=overview.blockers if issue.is_open else None)


def _from(record: TaskRecord, pulls: list[PullRequest]) -> list[PullRequest]:
    return [pull for pull in pulls if pull.head.ref == record.branch and not pull.from_fork]


def _pulls_since(client: Client, branch: str, issue: Issue) -> list[PullRequest]:
    """List a branch's pull requests that are newer than the issue.

    An earlier issue with the same title had the same branch.
    """
    return [pull for pull in pulls_from(client, client.access.name, branch, "all") if pull.number > issue.number]


def _most_telling(pulls: list[PullRequest]) -> PullRequest | None:
    """Choose a pull request that merged into the default branch, or else an open one, or else the newest."""
    ours = (pull for pull in pulls if pull.is_for_default_branch)
    return max(ours, key=lambda pull: (bool(pull.merged_at), pull.state == "open", pull.number), default=None)
