"""Design: a worktree for documents, and the one Planning PR that is a Flow's baseline."""

from dataclasses import replace
from functools import partial
from pathlib import Path

from thin_kernel.findings import Finding, Outcome, blocked, catalogue
from thin_kernel.flow import rules
from thin_kernel.flow.advice import AnyVerdict, Step, for_a_person, spelled_out
from thin_kernel.flow.context import FlowContext
from thin_kernel.flow.model import Flow
from thin_kernel.flow.reading import read_flow
from thin_kernel.flow.status import next_in_flow
from thin_kernel.flow.steps import WRITE_THE_PLAN, planning
from thin_kernel.flow.task_steps import worktree_commands
from thin_kernel.flow.worktree import clone_in, open_worktree, retire, tidying
from thin_kernel.gate.risk import HIGH_LABEL
from thin_kernel.git import refs
from thin_kernel.git.journal import WORKING_TREE, journaled
from thin_kernel.git.repository import Repository
from thin_kernel.github.issues import add_label
from thin_kernel.profile.kinds import Kinds
from thin_kernel.pulls.merge import merge as merge_pull
from thin_kernel.pulls.plan_contents import missing_parts
from thin_kernel.pulls.plans import beyond_documents, is_declared_high
from thin_kernel.pulls.submit import FlowLink
from thin_kernel.pulls.submit import submit as submit_branch
from thin_kernel.records.task import PullRecord
from thin_kernel.results.flow import PlanMergeResult, PlanStartResult, PlanSubmitResult, Template
from thin_kernel.tdd.change import Change

_TEMPLATES = Path(__file__).parent / "templates"
_EMPTY = Finding(
    catalogue.NOTHING_COMMITTED, Outcome.BLOCKED, "The plan holds no document.", "Write it, and commit it."
)


def start(context: FlowContext, number: int | None) -> PlanStartResult:
    with context.turn():
        flow = _in_design(context, number)
        inside = open_worktree(context, flow.plan_slug, flow.plan_branch, flow.issue)
    next = planning(context, flow, WRITE_THE_PLAN).told_to(context.caller.role).text
    templates = [
        Template(f"docs/{flow.plan_slug.removeprefix('plan-')}/{name}", (_TEMPLATES / name).read_text(encoding="utf-8"))
        for name in ("prd.md", "design.md", "adr.md")
    ]
    return PlanStartResult((), flow.number, flow.plan_branch, str(inside.root), templates, next=next)


def submit(context: FlowContext, number: int | None, *, high_risk: bool) -> PlanSubmitResult:
    flow = _in_design(context, number)
    clone = clone_in(context, flow.plan_slug, flow.plan_branch)
    if clone is None:
        remedy = f"Run `kernel flow plan start {flow.number}`."
        raise blocked(
            catalogue.PLAN_NOT_STARTED, f"Flow #{flow.number} has no planning worktree in this clone.", remedy
        )
    head = refs.resolve(clone.repo, "HEAD")
    change = Change.between(clone.repo, refs.merge_base(clone.repo, context.tip, head), head, Kinds(context.profile))
    if strays := tuple(beyond_documents(change)):
        return PlanSubmitResult(strays, flow=flow.number)
    if high_risk and not is_declared_high(flow.issue, change):  # on the Flow, where no rewrite of the branch undoes it
        add_label(context.client, flow.number, HIGH_LABEL)
    if change.files and (high_risk or is_declared_high(flow.issue, change)):
        _declare_high(clone.repo, change)
    flow_link = FlowLink(PullRecord(flow=flow.number, task=None), lambda _: () if change.files else (_EMPTY,))
    title = f"docs: plan {flow.issue.title}"
    verdict = submit_branch(clone, base=None, title=title, progress=context.progress, ready=True, flow_link=flow_link)
    step = Step(f"kernel flow plan merge {flow.number}", work="Wait until its checks have passed")
    if verdict.outcome is Outcome.WAITING:
        step = for_a_person(f"{verdict.url} needs their approval")
    next = step.told_to(context.caller.role).text if verdict.url else None
    result = PlanSubmitResult(**vars(verdict), flow=flow.number, next=next)
    return _for_this_plan(context, flow, result.with_findings(*(missing_parts(change) if change.files else ())))


def merge(context: FlowContext, number: int | None) -> PlanMergeResult:
    with context.turn():
        flow = rules.driven_flow(context, number)
        rules.require_confirmation(context, flow)
        if not flow.plan or (flow.plan.state != "open" and not flow.plan.merged_at):
            remedy = f"Run `kernel flow plan submit {flow.number}`."
            raise blocked(catalogue.NO_PULL_REQUEST, f"Flow #{flow.number} has no Planning PR.", remedy)
        verdict = merge_pull(context.client, flow.plan.number, automatic=False)
        result = _for_this_plan(context, flow, PlanMergeResult(**vars(verdict), flow=flow.number))
        if not result.merged:
            return result
        left = tidy_plan(context, read_flow(context, flow.number))
    return replace(result, next=next_in_flow(context.refreshed(), flow.number)).with_findings(*left)


def _for_this_plan(context: FlowContext, flow: Flow, verdict: AnyVerdict) -> AnyVerdict:
    whole = worktree_commands(context, flow.plan_slug, "kernel flow plan submit", flow.number)
    return spelled_out(verdict, {**whole, "kernel flow plan start": f"kernel flow plan start {flow.number}"})


def tidy_plan(context: FlowContext, flow: Flow) -> tuple[Finding, ...]:
    def confirm() -> None:
        remedy = (
            "In its worktree, keep them with `git branch docs/<slug>` for `kernel submit`, and run "
            f"`git reset --keep {context.tip[:12]}`. Then run this again."
        )
        raise blocked(catalogue.WORKTREE_UNMERGED, f"{flow.plan_branch} has commits that have not merged.", remedy)

    work = partial(retire, context, flow.plan_slug, flow.plan_branch, flow.plan, confirm)
    return tidying(work, f"kernel flow {'plan merge' if flow.issue.is_open else 'complete'} {flow.number}")


def _in_design(context: FlowContext, number: int | None) -> Flow:
    flow = rules.driven_flow(context, number)
    rules.require_confirmation(context, flow)
    if flow.plan and flow.plan.merged_at:
        message = f"Flow #{flow.number} has its baseline: the Planning PR #{flow.plan.number} has merged."
        raise blocked(
            catalogue.PLAN_MERGED, message, "Create its Tasks. A later change to the documents is a Task's work."
        )
    return flow


def _declare_high(repo: Repository, change: Change) -> None:
    """Declare high risk in a commit, so that the pull request never exists without the declaration."""
    if not any(value.lower().startswith("high") for value in change.trailers("Risk")):
        message = "docs: declare the design high risk\n\nRisk: high"
        commit = repo.text("commit-tree", "-p", change.head_commit, "-m", message, change.head.id)
        journaled(repo, WORKING_TREE).run("update-ref", "HEAD", commit, change.head_commit)
