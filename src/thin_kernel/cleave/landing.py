"""After the children: the suite on the joined work, its landing on the user's branch, and the clean-up."""

from collections.abc import Iterator
from contextlib import suppress
from dataclasses import replace

from thin_kernel.cleave.conflicts import RESUME
from thin_kernel.cleave.context import CleaveContext
from thin_kernel.cleave.sources import JOINED, name_for
from thin_kernel.findings import Finding, Outcome, Refusal, blocked, catalogue, listed
from thin_kernel.gate.proving import open_runs
from thin_kernel.gate.slug import branch_name
from thin_kernel.git import journal, refs, worktrees
from thin_kernel.git.journal import WORKING_TREE, journaled
from thin_kernel.git.merges import is_ancestor
from thin_kernel.git.repository import Repository
from thin_kernel.git.trees import Tree
from thin_kernel.languages.layout import disposable_in
from thin_kernel.profile.globs import path_matcher
from thin_kernel.tdd.checkpoints import regression_step
from thin_kernel.tdd.progress import Progress


def suite_findings(repo: Repository, base: str, head: str, remedy: str, progress: Progress) -> Iterator[Finding]:
    with open_runs(repo, base, base, head, progress) as runs:
        for finding in () if runs.analysis.documentation_only else regression_step(runs).findings:
            yield finding if finding.outcome is Outcome.NOTE else replace(finding, next=remedy)


def land(context: CleaveContext) -> list[Finding]:
    """Land the joined work. Only work that passes the suite reaches the user's branch, and only by a fast-forward."""
    repo, run = context.repo, context.run
    branch, head = run.branch(JOINED), refs.resolve(context.repo, "HEAD")
    is_there = refs.branch_of(repo, "HEAD") in (run.target, run.new_target or run.target) and is_ancestor(
        repo, run.base, head
    )
    if not is_there or not context.take_in(head, "Merge what was committed during the run"):
        remedy = f"Switch to {run.target or run.base}, and merge {branch} if the two conflict. {RESUME} then finishes."
        raise blocked(catalogue.CLEAVE_NOT_LANDED, f"Your checkout has moved away from {branch}.", remedy)
    remedy = f"Mend it on the branch {branch}, commit, and switch back. {RESUME} then goes on."
    found = list(suite_findings(repo, run.base, context.joined, remedy, context.progress))
    if stopping := [finding for finding in found if finding.outcome is not Outcome.NOTE]:
        raise Refusal(replace(stopping[0], message=f"On the joined work: {stopping[0].message}"))
    _leave_the_default_branch(context)
    run.target = refs.branch_of(repo, "HEAD")
    context.save()
    done = journal.merge(repo, context.joined, "--quiet", "--ff-only", "--no-overwrite-ignore")
    if done.returncode:
        message, said = "The joined work cannot be checked out here.", done.stderr.decode(errors="replace")
        remedy = f"Move or commit the files that are in the way. {RESUME} then finishes."
        raise Refusal(Finding(catalogue.CLEAVE_NOT_LANDED, Outcome.BLOCKED, message, remedy, output=said))
    return found


def disagreements(context: CleaveContext) -> Iterator[Finding]:
    """Note the paths that finished tasks name and that are not there, once every child has joined."""
    plan, paths = context.run.plan, Tree.of(context.repo, "HEAD").entries
    before = Tree.of(context.repo, context.run.base).entries
    named = (
        pattern for child in plan.children if not context.run.parts[child.id].open_tasks for pattern in child.scope
    )
    if absent := [pattern for pattern in named if not any(map(path_matcher([pattern]), (*paths, *before)))]:
        message = f"Tasks that are done name {listed(absent)}, which is not there."
        yield Finding(
            catalogue.CLEAVE_TASKS_DISAGREE, Outcome.NOTE, message, "Check them before the change is archived."
        )


def clean_up(context: CleaveContext, landed: str) -> Iterator[Finding]:
    """Remove this run's worktrees, and those of its branches whose every commit has landed. The record stays."""
    repo, run = context.repo, context.run
    for id in (*run.parts, JOINED):
        branch = run.branch(id)
        try:
            worktrees.remove(repo, context.worktree(id), branch, disposable_in(context.worktree(id)))
        except Refusal as refusal:
            yield replace(refusal.finding, outcome=Outcome.NOTE, next="Remove it with `git worktree remove`.")
        if (commit := refs.find_commit(repo, f"refs/heads/{branch}")) and is_ancestor(repo, commit, landed):
            worktrees.delete_branch(repo, branch, commit)
        (context.folder / f"{id}.md").unlink(missing_ok=True)
    with suppress(OSError):
        (context.folder / "worktrees").rmdir()


def _leave_the_default_branch(context: CleaveContext) -> None:
    """Switch from the default branch to a new one, since work on the default branch could not be submitted."""
    repo, run = context.repo, context.run
    with suppress(Refusal):
        if refs.branch_of(repo, "HEAD") != refs.short_name(refs.default_branch(repo)):
            return
        if run.new_target and refs.find_commit(repo, f"refs/heads/{run.new_target}") == refs.resolve(repo, "HEAD"):
            journaled(repo, WORKING_TREE).run("switch", "--quiet", run.new_target)
            return
        only_refactors = {part.tdd for part in run.parts.values()} - {None, "not-applicable"} == {"preserved"}
        name = branch_name("refactor" if only_refactors else "feat", name_for(run.plan.name, run.id))
        run.new_target = f"{name}-{run.base[:7]}" if refs.find_commit(repo, name) else name
        context.save()
        switching = journaled(repo, WORKING_TREE, f"refs/heads/{run.new_target}")
        switching.run("switch", "--quiet", "--create", run.new_target)
