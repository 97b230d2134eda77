"""Linked worktrees. Nothing here uses force, and nothing is removed that holds someone's work."""

from collections.abc import Callable
from dataclasses import replace
from pathlib import Path
from typing import NamedTuple

from thin_kernel.findings import blocked, catalogue, listed
from thin_kernel.git import unfinished
from thin_kernel.git.checkout import ignored
from thin_kernel.git.journal import WORKING_TREE, journaled
from thin_kernel.git.local import locked
from thin_kernel.git.refs import find_commit
from thin_kernel.git.repository import Repository


class Worktree(NamedTuple):
    """This is one working tree of a clone. `branch` is None for a detached head."""

    path: Path
    branch: str | None


def worktrees(repo: Repository) -> list[Worktree]:
    """List the worktrees, the main one first, including those whose folder is gone."""
    found = []
    for record in repo.records("worktree", "list", "--porcelain", "-z"):
        key, _, value = record.partition(" ")
        if key == "worktree":
            found.append(Worktree(Path(value), None))
        elif key == "branch":
            found[-1] = found[-1]._replace(branch=value.removeprefix("refs/heads/"))
    return found


def find(repo: Repository, path: Path) -> Worktree | None:
    return next((each for each in worktrees(repo) if each.path.resolve() == path.resolve()), None)


def is_ready(repo: Repository, path: Path) -> bool:
    """Say whether a worktree's checkout has finished, and its removal has not begun."""
    return (path / ".git").exists() and not unfinished.is_unfinished(repo, path)


def attach(repo: Repository, path: Path, branch: str, start: str) -> Repository:
    """Give a branch's worktree, made or finished if need be. `start` is where a new branch begins."""
    with locked(repo, unfinished.LOCK):
        unfinished.repair(repo, path)
        known = find(repo, path)
        if known:
            refuse_other_branch(known, branch)
        if known and not (path / ".git").exists():
            _refuse_strange_files(path)
            if path.exists():
                path.rmdir()
            journaled(repo).run("worktree", "remove", str(path))
        if not (known and path.exists()):
            _add(repo, path, branch, start)
    return replace(repo, root=path, bare=False)


def _add(repo: Repository, path: Path, branch: str, start: str) -> None:
    """Add a worktree, then check it out: an interrupted `git worktree add` deletes its folder, perhaps by half."""
    _refuse_strange_files(path)
    if other := next((each for each in worktrees(repo) if each.branch == branch), None):
        remedy = "Switch that checkout to another branch, then run this again."
        raise blocked(catalogue.WORKTREE_TAKEN, f"{branch} is checked out in {other.path}.", remedy)
    if not find_commit(repo, f"refs/heads/{branch}"):
        journaled(repo, f"refs/heads/{branch}").run("branch", "--no-track", branch, start)
    options = ("--quiet", "--no-checkout", "--lock", "--reason", unfinished.INITIALIZING)
    journaled(repo).run("worktree", "add", *options, str(path), branch)
    inside = replace(repo, root=path, bare=False)
    journaled(inside, WORKING_TREE).run("reset", "--quiet", "--hard", "--no-recurse-submodules")
    repo.run("worktree", "unlock", str(path))


def exclude(repo: Repository, pattern: str) -> None:
    """Have this clone ignore a path, with no change to a file that is committed."""
    file = repo.git_path("info/exclude")
    file.parent.mkdir(exist_ok=True)
    with file.open("a+b") as lines:
        lines.seek(0)
        if pattern.encode() not in lines.read().splitlines():
            lines.write(f"\n{pattern}\n".encode())


def refuse_if_dirty(repo: Repository, path: Path, branch: str, is_disposable: Callable[[str], bool]) -> None:
    """Refuse a worktree that holds work. Git deletes ignored files silently, so any that is not disposable counts."""
    if known := find(repo, path):
        refuse_other_branch(known, branch)
    if not (known and (path / ".git").exists()):
        return
    inside = replace(repo, root=path, bare=False)
    status = inside.records("status", "--porcelain", "-z", "--no-renames", "--untracked-files=all")
    work = [record[3:] for record in status if not (record.startswith("??") and is_disposable(record[3:]))]
    work += [name for name in ignored(inside) if not is_disposable(name)]
    if work:
        remedy = "Move what is wanted elsewhere, delete or restore the rest, then run this again."
        raise blocked(catalogue.WORKTREE_DIRTY, f"{path} is kept, since it holds {listed(work, 20)}.", remedy)


def remove(repo: Repository, path: Path, branch: str, is_disposable: Callable[[str], bool]) -> None:
    """Remove a worktree and keep its branch. `repo` must be another worktree than this one."""
    with locked(repo, unfinished.LOCK):
        unfinished.repair(repo, path)
        refuse_if_dirty(repo, path, branch, is_disposable)
        if not find(repo, path):
            return
        if (path / ".git").exists():
            for name in replace(repo, root=path).records("ls-files", "-z", "--others", "--exclude-standard"):
                if is_disposable(name):
                    (path / name).unlink()
        with unfinished.being_removed(repo, path):
            journaled(repo).run("worktree", "remove", str(path))


def delete_branch(repo: Repository, branch: str, commit: str) -> None:
    """Delete a branch, only if it is checked out nowhere and is at a commit that is known to be kept elsewhere."""
    if all(each.branch != branch for each in worktrees(repo)):
        if find_commit(repo, f"refs/heads/{branch}") == commit:  # first, since no later run would come back for it
            journaled(repo, "config").attempt("config", "--remove-section", f"branch.{branch}")
        journaled(repo, f"refs/heads/{branch}", "packed-refs").run("update-ref", "-d", f"refs/heads/{branch}", commit)


def refuse_other_branch(worktree: Worktree, branch: str) -> None:
    if worktree.branch != branch:
        message = f"{worktree.path} is on {worktree.branch or 'no branch'}, and belongs to {branch}."
        remedy = f"Finish or keep what was begun there, run `git switch {branch}` in it, then run this again."
        raise blocked(catalogue.WORKTREE_TAKEN, message, remedy)


def _refuse_strange_files(path: Path) -> None:
    if path.exists() and (not path.is_dir() or any(path.iterdir())):
        raise blocked(catalogue.WORKTREE_TAKEN, f"{path} is there already, and is no worktree.", "Move it elsewhere.")
