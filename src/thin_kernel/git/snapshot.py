"""A working tree as it stands, as a commit."""

import os
import shutil
from collections.abc import Callable
from dataclasses import replace

from thin_kernel.git.fresh import IDENTITY
from thin_kernel.git.journal import WORKING_TREE, journaled
from thin_kernel.git.repository import Repository
from thin_kernel.process.scratch import scratch_folder


def snapshot(repo: Repository, is_disposable: Callable[[str], bool]) -> str:
    """Commit the working tree under no ref, or give HEAD when nothing differs. The user's index is left alone."""
    with scratch_folder() as folder:
        index = shutil.copy2(repo.git_path("index"), folder)
        private = replace(repo, variables={**repo.variables, **IDENTITY, "GIT_INDEX_FILE": str(index)})
        _stage(private, is_disposable)
        tree = private.text("write-tree")
    if tree == repo.text("rev-parse", "HEAD^{tree}"):
        return repo.text("rev-parse", "HEAD")
    return private.text("commit-tree", "--no-gpg-sign", "-p", "HEAD", "-m", "Working tree", tree)


def commit_all(repo: Repository, message: str, is_disposable: Callable[[str], bool]) -> str:
    """Commit what an agent left in its worktree, end a merge that is under way, and give HEAD."""
    _stage(journaled(repo, WORKING_TREE), is_disposable)
    if repo.answer("diff", "--cached", "--quiet") is None or repo.git_path("MERGE_HEAD").exists():
        committing = journaled(with_identity(repo), WORKING_TREE)
        committing.run("commit", "--quiet", "--no-gpg-sign", "--file=-", stdin=message.encode())
    return repo.text("rev-parse", "HEAD")


def with_identity(repo: Repository) -> Repository:
    """Give a repository that commits as the user, or as the kernel on a machine where git knows no user."""
    return (
        repo if repo.answer("var", "GIT_COMMITTER_IDENT") else replace(repo, variables={**repo.variables, **IDENTITY})
    )


def _stage(repo: Repository, is_disposable: Callable[[str], bool]) -> None:
    repo.run("add", "--update")
    untracked = repo.records("ls-files", "-z", "--others", "--exclude-standard")
    wanted = b"".join(os.fsencode(path) + b"\0" for path in untracked if not is_disposable(path))
    repo.run("update-index", "--add", "--replace", "-z", "--stdin", stdin=wanted)
