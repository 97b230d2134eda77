"""`kernel cleave`: assess, plan, confirm, dispatch, harvest, reunify, report."""

import shlex
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, replace
from pathlib import Path

from thin_kernel.cleave import landing, planning, sources, ticking
from thin_kernel.cleave.activity import RunProgress
from thin_kernel.cleave.agent import Agent, end_orphans
from thin_kernel.cleave.assess import assess
from thin_kernel.cleave.conflicts import RESUME
from thin_kernel.cleave.context import CleaveContext
from thin_kernel.cleave.dispatch import dispatch
from thin_kernel.cleave.model import CleavePlan
from thin_kernel.cleave.modules import modules_named
from thin_kernel.cleave.record import ChildProgress, CleaveRun, unfinished_runs
from thin_kernel.cleave.report import conclude, next_steps, report
from thin_kernel.cleave.verdicts import ReviewLimits
from thin_kernel.findings import Finding, Outcome, blocked, cannot_judge, catalogue, listed
from thin_kernel.git import journal, refs, worktrees
from thin_kernel.git.checkout import uncommitted
from thin_kernel.git.local import locked
from thin_kernel.git.repository import Repository
from thin_kernel.languages.layout import is_leftover
from thin_kernel.results.cleave import CleaveResult


@dataclass(frozen=True)
class CleaveRequest:
    """This holds what `kernel cleave` was asked for.

    `folder` is where the command was given. `forced` splits a directive that the assessment would not.
    """

    directive: str
    folder: Path
    agent: Agent
    shape: planning.Shape
    review: ReviewLimits | None
    forced: bool = False


def cleave(
    repo: Repository, request: CleaveRequest, confirm: Callable[[CleavePlan], bool], progress: RunProgress
) -> CleaveResult:
    assessment = assess(request.directive, modules_named(request.directive, repo.root))
    source = sources.find_source(repo.root, request.folder, request.directive)
    if source is None and assessment.decision == "execute" and not request.forced:
        note = Finding(
            catalogue.CLEAVE_NOT_NEEDED, Outcome.NOTE, "It is small enough to do as one change.", "Or pass --force."
        )
        return CleaveResult((note,), assessment)
    source = source or planning.ask_for_a_plan(repo, request.directive, request.agent, request.shape, progress)
    run = new_run(repo, source, request)
    planned = CleaveResult(run.plan.notes, assessment, run.plan.summary)
    if not run.plan.children:
        return replace(planned, steps=next_steps(run) if run.plan.total else [])
    request.agent.require()
    if repo.text("for-each-ref", f"refs/heads/{run.branch('')}") or any(
        each.id == run.id for each in unfinished_runs(repo)
    ):
        message = f"The run {run.id} has begun already, or its branches are taken."
        raise blocked(
            catalogue.CLEAVE_UNFINISHED,
            message,
            f"{RESUME}. To begin anew, run `kernel cleave --abandon`, and make any commit.",
        )
    if not confirm(run.plan):
        remedy = f"Show a person the plan. Once they agree, run this again with {shlex.quote(str(source))} and --yes."
        return planned.with_findings(
            Finding(catalogue.CLEAVE_UNCONFIRMED, Outcome.WAITING, "Nobody has confirmed it.", remedy)
        )
    with working_on(repo, run, progress) as context:
        unseen = tuple(_unseen(repo, run))
        dispatch(context)
        verdict = conclude(context)
    return replace(verdict, findings=(*planned.findings, *unseen, *verdict.findings), assessment=assessment)


def resume(
    repo: Repository,
    name: str | None,
    agent: Agent,
    review: ReviewLimits | None,
    accepted: Sequence[str],
    progress: RunProgress,
) -> CleaveResult:
    """Go on with a run. What was joined or proven is not done again, and nor is what a person has ticked since."""
    run = _unfinished(repo, name)
    run.review = review or run.review
    escalated = [id for id, part in run.parts.items() if part.state == "escalated"]
    for id in accepted:
        _accept(run, id)
    ticking.reopen_children(run, [id for id in accepted if id not in escalated])
    _skip_what_is_ticked(run)
    other = {"host": None, "command": None} if agent.host or agent.command else {}
    run.agent = run.agent.model_copy(update={**other, **agent.model_dump(exclude_unset=True)})
    if any(not part.is_over and part.state != "done" for part in run.parts.values()):
        run.agent.require()
    with working_on(repo, run, progress) as context:
        dispatch(context)
        return conclude(context)


def _accept(run: CleaveRun, id: str) -> None:
    """Overrule the review of a child that is escalated. Any other child must have open tasks to accept."""
    part = run.parts.get(id)
    if part and part.state == "escalated":
        part.state, part.findings = "done", []
        part.review.decision, part.review.reason = "accepted", f"by --accept, after: {part.review.reason}"
    elif not (part and part.open_tasks):
        message = f"No child called '{id}' is escalated or has open tasks."
        raise cannot_judge(catalogue.USAGE, message, "See the last report.")


def abandon(repo: Repository, name: str | None, progress: RunProgress) -> CleaveResult:
    """Give a run up. Each branch with a commit that has not landed stays."""
    with working_on(repo, _unfinished(repo, name), progress) as context:
        for id in context.run.parts:
            end_orphans(path := context.worktree(id))
            if worktrees.is_ready(repo, path):
                journal.clear_locks(Repository(path))
        notes = tuple(landing.clean_up(context, refs.resolve(repo, "HEAD")))
        context.run.finished = True
        context.save()
        return replace(report(context), findings=notes, steps=[])


def _unfinished(repo: Repository, name: str | None) -> CleaveRun:
    """Find the unfinished run that is named, or else the newest."""
    run = next((each for each in unfinished_runs(repo) if name in (None, each.id, each.plan.name)), None)
    if run is None:
        raise cannot_judge(
            catalogue.CLEAVE_NO_RUN, "This clone has no such run under way.", "Start one with `kernel cleave`."
        )
    return run


def _skip_what_is_ticked(run: CleaveRun) -> None:
    boxes = tasks.boxes if (tasks := run.plan.tasks_now()) else []
    ticked = {box.text for box in boxes} - {box.text for box in boxes if not box.done}
    for child in run.plan.children:
        if not run.parts[child.id].is_over and {*child.tasks} <= ticked:
            run.parts[child.id].state, run.parts[child.id].findings = "skipped", []


def new_run(repo: Repository, source: Path, request: CleaveRequest) -> CleaveRun:
    """Make a run's record. The run's id is the same on every machine."""
    plan, base = planning.make_plan(source, request.shape, planning.profile_of(repo)), refs.resolve(repo, "HEAD")
    id, parts = (
        f"{sources.name_for(plan.name, 'plan')}-{base[:7]}",
        {child.id: ChildProgress() for child in plan.children},
    )
    return CleaveRun(
        id=id,
        base=base,
        target=refs.branch_of(repo, "HEAD"),
        plan=plan,
        agent=request.agent,
        review=request.review,
        parts=parts,
    )


@contextmanager
def working_on(repo: Repository, run: CleaveRun, progress: RunProgress) -> Iterator[CleaveContext]:
    try:
        with locked(repo, "cleave", wait=False):
            journal.recover(repo)
            context = CleaveContext(repo, run, progress)
            context.save()
            progress.watch(context.statuses)
            yield context
    except BlockingIOError:
        raise blocked(
            catalogue.CLEAVE_UNFINISHED, "Another run is at work in this clone.", "Wait for it to end."
        ) from None


def _unseen(repo: Repository, run: CleaveRun) -> Iterator[Finding]:
    paths = [
        path
        for path in uncommitted(repo)
        if not is_leftover(path) and not run.plan.source.startswith(str(repo.root / path))
    ]
    if paths:
        message = f"Children begin at your last commit, so they did not see {listed(paths)}."
        yield Finding(catalogue.UNCOMMITTED_CHANGES, Outcome.NOTE, message, "Commit what belongs to this change.")
