"""Worktrees that a killed run left half made or half removed. Their missing files are nobody's deletions."""

import os
import shutil
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import replace
from pathlib import Path

from thin_kernel.findings import Refusal, blocked, catalogue
from thin_kernel.git import journal, partial
from thin_kernel.git.local import local_folder, locked
from thin_kernel.git.repository import Repository

LOCK = "worktrees"
"""The kernel's lock that is held while a worktree is made, repaired or removed."""

INITIALIZING = "initializing"
"""The reason for which git itself locks a worktree until its checkout ends."""

_INCOMPLETE = "thin-kernel-incomplete"


def is_unfinished(repo: Repository, path: Path) -> bool:
    metadata = _metadata_of(repo, path)
    return metadata is not None and _lacks_files(metadata)


def repair(repo: Repository, path: Path) -> None:
    """Make an unfinished worktree whole, keeping what was put there since. One that holds nothing is forgotten."""
    journal.recover(repo)
    _forget_nameless(repo, path)
    metadata = _metadata_of(repo, path)
    if metadata is None or not (_lacks_files(metadata) or _is_broken(metadata)):
        return
    if _is_broken(metadata) or not path.exists():
        if not _has_files(path) or _is_initializing(metadata):
            _forget(metadata, path)
        return
    (metadata / _INCOMPLETE).touch()
    if not _text(path / ".git"):
        (path / ".git").write_bytes(b"gitdir: " + os.fsencode(metadata) + b"\n")
    inside = replace(repo, root=path, bare=False)
    if not journal.clear_locks(inside):
        raise blocked(catalogue.WORKTREE_TAKEN, f"git is still at work in {path}.", "Let it end, then run this again.")
    partial.finish_checkout(journal.journaled(inside, journal.WORKING_TREE))
    if _is_initializing(metadata):
        (metadata / "locked").unlink()
    (metadata / _INCOMPLETE).unlink()


def forget_broken(repo: Repository, folder: Path) -> None:
    """Forget the worktrees in a folder that were killed before they had a HEAD, since each makes `git fetch` fail."""
    for metadata in _all_metadata(repo):
        path = _path_of(metadata)
        if path and path.parent == folder.resolve() and _is_broken(metadata):
            with locked(repo, LOCK):
                repair(repo, path)


@contextmanager
def being_removed(repo: Repository, path: Path) -> Iterator[None]:
    """Mark a worktree as incomplete. The mark goes with it, or when git declines to remove it."""
    metadata = _metadata_of(repo, path)
    if metadata is None or not path.exists():
        yield
        return
    (metadata / _INCOMPLETE).touch()
    try:
        yield
    except Refusal:
        inside = replace(repo, root=path, bare=False)
        if (path / ".git").exists() and inside.answer("ls-files", "--deleted") == "":
            (metadata / _INCOMPLETE).unlink(missing_ok=True)
        raise


def _lacks_files(metadata: Path) -> bool:
    """Say whether a checkout is unfinished. Git writes the index after the last file."""
    return _is_initializing(metadata) or (metadata / _INCOMPLETE).exists() or not (metadata / "index").exists()


def _is_initializing(metadata: Path) -> bool:
    return _text(metadata / "locked") == INITIALIZING


def _is_broken(metadata: Path) -> bool:
    """Say whether a worktree has no HEAD yet. While git makes one, HEAD is first missing and then all zeros."""
    return not (_text(metadata / "HEAD").strip("0") and _text(metadata / "commondir"))


def _has_files(path: Path) -> bool:
    return path.is_dir() and any(each.name != ".git" for each in path.iterdir())


def _forget(metadata: Path, path: Path) -> None:
    if (path / ".git").is_file():
        (path / ".git").unlink()
    shutil.rmtree(metadata)


def _forget_nameless(repo: Repository, path: Path) -> None:
    """Forget a worktree with no path. Git names its folder first, and writes the path into it a moment later."""
    metadata = local_folder(repo).parent / "worktrees" / path.name
    if metadata.is_dir() and _path_of(metadata) is None and not (path / ".git").exists():
        shutil.rmtree(metadata)


def _metadata_of(repo: Repository, path: Path) -> Path | None:
    """Find the folder of .git/worktrees that holds a worktree's HEAD and index. Git may be unable to say."""
    return next((each for each in _all_metadata(repo) if _path_of(each) == path.resolve()), None)


def _all_metadata(repo: Repository) -> list[Path]:
    return [each for each in local_folder(repo).parent.glob("worktrees/*") if each.is_dir()]


def _path_of(metadata: Path) -> Path | None:
    link = _text(metadata / "gitdir")
    return (metadata / link).parent.resolve() if link else None


def _text(file: Path) -> str:
    try:
        return os.fsdecode(file.read_bytes()).strip()
    except FileNotFoundError:
        return ""
