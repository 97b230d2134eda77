"""Opening a Flow, agreeing on what it is for, and handing it to another agent."""

from collections.abc import Sequence

from thin_kernel.findings import blocked, catalogue
from thin_kernel.flow import rules
from thin_kernel.flow.context import FlowContext, needs_a_person
from thin_kernel.flow.lease import Lease, editing_leases, leases
from thin_kernel.flow.reading import OLDER_TOOLS_MARK, open_flows, read_flow, record_in, with_tasks
from thin_kernel.flow.status import status
from thin_kernel.gate.slug import slug_of
from thin_kernel.github.issues import edit_issue_body, open_issue
from thin_kernel.github.model import Issue
from thin_kernel.records.brief import Brief, revised
from thin_kernel.records.flow import FLOW_LABEL, FlowRecord
from thin_kernel.results.flow import FlowStatusResult

LONGEST_TITLE = 256


def create(
    context: FlowContext, title: str, goal: str, criteria: Sequence[str], corrects: int | None
) -> FlowStatusResult:
    """Open a Flow. If the same Flow exists already, it is not made twice."""
    slug = slug_of(title)
    if not goal.strip():
        raise blocked(catalogue.BRIEF_INVALID, "The Flow has no goal.", "Say in `--goal` what it is for.")
    body = FlowRecord(slug=slug, corrects_flow=corrects).as_issue(goal, criteria)
    if corrects:
        _require_merged_work(context, corrects)
    with context.turn():
        same = next((each for each in open_flows(context.client) if record_in(each, FlowRecord).slug == slug), None)
        if same and Brief.read(same.body).digest != Brief.read(body).digest:
            remedy = f"Go on with `kernel flow status {same.number}`, or choose another title."
            raise blocked(catalogue.SLUG_TAKEN, f"Flow #{same.number} is open under the name {slug}.", remedy)
        issue = same or new_issue(context, title, body, FLOW_LABEL)
    rules.driven_flow(context, issue.number)
    return status(context, issue.number)


def new_issue(context: FlowContext, title: str, body: str, label: str) -> Issue:
    if OLDER_TOOLS_MARK in body:
        raise blocked(catalogue.OLDER_TOOL, "The text holds the marker of an older tool.", "Leave the marker out.")
    context.clone.require_write_access()
    return open_issue(context.client, " ".join(title.split())[:LONGEST_TITLE], body, [label])


def clarify(context: FlowContext, number: int | None, goal: str | None, criteria: Sequence[str]) -> FlowStatusResult:
    """Replace a Flow's requirements.

    A draft may change freely. Once confirmed, its criteria may be put better, but its scope may not grow.
    """
    with context.turn():
        flow = rules.driven_flow(context, number)
        body = revised(flow.issue.body or "", goal, criteria)
        new = Brief.read(body)
        grows = new.goal != flow.brief.goal or len(new.criteria) > len(flow.brief.criteria) > 0
        if grows and flow.thread.answers("confirm"):
            message = f"Flow #{flow.number} has been confirmed, and another goal or a further criterion is new scope."
            raise blocked(catalogue.FLOW_NEW_SCOPE, message, "Open a Flow for it with `kernel flow create`.")
        if len(new.criteria) < len(flow.brief.criteria) and flow.thread.answers("confirm"):
            message = f"Flow #{flow.number} has {len(flow.brief.criteria)} criteria, and this would drop some."
            raise blocked(
                catalogue.BRIEF_INVALID, message, "Give them all, changed or not. Dropping one is a person's edit."
            )
        if new.digest != flow.brief.digest:
            edit_issue_body(context.client, flow.number, body)
        rules.propose(context, flow, new.digest)
    return status(context, flow.number)


def confirm(context: FlowContext, number: int | None) -> FlowStatusResult:
    flow = read_flow(context, number)
    if flow.brief.criteria and not flow.confirmation:
        question = f"{flow.issue.title}\n\n{flow.brief.goal}\n\n{flow.brief.numbered}\nAre these the requirements?"
        if context.answered(flow.issue, "confirm", question, flow.brief.digest):
            flow = read_flow(context, flow.number)
    rules.require_confirmation(context, flow)
    return status(context, flow.number)


def take_over(context: FlowContext, number: int | None) -> FlowStatusResult:
    """Hand a Flow to the calling agent.

    With no agent behind the command, the Flow is freed for whichever comes next.
    """
    flow = read_flow(context, number)
    with context.turn():
        lease = leases(context.repo).get(flow.number, Lease(None))
        answer = flow.thread.last_answer("takeover")
        if lease.agent not in (None, context.caller.agent) and answer <= lease.answer:
            answer = context.answered(
                flow.issue, "takeover", f"Take Flow #{flow.number} from the agent that drives it?"
            )
            if not answer:
                raise needs_a_person(catalogue.FLOW_TAKEN, f"Another agent drives Flow #{flow.number}.", flow.issue)
        with editing_leases(context.repo) as held:
            held[flow.number] = Lease(context.caller.agent, answer)
    return status(context, flow.number)


def _require_merged_work(context: FlowContext, number: int) -> None:
    if not any(task.is_merged for task in with_tasks(context, read_flow(context, number)).tasks):
        message = f"Flow #{number} has merged no Task, so it has caused no regression."
        raise blocked(catalogue.FLOW_NOTHING_TO_CORRECT, message, "Open an ordinary Flow, without --corrects.")
