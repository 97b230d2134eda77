"""A Flow's Planning PR: documents only, and a person's to approve once its design is declared high risk."""

import re
from collections.abc import Iterator

from thin_kernel.findings import Finding, Outcome, catalogue, listed
from thin_kernel.gate.risk import is_high_label
from thin_kernel.gate.slug import branch_name, slug_of
from thin_kernel.github import issues
from thin_kernel.github.client import Client
from thin_kernel.github.model import Issue
from thin_kernel.profile.kinds import Kind
from thin_kernel.pulls.judgement import Judgement
from thin_kernel.records.flow import FLOW_LABEL, FlowRecord
from thin_kernel.tdd.change import Change

_DECLARED = re.compile(rb"(?im)^\W*risk(?: level| rating)?\W+high\b(?![-\w])")


def plan_branch(flow: Issue, record: FlowRecord) -> str:
    return branch_name("docs", slug_of(f"plan {record.slug or flow.title}"))


def flow_planned_on(client: Client, branch: str) -> Issue | None:
    flows = issues.open_if_visible(client, FLOW_LABEL) if branch.startswith("docs/plan-") else []
    found = ((issue, FlowRecord.read(issue.body or "")) for issue in flows)
    return next((issue for issue, record in found if record and plan_branch(issue, record) == branch), None)


def holds(client: Client, judgement: Judgement) -> Iterator[Finding]:
    pull, change = judgement.activity.pull, judgement.checked.change
    if change and not pull.from_fork and (flow := flow_planned_on(client, pull.head.ref)):
        yield from beyond_documents(change)
        if is_declared_high(flow, change) and not judgement.verdict.approver:
            message = "The design is declared high risk, and its pull request does not say so yet."
            remedy = f"Run `kernel flow plan submit {flow.number}`."
            yield Finding(catalogue.PLAN_RISK_UNDECLARED, Outcome.BLOCKED, message, remedy)


def beyond_documents(change: Change) -> Iterator[Finding]:
    if paths := [file.path for file in change.unmasked(change.files).files if file.kind is not Kind.DOCUMENTATION]:
        message = f"A plan changes documents only, and this one changes {listed(paths)}."
        yield Finding(
            catalogue.PLAN_NOT_DOCUMENTS, Outcome.BLOCKED, message, "Undo that, and leave it to a Task.", paths[0]
        )


def is_declared_high(flow: Issue, change: Change) -> bool:
    """Say whether a plan is declared high risk, by the Flow's label, or by a line that a document gains."""
    counts = (
        [len(_DECLARED.findall(data or b"")) for data in (edit.old_data, edit.new_data)]
        for edit in change.read(change.files)
    )
    return any(is_high_label(label.name) for label in flow.labels) or any(new > old for old, new in counts)
