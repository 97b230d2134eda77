"""A run over several machines, which share nothing but the branches on `origin`."""

from collections.abc import Iterable
from dataclasses import replace

from pydantic import ValidationError

from thin_kernel.cleave import sources
from thin_kernel.cleave.activity import RunProgress
from thin_kernel.cleave.child import prove_child, run_child
from thin_kernel.cleave.context import CleaveContext
from thin_kernel.cleave.model import Child
from thin_kernel.cleave.record import ChildProgress, CleaveRun, PushedChild
from thin_kernel.cleave.report import conclude, report
from thin_kernel.cleave.running import CleaveRequest, new_run, working_on
from thin_kernel.findings import Finding, Outcome, Refusal, cannot_judge, catalogue, listed
from thin_kernel.git import mirror, refs, remote
from thin_kernel.git.history import log
from thin_kernel.git.repository import Repository
from thin_kernel.git.snapshot import with_identity
from thin_kernel.github.access import environment_token, parse_remote
from thin_kernel.results.cleave import CleaveResult

_TRAILER = "Cleave-Part"
_MENDED_BY_RESUMING = (
    catalogue.CLEAVE_CHILD_FAILED,
    catalogue.CLEAVE_CONFLICT,
    catalogue.CLEAVE_ESCALATED,
    catalogue.CLEAVE_INTERFACE,
    catalogue.CLEAVE_NOT_LANDED,
    catalogue.CLEAVE_PREREQUISITE,
)


def run_one(repo: Repository, request: CleaveRequest, id: str, progress: RunProgress) -> CleaveResult:
    """Run one child. Its branch is pushed only when it is done, with its report in a last commit."""
    request.agent.require()
    run = _run(repo, request)
    child = next((child for child in run.plan.children if child.id == id), None)
    if child is None:
        raise cannot_judge(catalogue.USAGE, f"The plan has no child '{id}'.", f"Name one of {listed(run.parts, 20)}.")
    with working_on(_authorised(repo), run, progress) as context:
        if remote.remote_commit(context.repo, run.branch(id)):
            return replace(report(context), steps=["Nothing to do: an earlier try pushed it."])
        for other in run.plan.children:
            if other.id in child.depends_on:
                _take(context, other, prove=False)
        part = run.parts[id]
        if all(run.parts[other].state == "joined" for other in child.depends_on):
            run_child(context, child)
        if part.state == "done" and part.head:
            message = f"chore: report on {id}\n\n{_TRAILER}: {PushedChild(**dict(part), version=2).model_dump_json()}\n"
            last = with_identity(repo).text(
                "commit-tree", "-p", part.head, f"{part.head}^{{tree}}", stdin=message.encode()
            )
            remote.push(context.repo, last, run.branch(id))
        next_step = (
            "Run `kernel cleave --join` once every child has been pushed." if part.state == "done" else "Run it again."
        )
        return replace(report(context), findings=_on_a_runner(context.findings()), steps=[next_step])


def join_all(repo: Repository, request: CleaveRequest, progress: RunProgress) -> CleaveResult:
    """Join the children that were pushed.

    Each child is proven again here. The result is pushed as the run's joined branch.
    """
    run = _run(repo, request)
    with working_on(_authorised(repo), run, progress) as context:
        for child in run.plan.children:
            if all(run.parts[other].state == "joined" for other in child.depends_on):
                _take(context, child, prove=True)
        verdict = conclude(context, can_resume=False)
        if not run.finished:
            return replace(verdict, findings=_on_a_runner(verdict.findings), steps=["Mend that, and run it again."])
        branch = run.branch(sources.JOINED)
        remote.push(context.repo, refs.resolve(repo, "HEAD"), branch)
    remedy = f"Run `kernel cleave` on {branch} for the tasks that are open, or tick those that are done."
    findings = (
        replace(each, next=remedy) if each.id == catalogue.CLEAVE_TASK_OPEN else each for each in verdict.findings
    )
    return replace(verdict, findings=tuple(findings), branch=branch)


def _run(repo: Repository, request: CleaveRequest) -> CleaveRun:
    source = sources.find_source(repo.root, request.folder, request.directive)
    if source is None:
        message = f"No file or OpenSpec change matches '{request.directive[:200]}'."
        raise cannot_judge(
            catalogue.PLAN_NOT_FOUND, message, "Commit the plan, so that every machine has the same one."
        )
    return new_run(repo, source, request)


def _authorised(repo: Repository) -> Repository:
    place = parse_remote(remote.origin_url(repo) or "")
    return mirror.authorised(repo, place[0], environment_token()) if place else repo


def _take(context: CleaveContext, child: Child, *, prove: bool) -> None:
    branch, parts = context.run.branch(child.id), context.run.parts
    remote.fetch_branches(context.repo, branch)
    tip = remote.remote_commit(context.repo, branch)
    try:
        part = PushedChild.model_validate_json(
            "".join(log(context.repo, "-1", tip)[0].message.trailers(_TRAILER)) if tip else ""
        )
    except ValidationError:
        remedy = f"Run `kernel cleave --child {child.id}` at this same commit, then this again."
        missing = Finding(catalogue.CLEAVE_CHILD_FAILED, Outcome.BLOCKED, f"origin has no finished {branch}.", remedy)
        parts[child.id] = ChildProgress(state="failed", findings=[missing])
        return
    parts[child.id], head = part, refs.resolve(context.repo, f"{tip}^")
    part.start, part.head, part.findings = (
        refs.merge_base(context.repo, refs.resolve(context.repo, part.start or ""), head),
        head,
        [],
    )
    try:
        if prove:
            prove_child(context, child, head)
    except Refusal as refusal:
        part.state, part.findings = "failed", [refusal.finding]
        return
    context.join(child.id, part)


def _on_a_runner(findings: Iterable[Finding]) -> tuple[Finding, ...]:
    """Replace each remedy that calls for `--resume`, since a runner keeps no record to resume from."""
    remedy = "Run that child again. If its branch was pushed, delete that first."
    return tuple(replace(each, next=remedy) if _calls_for_resuming(each) else each for each in findings)


def _calls_for_resuming(finding: Finding) -> bool:
    fails_the_proof = finding.id in catalogue.TDD_AREA and finding.outcome is not Outcome.NOTE
    return fails_the_proof or finding.id in _MENDED_BY_RESUMING
