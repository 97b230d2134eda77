"""A journal of the git commands that write to a user's clone, so that the next run can repair a killed one.

An entry is there only while its command runs. Its owner keeps it locked, so an unlocked entry is a dead run's.
"""

import fcntl
import json
import os
import subprocess
import uuid
from collections.abc import Iterable, Sequence
from contextlib import ExitStack, suppress
from dataclasses import asdict, dataclass, field, replace
from glob import escape, glob
from pathlib import Path

from thin_kernel.findings import cannot_judge, catalogue
from thin_kernel.git import partial, processes
from thin_kernel.git.local import local_folder, locked_file
from thin_kernel.git.repository import Repository

WORKING_TREE = "working tree"
"""Stands for what a commit, a merge or a checkout locks: the index, HEAD and its like, and the current branch."""

_FATAL = 128


@dataclass(frozen=True)
class _Entry:
    """`locks` are glob patterns. The other fields are for a merge: HEAD, the other commit, and what was not clean."""

    root: str
    locks: list[str]
    before: str | None = None
    merged: str | None = None
    unclean: list[str] = field(default_factory=list)
    version: int = 1


@dataclass(frozen=True)
class _Journaled(Repository):
    plain: Repository = field(kw_only=True)
    names: Sequence[str] = ()
    merged: str | None = None

    def attempt(self, *args: str, stdin: bytes = b"", hooks: bool = False) -> subprocess.CompletedProcess[bytes]:
        repo = Repository(self.root, self.bare, self.variables)
        common, own = self.plain.common_folder, self.plain.git_folder
        (folder := common / "thin-kernel/journal").mkdir(parents=True, exist_ok=True)
        file = folder / uuid.uuid4().hex
        with ExitStack() as stack:
            with locked_file(folder.with_suffix(".lock")):
                _recover(repo, folder)
                entry = self._entry(repo, _lock_patterns(common, own, self.names))
                stack.enter_context(locked_file(file))
                file.write_text(json.dumps(asdict(entry)))
            try:
                done = _marked(repo, file).attempt(*args, stdin=stdin, hooks=hooks)
            except KeyboardInterrupt:
                _repair(repo, file)
                raise
            if done.returncode < 0:
                _repair(repo, file)
                return done
            if done.returncode >= _FATAL:  # A filter that fails, or a full disk, also stops a merge halfway.
                _undo_merge(repo, file, entry)
            file.unlink()
        return done

    def _entry(self, repo: Repository, locks: list[str]) -> _Entry:
        if self.merged is None:
            return _Entry(str(repo.root), locks)
        before, merged = repo.text("rev-parse", "HEAD", f"{self.merged}^{{commit}}").split()
        status = repo.records("status", "--porcelain", "-z", "--no-renames", "--untracked-files=all")
        return _Entry(str(repo.root), locks, before, merged, [record[3:] for record in status])


def journaled(repo: Repository, *names: str) -> Repository:
    """Give the repository for a command that locks these: a ref, `config`, `packed-refs` or WORKING_TREE."""
    return _Journaled(repo.root, repo.bare, repo.variables, names, plain=repo)


def merge(repo: Repository, commit: str, *options: str, hooks: bool = False) -> subprocess.CompletedProcess[bytes]:
    """Run `git merge`. One that is stopped halfway is undone, so that its files never pass for someone's work."""
    merging = _Journaled(repo.root, repo.bare, repo.variables, [WORKING_TREE], commit, plain=repo)
    return merging.attempt("merge", *options, commit, hooks=hooks)


def recover(repo: Repository) -> None:
    """End the git commands of this clone's dead runs, clear their locks, and undo their unfinished merges."""
    folder = local_folder(repo) / "journal"
    if any(folder.glob("*")):
        with locked_file(folder.with_suffix(".lock")):
            _recover(repo, folder)


def clear_locks(repo: Repository) -> bool:
    """Clear the locks of a worktree that is the kernel's own. Give False if a live process may hold one."""
    patterns = _working_tree_patterns(repo.common_folder, repo.git_folder)
    return _clear(_locks(patterns, since_ns=0), [repo.root.resolve()])


def _recover(repo: Repository, folder: Path) -> None:
    for file in folder.iterdir():
        with suppress(BlockingIOError, FileNotFoundError), file.open("r+") as held:
            fcntl.flock(held, fcntl.LOCK_EX | fcntl.LOCK_NB)
            _repair(repo, file)


def _repair(repo: Repository, file: Path) -> None:
    """Repair what one dead command left. Its entry stays for a later try while a live process may hold a lock."""
    if text := file.read_text():  # An empty entry's command never began.
        entry = _parse(text, file)
        processes.kill_marked(_mark(file))
        if not _clear(_locks(entry.locks, file.stat().st_mtime_ns), _working_folders(file.parents[2], entry)):
            return
        _undo_merge(repo, file, entry)
    file.unlink()


def _parse(text: str, file: Path) -> _Entry:
    try:
        return _Entry(**json.loads(text))
    except (ValueError, TypeError):
        remedy = "Delete it, and look at `git status` for what a killed command left."
        raise cannot_judge(catalogue.RECORD_UNREADABLE, f"{file} cannot be read.", remedy) from None


def _undo_merge(repo: Repository, file: Path, entry: _Entry) -> None:
    if entry.before and entry.merged and Path(entry.root, ".git").exists():
        inside = _marked(replace(repo, root=Path(entry.root), bare=False), file)
        partial.undo_merge(inside, entry.before, entry.merged, {*entry.unclean}, file.stat().st_mtime_ns)


def _locks(patterns: Iterable[str], since_ns: int) -> list[Path]:
    """List the locks that the command left. A lock from before it began, or another user's, does not count."""
    found = []
    for lock in {Path(name) for pattern in patterns for name in glob(pattern)}:
        with suppress(FileNotFoundError):
            if lock.stat().st_mtime_ns >= since_ns and lock.stat().st_uid == os.geteuid():
                found.append(lock)
    return found


def _clear(locks: Sequence[Path], folders: Sequence[Path]) -> bool:
    if any(processes.is_held(lock, folders) for lock in locks):
        return False
    for lock in locks:
        lock.unlink(missing_ok=True)
    return True


def _lock_patterns(common: Path, own: Path, names: Sequence[str]) -> list[str]:
    shared = [name for name in (*names, "reftable/tables.list") if name != WORKING_TREE]
    if WORKING_TREE in names:
        shared.append("packed-refs")  # A commit deletes refs such as AUTO_MERGE.
    patterns = [escape(f"{common}/{name}.lock") for name in shared]
    if "packed-refs" in names:
        patterns.append(escape(f"{common}/packed-refs.new"))
    return patterns + (_working_tree_patterns(common, own) if WORKING_TREE in names else [])


def _working_tree_patterns(common: Path, own: Path) -> list[str]:
    patterns = [f"{escape(str(own))}/{name}.lock" for name in ("index*", "next-index-*", "[A-Z]*", "reftable/*")]
    if (head := os.fsdecode((own / "HEAD").read_bytes())).startswith("ref: "):
        patterns.append(escape(f"{common}/{head.removeprefix('ref: ').strip()}.lock"))
    return patterns


def _working_folders(common: Path, entry: _Entry) -> list[Path]:
    """List the folders in which a git command could be at work on this clone."""
    linked = (Path(os.fsdecode(file.read_bytes()).strip()) for file in common.glob("worktrees/*/gitdir"))
    main = common.parent if common.name == ".git" else common
    return [Path(entry.root), main, *(path.parent for path in linked if path.is_absolute())]


def _marked(repo: Repository, file: Path) -> Repository:
    return replace(repo, variables={**repo.variables, _mark(file): "1"})


def _mark(file: Path) -> str:
    return f"THIN_KERNEL_GIT_{file.name}"
