"""The end of a run: what lands, how each child stands, and what to do next."""

from thin_kernel.cleave import harvest
from thin_kernel.cleave.conflicts import RESUME
from thin_kernel.cleave.record import Run
from thin_kernel.cleave.site import Site
from thin_kernel.findings import Refusal, Verdict
from thin_kernel.git import refs


def conclude(site: Site) -> Verdict:
    """What has joined lands even when other children failed. Their branches, and the record, stay."""
    run, findings = site.run, list(site.findings())
    states = {part.state for part in run.parts.values()}
    try:
        if "joined" in states:
            findings += [*harvest.land(site), *harvest.tick(site)]
        if states <= {"joined", "skipped"}:
            findings += [*harvest.disagreements(site), *harvest.clean_up(site, refs.resolve(site.repo, "HEAD"))]
            run.finished = True
            site.save()
    except Refusal as refusal:
        findings.append(refusal.finding)
    return Verdict(tuple(findings), report(site))


def report(site: Site) -> dict[str, object]:
    run = site.run
    parts = [
        {"id": id, "branch": run.branch(id), **part.model_dump(mode="json", exclude={"findings"})}
        for id, part in run.parts.items()
    ]
    where = {"branch": refs.branch_of(site.repo, "HEAD"), "head": refs.resolve(site.repo, "HEAD")}
    return {
        **run.plan.fields,
        "tasks": _counts(run),
        **where,
        "run": run.id,
        "record": str(site.folder),
        "parts": parts,
        "steps": next_steps(run),
    }


def next_steps(run: Run) -> list[str]:
    plan, counts = run.plan, _counts(run)
    if plan.children and not run.finished:
        return [f"{RESUME}. The branches {run.branch('*')} stay.", *["Or finish with /opsx:apply."] * bool(plan.change)]
    if counts["done"] < counts["total"]:
        left = f"The children are done, and {counts['total'] - counts['done']} tasks are still open."
        return [f"{left} Run `kernel cleave` again{', or /opsx:apply' * bool(plan.change)}."]
    checks = [f"Run `kernel review spec {plan.name}`.", "Run /opsx:verify, then /opsx:archive."] if plan.change else []
    return [*checks, "Run `kernel submit`."]


def _counts(run: Run) -> dict[str, int]:
    if tasks := run.plan.tasks_now():
        return tasks.counts
    done = sum(len(child.tasks) for child in run.plan.children if run.parts[child.id].is_over)
    return {"total": run.plan.total, "done": run.plan.done + done}
