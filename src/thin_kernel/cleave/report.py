"""The end of a run: what lands, how each child stands, and what to do next."""

from dataclasses import replace

from thin_kernel.cleave import landing, ticking
from thin_kernel.cleave.conflicts import RESUME
from thin_kernel.cleave.context import CleaveContext
from thin_kernel.cleave.record import CleaveRun
from thin_kernel.findings import Refusal
from thin_kernel.git import refs
from thin_kernel.results.cleave import ChildSummary, CleaveResult, OpenTask, ReportSummary, TaskCounts


def conclude(context: CleaveContext, *, can_resume: bool = True) -> CleaveResult:
    """End a run. What has joined lands even when other children failed, whose branches stay with the record.

    A run with open tasks stays unfinished too, if it can be resumed.
    """
    run, findings = context.run, list(context.findings())
    parts = run.parts.values()
    try:
        if any(part.state == "joined" for part in parts):
            findings += [*landing.land(context), *ticking.tick(context)]
        if all(part.is_over and not (part.open_tasks and can_resume) for part in parts):
            findings += [
                *landing.disagreements(context),
                *landing.clean_up(context, refs.resolve(context.repo, "HEAD")),
            ]
            run.finished = True
            context.save()
    except Refusal as refusal:
        findings.append(refusal.finding)
    return report(context).with_findings(*findings)


def report(context: CleaveContext) -> CleaveResult:
    """Describe the run as it stands, without its findings."""
    run = context.run
    return CleaveResult(
        plan=replace(run.plan.summary, tasks=_counts(run)),
        run=run.id,
        record=str(context.folder),
        parts=[_child_summary(run, id) for id in run.parts],
        branch=refs.branch_of(context.repo, "HEAD"),
        head=refs.resolve(context.repo, "HEAD"),
        steps=next_steps(run),
    )


def _child_summary(run: CleaveRun, id: str) -> ChildSummary:
    part, tasks = run.parts[id], next(child.tasks for child in run.plan.children if child.id == id)
    return ChildSummary(
        id=id,
        branch=run.branch(id),
        state=part.state,
        start=part.start,
        head=part.head,
        tdd=part.tdd,
        seconds=part.seconds,
        outside_scope=part.outside_scope,
        report=ReportSummary(part.report.decisions, part.report.assumptions),
        review=part.review.summary,
        open_tasks=[OpenTask(tasks[at], reason) for at, reason in part.open_tasks.items()],
    )


def next_steps(run: CleaveRun) -> list[str]:
    plan, counts = run.plan, _counts(run)
    if plan.children and not run.finished:
        resume = f"{RESUME}. The branches {run.branch('*')} stay."
        return [resume, "Or finish with /opsx:apply."] if plan.change else [resume]
    if counts.done < counts.total:
        left = f"The children are done, and {counts.total - counts.done} tasks are still open."
        return [f"{left} Run `kernel cleave` again{', or /opsx:apply' if plan.change else ''}."]
    checks = [f"Run `kernel review spec {plan.name}`.", "Run /opsx:verify, then /opsx:archive."] if plan.change else []
    return [*checks, "Run `kernel submit`."]


def _counts(run: CleaveRun) -> TaskCounts:
    if tasks := run.plan.tasks_now():
        return TaskCounts(**tasks.counts)
    parts = ((child, run.parts[child.id]) for child in run.plan.children)
    done = sum(len(child.tasks) - len(part.open_tasks) for child, part in parts if part.is_over or part.open_tasks)
    return TaskCounts(run.plan.total, run.plan.done + done)
