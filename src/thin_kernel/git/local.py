"""The kernel's own files in a clone, which all of its worktrees share: locks, leases and counters."""

import fcntl
import stat
from collections.abc import Iterator
from contextlib import AbstractContextManager, contextmanager
from pathlib import Path

from thin_kernel.git.repository import Repository


def local_folder(repo: Repository) -> Path:
    folder = (repo.common_folder / "thin-kernel").resolve()
    folder.mkdir(exist_ok=True)
    return folder


def locked(repo: Repository, name: str, *, wait: bool = True) -> AbstractContextManager[None]:
    return locked_file(local_folder(repo) / f"{name}.lock", wait=wait)


@contextmanager
def locked_file(path: Path, *, wait: bool = True) -> Iterator[None]:
    """Lock a file, waiting for it or raising BlockingIOError. The system frees the lock of a process that dies."""
    with path.open("w") as file:
        fcntl.flock(file, fcntl.LOCK_EX | (0 if wait else fcntl.LOCK_NB))
        yield


def replace_file(path: Path, data: bytes) -> None:
    """Replace a file so that a reader sees the old bytes or the new, even after a kill. Links and modes stay."""
    draft = draft_of(path)
    draft.unlink(missing_ok=True)
    try:
        draft.touch()
        if path.exists():
            draft.chmod(path.stat().st_mode | stat.S_IWUSR)  # before the bytes, which may be private
        draft.write_bytes(data)
        if path.exists():
            draft.chmod(path.stat().st_mode)
        draft.replace(path.resolve())
    finally:
        draft.unlink(missing_ok=True)


def draft_of(path: Path) -> Path:
    """Name a file's draft. The name never varies, so a second try takes away the draft that a killed one left."""
    target = path.resolve()
    return target.with_name(f".{target.name}.kernel-draft")
