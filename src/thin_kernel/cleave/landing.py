"""After the children: the suite on the joined work, its landing on the user's branch, the ticks and the clean-up."""

import hashlib
from collections import Counter
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import replace
from pathlib import Path

from thin_kernel.cleave.conflicts import RESUME
from thin_kernel.cleave.context import CleaveContext
from thin_kernel.cleave.sources import JOINED, name_for
from thin_kernel.findings import Finding, Outcome, Refusal, blocked, catalogue, listed
from thin_kernel.gate.proving import open_runs
from thin_kernel.gate.slug import branch_name
from thin_kernel.git import journal, refs, worktrees
from thin_kernel.git.journal import WORKING_TREE, journaled
from thin_kernel.git.local import replace_file
from thin_kernel.git.merges import is_ancestor
from thin_kernel.git.repository import Repository
from thin_kernel.git.snapshot import with_identity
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


def tick(context: CleaveContext) -> Iterator[Finding]:
    """Tick the finished tasks by their text, since the file may have been edited meanwhile.

    A clean file's ticks are committed.
    """
    plan, path = context.run.plan, Path(context.run.plan.source)
    if path.suffix.lower() == ".json":
        return
    joined = [child for child in plan.children if context.run.parts[child.id].state == "joined"]
    tasks = plan.tasks_now()
    wanted = Counter(task for child in joined for task in child.tasks)
    own = {position for child in joined for position in child.groups}
    groups = sorted(tasks.groups if tasks else (), key=lambda group: group.position not in own)
    lines = []
    for box in (box for group in groups for box in sorted(group.boxes, key=lambda box: box.done)):
        if wanted[box.text] > 0:
            wanted[box.text] -= 1
            lines.append(box.line)
    if unmapped := list(+wanted):
        message = f"Finished work maps to no group of {path.name}: {listed(unmapped)}."
        yield Finding(catalogue.CLEAVE_UNMAPPED, Outcome.NOTE, message, "Tick or add those tasks yourself.")
    if tasks:
        _write_ticks(context, path, tasks.marked(lines, done=True))


def _write_ticks(context: CleaveContext, path: Path, data: bytes) -> None:
    repo, run, digest = context.repo, context.run, hashlib.sha256(data).hexdigest()
    if data != path.read_bytes():
        if repo.answer("ls-files", "--", str(path)) and not repo.answer("status", "--porcelain", "--", str(path)):
            run.ticks_to_commit = digest
            context.save()
        replace_file(path, data)
    if run.ticks_to_commit == digest:
        committing = journaled(with_identity(repo), WORKING_TREE)
        committing.run("add", "--update", "--", str(path))
        if repo.answer("diff", "--cached", "--quiet", "--", str(path)) is None:
            committing.run("commit", "--quiet", "-m", "docs: tick the finished tasks", "--", str(path))
        run.ticks_to_commit = None
        context.save()


def disagreements(context: CleaveContext) -> Iterator[Finding]:
    """Note the paths that finished tasks name and that are not there, once every child has joined."""
    plan, paths = context.run.plan, Tree.of(context.repo, "HEAD").entries
    before = Tree.of(context.repo, context.run.base).entries
    named = (pattern for child in plan.children for pattern in child.scope)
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
        name = branch_name("feat", name_for(run.plan.name, run.id))
        run.new_target = f"{name}-{run.base[:7]}" if refs.find_commit(repo, name) else name
        context.save()
        switching = journaled(repo, WORKING_TREE, f"refs/heads/{run.new_target}")
        switching.run("switch", "--quiet", "--create", run.new_target)
