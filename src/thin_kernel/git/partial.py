"""Repairing a working tree that git was stopped from writing. A file that anyone has edited since stays as it is."""

import os
import re
from collections.abc import Collection, Iterable
from contextlib import suppress
from dataclasses import replace
from pathlib import Path

from thin_kernel.git.merges import is_ancestor, trial_merge
from thin_kernel.git.repository import Repository
from thin_kernel.process.scratch import scratch_folder

_PAGE_BYTES = 4096
_CONFLICT_LABEL = re.compile(rb"(?m)^(<{7}|\|{7}|>{7}) .*")


def finish_checkout(repo: Repository) -> None:
    """Check out each file of HEAD that is missing or cut short."""
    _reset_index(repo, repo.records("diff-index", "--cached", "--name-only", "-z", "--diff-filter=D", "HEAD", "--"))
    for path in _differing_from_index(repo):
        if _is_cut_short(repo, "HEAD", path):
            (repo.root / path).unlink()
    repo.run("checkout-index", "--index", "-z", "--stdin", stdin=repo.run("ls-files", "--deleted", "-z"))


def undo_merge(repo: Repository, before: str, merged: str, untouchable: Collection[str], began_ns: int) -> None:
    """Put back what a merge or a fast-forward wrote before it was stopped, so that it can be run again.

    `before` was HEAD, `merged` is the other commit, and `untouchable` are the paths that were not clean beforehand.
    """
    is_open = repo.answer("rev-parse", "--quiet", "--verify", "MERGE_HEAD") == merged
    if repo.text("rev-parse", "HEAD") != before:
        if is_open and is_ancestor(repo, merged, "HEAD"):
            repo.run("merge", "--quit")
        return
    if repo.answer("merge-base", before, merged) is None:
        return
    result, conflicts = trial_merge(repo, before, merged)
    if is_open and conflicts:
        return  # It ran to its end, and someone may be resolving it.

    def was_written(path: str) -> bool:
        file = repo.root / path
        if not _is_file(file):
            return True
        if file.lstat().st_ctime_ns < began_ns:
            return False
        if path in conflicts and _has_same_conflicts(repo, result, path):
            return True
        return path not in unlike_result or any(_is_cut_short(repo, tree, path) for tree in (result, before))

    changed = repo.records("diff-tree", "-r", "--name-only", "-z", before, result)
    removed = {*repo.records("diff-tree", "-r", "--name-only", "-z", "--diff-filter=D", before, result)}
    unlike_result = _differing_from(repo, result) | removed
    unlike_before = _differing_from(repo, before)
    added = {*repo.records("diff-tree", "-r", "--name-only", "-z", "--diff-filter=A", before, result)}
    paths = [path for path in changed if path in unlike_before or path in added]
    written = [path for path in paths if path not in untouchable and was_written(path)]
    _reset_index(repo, [*written, *(path for path in conflicts if path not in untouchable)])
    for path in written:
        _delete(repo.root, path)
    if old := [path for path in written if path not in added and not os.path.lexists(repo.root / path)]:
        repo.run("checkout-index", "--index", "-z", "--stdin", stdin=_joined(old))
    if is_open:
        repo.run("merge", "--quit")


def _reset_index(repo: Repository, paths: list[str]) -> None:
    if paths:
        literal = replace(repo, variables={**repo.variables, "GIT_LITERAL_PATHSPECS": "1"})
        literal.run("reset", "--quiet", "--pathspec-from-file=-", "--pathspec-file-nul", "HEAD", stdin=_joined(paths))


def _differing_from(repo: Repository, tree: str) -> set[str]:
    """List the files of a tree that are otherwise on disk, without the help of the real index."""
    with scratch_folder() as folder:
        private = replace(repo, variables={**repo.variables, "GIT_INDEX_FILE": f"{folder}/index"})
        private.run("read-tree", tree)
        return {*_differing_from_index(private)}


def _differing_from_index(repo: Repository) -> list[str]:
    repo.run("update-index", "-q", "--unmerged", "--refresh")
    return repo.records("diff-files", "--name-only", "-z")


def _is_cut_short(repo: Repository, tree: str, path: str) -> bool:
    """Say whether a file looks like a stopped write, which leaves whole pages of the right bytes, or none at all."""
    file = repo.root / path
    if file.is_symlink() or not file.is_file() or file.stat().st_size % _PAGE_BYTES:
        return False
    whole, data = _as_checked_out(repo, tree, path), file.read_bytes()
    return len(data) < len(whole) and whole.startswith(data)


def _has_same_conflicts(repo: Repository, tree: str, path: str) -> bool:
    file = repo.root / path
    if not file.is_file():
        return False
    return _CONFLICT_LABEL.sub(b"", file.read_bytes()) == _CONFLICT_LABEL.sub(b"", _as_checked_out(repo, tree, path))


def _as_checked_out(repo: Repository, tree: str, path: str) -> bytes:
    return repo.attempt("cat-file", "--filters", f"{tree}:{path}").stdout


def _delete(root: Path, path: str) -> None:
    """Delete a file, and the folders that it leaves empty."""
    if _is_file(root / path):
        (root / path).unlink()
    with suppress(OSError):
        for folder in Path(path).parents[:-1]:
            (root / folder).rmdir()


def _is_file(path: Path) -> bool:
    return path.is_symlink() or path.is_file()


def _joined(paths: Iterable[str]) -> bytes:
    return b"".join(os.fsencode(path) + b"\0" for path in paths)
