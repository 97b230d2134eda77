"""The kernel's own files in a clone, which all of its worktrees share: locks, leases and counters."""

import fcntl
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from thin_kernel.git.repository import Repository


def local_folder(repo: Repository) -> Path:
    folder = (repo.root / repo.text("rev-parse", "--git-common-dir") / "thin-kernel").resolve()
    folder.mkdir(exist_ok=True)
    return folder


@contextmanager
def locked(repo: Repository, name: str, *, wait: bool = True) -> Iterator[None]:
    """Waits its turn, or raises BlockingIOError. The system frees the lock of a process that dies."""
    with (local_folder(repo) / f"{name}.lock").open("w") as file:
        fcntl.flock(file, fcntl.LOCK_EX | (0 if wait else fcntl.LOCK_NB))
        yield


def replace_file(path: Path, data: bytes) -> None:
    """A reader sees the old bytes or the new, even after a crash."""
    draft = path.with_name(f"{path.name}.draft")
    draft.write_bytes(data)
    draft.replace(path)
