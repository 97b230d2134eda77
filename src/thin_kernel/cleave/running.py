"""`kernel cleave`: assess, plan, confirm, dispatch, harvest, reunify, report."""

import shlex
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path

from thin_kernel.cleave import harvest, planning, sources
from thin_kernel.cleave.agent import Agent
from thin_kernel.cleave.assess import assess
from thin_kernel.cleave.conflicts import RESUME
from thin_kernel.cleave.dispatch import dispatch
from thin_kernel.cleave.model import Plan
from thin_kernel.cleave.record import Part, Run, unfinished_runs
from thin_kernel.cleave.site import Site
from thin_kernel.cleave.verdicts import Limits
from thin_kernel.findings import Finding, Outcome, Refusal, Verdict, blocked, cannot_judge, listed
from thin_kernel.git import refs
from thin_kernel.git.checkout import uncommitted
from thin_kernel.git.local import locked
from thin_kernel.git.repository import Repository
from thin_kernel.openspec.tasks import Tasks
from thin_kernel.stack.layout import is_leftover
from thin_kernel.tdd.runs import Progress


@dataclass(frozen=True)
class Request:
    """`folder` is where the command was given. `forced` splits a directive that the assessment would not."""

    directive: str
    folder: Path
    agent: Agent
    shape: planning.Shape
    review: Limits | None
    forced: bool = False


def cleave(repo: Repository, request: Request, confirm: Callable[[Plan], bool], progress: Progress) -> Verdict:
    assessment = assess(request.directive).fields
    source = sources.find_source(repo.root, request.folder, request.directive)
    if source is None and assessment["decision"] == "execute" and not request.forced:
        note = Finding("cleave-not-needed", Outcome.NOTE, "It is small enough to do as one change.", "Or pass --force.")
        return Verdict((note,), {"assessment": assessment})
    source = source or planning.ask_for_a_plan(repo, request.directive, request.agent, request.shape, progress)
    run = new_run(repo, source, request)
    fields = {"assessment": assessment, **run.plan.fields}
    if not run.plan.children:
        return Verdict(run.plan.notes, {**fields, "next": next_steps(run) if run.plan.total else []})
    request.agent.require()
    if repo.text("for-each-ref", f"refs/heads/{run.branch('')}") or any(
        each.id == run.id for each in unfinished_runs(repo)
    ):
        message = f"The run {run.id} has begun already, or its branches are taken."
        raise blocked("cleave-unfinished", message, f"{RESUME}. To begin anew, make any commit first.")
    if not confirm(run.plan):
        remedy = f"Show a person the plan. Once they agree, run this again with {shlex.quote(str(source))} and --yes."
        return Verdict((Finding("cleave-unconfirmed", Outcome.WAITING, "Nobody has confirmed it.", remedy),), fields)
    with working_on(repo, run, progress) as site:
        unseen = tuple(_unseen(repo, run))
        dispatch(site)
        verdict = conclude(site)
    return Verdict((*unseen, *verdict.findings), {**verdict.fields, "assessment": assessment})


def resume(repo: Repository, name: str | None, agent: Agent, accepted: Sequence[str], progress: Progress) -> Verdict:
    """The newest run that is not finished, or the one that is named. What was joined or proven is not done again."""
    run = next((each for each in unfinished_runs(repo) if name in (None, each.id, each.plan.name)), None)
    if run is None:
        raise cannot_judge(
            "cleave-no-run", "This clone has no such run to go on with.", "Start one with `kernel cleave`."
        )
    other = {"host": None, "command": None} if agent.host or agent.command else {}
    run.agent = run.agent.model_copy(update={**other, **agent.model_dump(exclude_unset=True)})
    run.agent.require()
    for id in accepted:
        if id not in run.parts or run.parts[id].state != "escalated":
            raise cannot_judge("usage", f"No child called '{id}' is escalated.", "See the last report.")
        part = run.parts[id]
        part.state, part.findings = "done", []
        part.review.decision, part.review.reason = "accepted", f"by --accept, after: {part.review.reason}"
    with working_on(repo, run, progress) as site:
        dispatch(site)
        return conclude(site)


def new_run(repo: Repository, source: Path, request: Request) -> Run:
    """Its id is the same on every machine."""
    plan, base = planning.make_plan(source, request.shape, planning.profile_of(repo)), refs.resolve(repo, "HEAD")
    id, parts = f"{sources.name_for(plan.name, 'plan')}-{base[:7]}", {child.id: Part() for child in plan.children}
    return Run(id=id, base=base, plan=plan, agent=request.agent, review=request.review, parts=parts)


@contextmanager
def working_on(repo: Repository, run: Run, progress: Progress) -> Iterator[Site]:
    try:
        with locked(repo, "cleave", wait=False):
            site = Site(repo, run, progress)
            site.save()
            yield site
    except BlockingIOError:
        raise blocked("cleave-unfinished", "Another run is at work in this clone.", "Wait for it to end.") from None


def conclude(site: Site) -> Verdict:
    """What has joined lands even when other children failed. Their branches, and the record, stay."""
    run, findings = site.run, list(site.findings())
    states = {part.state for part in run.parts.values()}
    try:
        if "joined" in states:
            findings += [*harvest.land(site), *harvest.tick(site)]
        if states == {"joined"}:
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
    counts = {"tasks": _counts(run)} if _counts(run) else {}
    return {
        **run.plan.fields,
        **counts,
        **where,
        "run": run.id,
        "record": str(site.folder),
        "parts": parts,
        "next": next_steps(run),
    }


def next_steps(run: Run) -> list[str]:
    plan, counts = run.plan, _counts(run)
    if plan.children and not run.finished:
        return [f"{RESUME}. The branches {run.branch('*')} stay.", *["Or finish with /opsx:apply."] * bool(plan.change)]
    if counts and counts["done"] < counts["total"]:
        left = f"The children are done, and {counts['total'] - counts['done']} tasks are still open."
        return [f"{left} Run `kernel cleave` again{', or /opsx:apply' * bool(plan.change)}."]
    checks = [f"Run `kernel review spec {plan.name}`.", "Run /opsx:verify, then /opsx:archive."] if plan.change else []
    return [*checks, "Run `kernel submit`."]


def _counts(run: Run) -> dict[str, int] | None:
    path = Path(run.plan.source)
    if path.suffix.lower() != ".json":
        return Tasks.read(path).counts if path.exists() else None
    done = sum(len(child.tasks) for child in run.plan.children if run.parts[child.id].state == "joined")
    return {"total": run.plan.total, "done": done}


def _unseen(repo: Repository, run: Run) -> Iterator[Finding]:
    paths = [
        path
        for path in uncommitted(repo)
        if not is_leftover(path) and not run.plan.source.startswith(str(repo.root / path))
    ]
    if paths:
        message = f"Children begin at your last commit, so they did not see {listed(paths)}."
        yield Finding("uncommitted-changes", Outcome.NOTE, message, "Commit what belongs to this change.")
