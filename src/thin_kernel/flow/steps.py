"""What to do next about a Flow. In a command, a word in capitals stands for words that the agent writes."""

import shlex
from collections.abc import Iterator, Sequence

from thin_kernel.findings import listed
from thin_kernel.flow.advice import Step, for_a_person
from thin_kernel.flow.context import FlowContext
from thin_kernel.flow.model import Flow
from thin_kernel.flow.pull_progress import PullProgress
from thin_kernel.flow.task_steps import needs_a_sync, sync_command, task_steps
from thin_kernel.git import refs
from thin_kernel.git.merges import is_ancestor

WRITE_THE_PLAN = "write the PRD, the design and any ADR, and commit them"
_ORDER = ("merged", "reviewed", "review", "retry", "ready", "running", "stuck", "checking", "pending", "manual")
_ALL_AT_ONCE = (
    "To create every Task in one call, write --tasks FILE in place of the title, --serves and --criterion. "
    'The file holds JSON: [{"title": "...", "criteria": ["..."], "serves": [1], "after": ["an earlier title"]}].'
)


def flow_steps(context: FlowContext, flow: Flow) -> Iterator[Step]:
    """Give a Flow's next steps, of which there is at least one."""
    number = flow.number
    if not flow.issue.is_open:
        yield Step(None, "Nothing to do.")
    elif flow.thread.answers("cancel"):
        yield Step(f"kernel flow cancel {number}", "A person has called it off.")
    elif not flow.confirmation:
        yield for_a_person(f"the requirements at {flow.issue.html_url} need their confirmation")
    elif not flow.has_baseline and flow.plan_progress:
        yield _submitted_plan(context, flow, flow.plan_progress)
    elif flow.has_baseline and not context.has_worktree(flow.plan_slug, flow.plan_branch):
        yield from _work_steps(context, flow)
    elif flow.plan and flow.plan.merged_at:
        yield Step(f"kernel flow plan merge {number}", "The planning worktree is still to be cleared away.")
    else:
        yield planning(context, flow, WRITE_THE_PLAN)


def planning(context: FlowContext, flow: Flow, work: str, reason: str = "") -> Step:
    if not (context.has_worktree(flow.plan_slug, flow.plan_branch) and context.is_ready(flow.plan_slug)):
        return Step(f"kernel flow plan start {flow.number}", reason, role="architect")
    work = f"In {context.worktree(flow.plan_slug)}, {work}"
    return Step(f"kernel flow plan submit {flow.number}", reason, work, role="architect")


def _submitted_plan(context: FlowContext, flow: Flow, progress: PullProgress) -> Step:
    if progress.trouble or progress.pull.draft:
        reason = f"The plan needs more work: {progress.trouble or 'its pull request is a draft'}."
        if context.is_ready(flow.plan_slug) and needs_a_sync(context, progress):
            return Step(sync_command(context, flow.plan_slug), reason)
        return planning(context, flow, "mend that and commit all" if progress.trouble else "commit all", reason)
    if progress.checks == "pending":
        return Step(None, f"Wait for the checks of the Planning PR, then run `kernel flow status {flow.number}`.")
    if decision := progress.awaited_decision:
        return for_a_person(decision)
    return Step(f"kernel flow plan merge {flow.number}")


def _work_steps(context: FlowContext, flow: Flow) -> Iterator[Step]:
    unfinished = [f"#{task.number}" for task in flow.tasks if not task.is_finished]
    is_settled = not unfinished and (flow.has_a_persons_word or flow.verification)
    if flow.uncovered and not is_settled:
        yield _covering(flow)
    for state in _ORDER:
        for task in flow.in_state(context.profile, state):
            yield from task_steps(context, flow, task)
    yield Step(None, f"Wait for {listed(unfinished)}.") if unfinished else _last_step(context, flow)


def _covering(flow: Flow) -> Step:
    reason = f"No Task serves criterion {listed(map(str, flow.uncovered), 50)} of Flow #{flow.number}."
    hint = _ALL_AT_ONCE
    if any(task.is_cancelled for task in flow.tasks):
        hint = f"If it is not to be built, tell a person, who can take it out at {flow.issue.html_url}."
    return Step(new_task(flow, flow.uncovered[:1]), reason, hint=hint)


def _last_step(context: FlowContext, flow: Flow) -> Step:
    seen = flow.verification
    if flow.has_a_persons_word or (seen and all(seen.holds) and not seen.doubts):
        return Step(f"kernel flow complete {flow.number}")
    if seen is None or (not all(seen.holds) and seen.commit != context.tip):  # It may have been mended since.
        return verifying(context, flow)
    if failed := [position for position, holds in enumerate(seen.holds, 1) if not holds]:
        return Step(new_task(flow, failed), f"Criterion {listed(map(str, failed))} fails on the default branch.")
    doubts = listed(map(str, seen.doubts))
    return for_a_person(f"no test shows that criterion {doubts} of {flow.issue.html_url} holds, so they must verify it")


def new_task(flow: Flow, positions: Sequence[int]) -> str:
    serves = " ".join(f"--serves {position}" for position in positions)
    return f"kernel task create TITLE --flow {flow.number} {serves} --criterion TEXT"


def verifying(context: FlowContext, flow: Flow) -> Step:
    holds = " ".join(f"--holds '{position}: SEEN'" for position in flow.positions)
    is_current = refs.find_commit(context.repo, "HEAD") == context.tip
    return Step(
        f"kernel flow complete {flow.number} {holds}",
        work=f"In {context.repo.root}, try each criterion of Flow #{flow.number}",
        hint="SEEN is what showed it. For a criterion that does not hold, write --fails in place of --holds.",
        role="goal-verify",
        preparation="" if is_current else f"Run `{catching_up(context)}`.",
    )


def catching_up(context: FlowContext) -> str:
    """Give the command that brings the main checkout to the tip of the default branch, and loses no commit."""
    repo, branch = context.repo, context.clone.default_branch
    can_advance = refs.branch_of(repo, "HEAD") == branch and is_ancestor(repo, "HEAD", context.tip)
    how = ("merge", "--ff-only") if can_advance else ("switch", "--detach")
    return shlex.join(["git", "-C", str(repo.root), *how, f"origin/{branch}"])
