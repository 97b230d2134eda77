"""What must hold before a command may move a Flow or a Task on."""

from thin_kernel.findings import Refusal, blocked, catalogue
from thin_kernel.flow.context import FlowContext, needs_a_person
from thin_kernel.flow.lease import Lease, editing_leases
from thin_kernel.flow.model import Flow
from thin_kernel.flow.reading import read_flow, read_task
from thin_kernel.flow.task import Task
from thin_kernel.github.issues import add_comment
from thin_kernel.github.model import PullRequest
from thin_kernel.pulls.tasks import called_off
from thin_kernel.records.flow import RequirementsRecord
from thin_kernel.records.thread import AnswerRecord
from thin_kernel.roles import PRIMARY


def driven_flow(context: FlowContext, number: int | None, *, closed_too: bool = False) -> Flow:
    """Give the Flow, unless another agent drives it. A subagent works for whichever agent does."""
    flow = read_flow(context, number)
    if not flow.issue.is_open:
        if closed_too:
            return flow
        remedy = f"New scope is a new Flow. For a regression, run `kernel flow create --corrects {flow.number}`."
        raise blocked(catalogue.FLOW_CLOSED, f"Flow #{flow.number} is closed.", remedy)
    if context.caller.role == PRIMARY:
        with editing_leases(context.repo) as held:
            lease = held.get(flow.number, Lease(None))
            if lease.agent not in (None, context.caller.agent):
                message = f"Another agent drives Flow #{flow.number}. Once a person agrees, run `kernel flow takeover`."
                raise needs_a_person(catalogue.FLOW_TAKEN, message, flow.issue)
            if lease.agent is None and context.caller.agent:
                held[flow.number] = Lease(context.caller.agent, flow.thread.last_answer("takeover"))
    return flow


def driven_task(context: FlowContext, number: int | None, *, closed_too: bool = False) -> tuple[Flow, Task]:
    task = read_task(context, number)
    assert task.record
    return driven_flow(context, task.record.flow, closed_too=closed_too), task


def let_go(context: FlowContext, flow: Flow) -> None:
    with editing_leases(context.repo) as held:
        held.pop(flow.number, None)


def require_confirmation(context: FlowContext, flow: Flow) -> None:
    """Refuse a Flow that is not confirmed.

    Tie a person's comment to the requirements that it was about, before the issue changes again.
    """
    if flow.thread.answers("cancel"):
        raise Refusal(called_off("flow", flow.number))
    answer, digest = flow.confirmation, flow.brief.digest
    if not flow.brief.criteria:
        remedy = f"Run `kernel flow clarify {flow.number} --criterion TEXT`."
        raise blocked(catalogue.BRIEF_INVALID, f"Flow #{flow.number} has no acceptance criterion.", remedy)
    if answer is None:
        propose(context, flow, digest)
        raise needs_a_person(
            catalogue.FLOW_UNCONFIRMED, f"No person has confirmed Flow #{flow.number} as it stands.", flow.issue
        )
    if answer.record.digest is None and flow.proposed_before(answer.comment.id) != digest:
        record = AnswerRecord(verb="confirm", how="comment", by=answer.record.by, digest=digest)
        add_comment(
            context.client, flow.number, f"{record.as_comment()}\nThe requirements are confirmed as they stand."
        )


def propose(context: FlowContext, flow: Flow, digest: str) -> None:
    if flow.proposed_before(float("inf")) != digest:
        text = "The requirements have changed. A person with write access confirms them with `/kernel confirm`."
        add_comment(context.client, flow.number, f"{RequirementsRecord(digest=digest).as_comment()}\n{text}")


def require_baseline(flow: Flow) -> None:
    if not flow.has_baseline:
        verb = "merge" if flow.plan and flow.plan.state == "open" else "start"
        message = f"The Planning PR of Flow #{flow.number} has not merged."
        raise blocked(catalogue.PLAN_NOT_MERGED, message, f"Run `kernel flow plan {verb} {flow.number}`.")


def require_unfinished(task: Task) -> None:
    if task.is_finished:
        message = f"Task #{task.number} is {'merged' if task.is_merged else 'closed'}."
        raise blocked(catalogue.TASK_FINISHED, message, "Run `kernel flow status` for what is left.")


def require_under_way(context: FlowContext, task: Task) -> None:
    require_unfinished(task)
    if task.is_called_off:
        raise Refusal(called_off("task", task.number))
    if task.log.baseline is None:
        raise not_started(task)
    if why := task.why_stuck(context.profile):
        raise stuck(task, why)


def not_started(task: Task) -> Refusal:
    message = f"Task #{task.number} has not been started in this clone."
    return blocked(catalogue.TASK_NOT_STARTED, message, f"Run `kernel task start {task.number}`.")


def stuck(task: Task, why: str) -> Refusal:
    return needs_a_person(catalogue.TASK_STUCK, f"Task #{task.number} waits: {why}. Other Tasks may go on.", task.issue)


def open_pull_of(task: Task) -> PullRequest:
    if task.open_pull is None:
        message = f"Task #{task.number} has no open pull request."
        raise blocked(catalogue.NO_PULL_REQUEST, message, f"Run `kernel task submit {task.number}`.")
    return task.open_pull
