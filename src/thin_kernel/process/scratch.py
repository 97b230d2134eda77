"""Temporary folders that do not outlive their run, even a run that is killed.

A run holds a lock on each of its folders, and the system frees the lock when the run dies. So a folder that can be
locked has been abandoned, and whoever next makes a folder beside it removes it.
"""

import fcntl
import os
import shutil
import stat
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

_PREFIX = "thin-kernel-run-"


@contextmanager
def scratch_folder(parent: str | None = None) -> Iterator[Path]:
    """Make a private folder in `parent`, or in the system's temporary folder, and remove it afterwards."""
    clear_abandoned(parent)
    while True:
        folder = Path(tempfile.mkdtemp(prefix=_PREFIX, dir=parent)).resolve()
        with _locked(folder) as is_ours:
            # Another run may have taken the folder for abandoned in the moment before it was locked.
            if is_ours:
                try:
                    yield folder
                finally:
                    _remove(folder)
                return


def run_name(folder: Path) -> str:
    """Name the Supervisor that works in a scratch folder, so that its processes go when the folder does."""
    return folder.name.removeprefix(_PREFIX)


def clear_abandoned(parent: str | None = None) -> None:
    """Remove the scratch folders of this user's dead runs, and end whatever those runs left running."""
    for folder in Path(parent or tempfile.gettempdir()).glob(f"{_PREFIX}*"):
        with suppress(OSError), _locked(folder) as is_abandoned:
            if is_abandoned and folder.stat().st_uid == os.getuid():
                from thin_kernel.process.family import end_marked, marker  # psutil is slow to load

                end_marked(marker(run_name(folder)))
                _remove(folder)


@contextmanager
def _locked(folder: Path) -> Iterator[bool]:
    """Lock a folder without waiting. The value is False when another process holds it or has removed it."""
    try:
        handle = os.open(folder, os.O_RDONLY | os.O_DIRECTORY | os.O_NOFOLLOW)
    except FileNotFoundError:
        yield False
        return
    try:
        is_held = False
        with suppress(BlockingIOError):
            fcntl.flock(handle, fcntl.LOCK_EX | fcntl.LOCK_NB)
            is_held = folder.exists()
        yield is_held
    finally:
        os.close(handle)


def _remove(folder: Path) -> None:
    shutil.rmtree(folder, ignore_errors=True)
    # What is left lies in folders that the tests made read-only.
    for parent, names, _ in os.walk(folder):
        for inner in (Path(parent, name) for name in names):
            if not inner.is_symlink():
                with suppress(OSError):
                    inner.chmod(stat.S_IRWXU)
    shutil.rmtree(folder, ignore_errors=True)
