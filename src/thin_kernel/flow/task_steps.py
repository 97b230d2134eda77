"""What to do next about a Task. In a command, a word in capitals stands for words that the agent writes."""

import shlex
from collections.abc import Callable, Iterator, Sequence
from functools import cache, partial

from thin_kernel.findings import catalogue, listed
from thin_kernel.flow.advice import Step, for_a_person
from thin_kernel.flow.context import FlowContext
from thin_kernel.flow.model import Flow
from thin_kernel.flow.pull_progress import PullProgress
from thin_kernel.flow.task import Task
from thin_kernel.git import refs
from thin_kernel.git.merges import is_ancestor
from thin_kernel.profile.kinds import Kind, Kinds
from thin_kernel.pulls.tasks import review_command
from thin_kernel.tdd.change import Change

KEPT_HINT = "For a criterion that holds already, such as 'still refuses X', write --kept in place of --criterion."


def task_steps(context: FlowContext, flow: Flow, task: Task) -> Iterator[Step]:
    number, state, progress = task.number, flow.state_of(task, context.profile), task.pull_progress
    is_last_of_its_name = all(other.slug != task.slug or other.number <= number for other in flow.tasks)
    is_here = bool(task.record) and is_last_of_its_name and context.has_worktree(task.slug, task.branch)
    if state == "merged" and task.record and (is_here or task.issue.is_open):
        yield Step(f"kernel task merge {number}", f"Task #{number} has merged, and is still to be cleared away.")
    elif task.is_called_off and not task.is_finished:
        yield Step(f"kernel task cancel {number}", f"A person has called Task #{number} off.")
    elif state == "reviewed" and progress:
        decision = progress.awaited_decision
        yield for_a_person(decision) if decision else Step(f"kernel task merge {number}")
    elif state == "review" and progress:
        yield reviewing(number, progress.pull.html_url, progress.pull.head.sha)
    elif state in ("running", "retry"):
        yield work_on(context, task) if is_here and context.is_ready(task.slug) else Step(f"kernel task start {number}")
    elif state == "ready" and flow.free_slots(context.profile):
        yield Step(f"kernel task start {number}")
    else:
        yield from _obstacles(context, flow, task, state)


def _obstacles(context: FlowContext, flow: Flow, task: Task, state: str) -> Iterator[Step]:
    if state == "stuck":
        yield for_a_person(f"{task.issue.html_url} waits, since {task.why_stuck(context.profile)}")
    elif state == "checking":
        yield Step(None, f"Wait for the checks of Task #{task.number}, then run `kernel flow status {flow.number}`.")
    elif state == "manual":
        yield for_a_person(f"{task.issue.html_url} is a sub-issue that the kernel did not make, and theirs to close")
    elif state == "pending" and (closed := next((each for each in flow.unmet(task) if not each.is_open), None)):
        reason = f"Task #{task.number} needs #{closed.number}, which is cancelled."
        if flow.task_with(closed.id):
            hint = f"If it can do without, run `kernel task cancel {closed.number} --unblock`."
            command = f"kernel task create TITLE --flow {flow.number} --replaces {closed.number} --criterion TEXT"
            yield Step(command, reason, hint=hint)
        else:
            yield for_a_person(f"{task.issue.html_url} waits for #{closed.number}, which was closed and not completed")


def work_on(context: FlowContext, task: Task) -> Step:
    """Give the next step of a Task whose worktree is here."""
    log, number, where = task.log, task.number, f"In {context.worktree(task.slug)},"
    head = refs.find_commit(context.repo, f"refs/heads/{task.branch}")
    changed_kinds = cache(partial(_changed_kinds, context, head))
    reason = f"Task #{number} needs more work: {task.why_again.rstrip('.')}." if task.why_again else ""
    if task.pull_progress and needs_a_sync(context, task.pull_progress):
        return Step(sync_command(context, task.slug), reason)
    if log.submitted and not changed_kinds():
        return for_a_person(
            f"the default branch has all the work of {task.issue.html_url} already, so they can cancel it"
        )
    if log.cycles and not log.cycles[-1].green:
        return Step(checkpoint_command("green", task), reason, f"{where} write the code", role="developer")
    if task.uncovered and _awaits_tests(task, changed_kinds):
        work = f"{where} write a test of criterion {listed(map(str, task.uncovered), 50)}, see it fail, write the code"
        other = f"A change with no new behaviour needs only `{checkpoint_command('regression', task)}`."
        hint = KEPT_HINT if log.cycles else f"{KEPT_HINT} {other}"
        return Step(checkpoint_command("green", task, task.uncovered), reason, work, hint, "developer")
    is_begun = head != log.baseline or log.cycles or log.kept or log.regression
    work = (
        "mend that and commit all" if task.must_change else "commit all" if is_begun else "do the Task and commit all"
    )
    return Step(f"kernel task submit {number}", reason, f"{where} {work}", role="developer")


def _awaits_tests(task: Task, changed_kinds: Callable[[], set[Kind]]) -> bool:
    """Say whether a Task's criteria need checkpoints, as far as its type, its log and its commits tell."""
    log = task.log
    if log.cycles or log.kept or catalogue.TASK_UNCOVERED in (log.refused or ""):
        return True
    if log.regression or not task.branch.startswith(("feat/", "fix/")):
        return False
    return changed_kinds() != {Kind.DOCUMENTATION}


def _changed_kinds(context: FlowContext, head: str | None) -> set[Kind]:
    head = head or context.tip
    change = Change.between(
        context.repo, refs.merge_base(context.repo, context.tip, head), head, Kinds(context.profile)
    )
    return {file.kind for file in change.files}


def reviewing(number: int, url: str, head: str) -> Step:
    command = review_command(number, head)
    hint = "If something must change, write block in place of pass, and say what in --notes."
    return Step(command, work=f"Read {url} against the criteria of Task #{number}", hint=hint, role="reviewer")


def checkpoint_command(phase: str, task: Task, positions: Sequence[int] = (), *more: str) -> str:
    criteria = (f"--criterion {position}" for position in positions)
    return " ".join([f"kernel tdd {phase} --task {task.number}", *criteria, *more])


def needs_a_sync(context: FlowContext, progress: PullProgress) -> bool:
    """Say whether the branch here lacks what was pushed to its pull request, or what it has fallen behind."""
    wanted = [progress.pull.head.sha, *([context.tip] if progress.checks == "behind" else [])]
    return not all(is_ancestor(context.repo, commit, f"refs/heads/{progress.pull.head.ref}") for commit in wanted)


def sync_command(context: FlowContext, slug: str) -> str:
    return f"kernel sync --repo {shlex.quote(str(context.worktree(slug)))}"


def worktree_commands(context: FlowContext, slug: str, submit: str, number: int) -> dict[str, str]:
    """Give the whole command for each that the gate's remedies name, in a worktree whose work `submit` ships."""
    whole = dict.fromkeys((submit, "kernel check", "kernel submit --ready"), f"{submit} {number}")
    return {**whole, "kernel sync": sync_command(context, slug)}
