"""Which live processes are at work in a repository. Git's lock files name no owner, so this is how one is found."""

import os
import time
from collections.abc import Callable, Sequence
from contextlib import suppress
from functools import partial
from pathlib import Path

import psutil

_UNREADABLE = (psutil.Error, OSError, SystemError)
_READERS = {"blame", "cat-file", "check-attr", "check-ignore", "diff", "fsmonitor--daemon", "grep", "log", "show"}
_PATIENCE_SECONDS, _POLL_SECONDS = 2.0, 0.02
_CLOCK_ERROR_SECONDS = 2.0


def kill_marked(variable: str) -> None:
    """Kill every process that has this environment variable, which is how the orphans of a dead run are known."""
    deadline = time.monotonic() + _PATIENCE_SECONDS
    while (orphans := _matching(lambda process: variable in process.environ())) and time.monotonic() < deadline:
        # All are stopped first, since a git that sees its child die begins to delete what it has made.
        for act in (psutil.Process.suspend, psutil.Process.kill):
            for orphan in orphans:
                with suppress(*_UNREADABLE):
                    act(orphan)
        time.sleep(_POLL_SECONDS)


def is_held(lock: Path, folders: Sequence[Path]) -> bool:
    """Say whether a live process may hold a lock: it has the file open, or is an older git in one of the folders.

    A git that is about to finish is given a moment to do so.
    """
    deadline = time.monotonic() + _PATIENCE_SECONDS
    with suppress(FileNotFoundError):
        first = lock.stat()
        while _matching(partial(_may_hold, lock, first.st_mtime, folders)):
            if time.monotonic() > deadline:
                return True
            time.sleep(_POLL_SECONDS)
        return lock.stat().st_mtime_ns != first.st_mtime_ns
    return False


def _may_hold(lock: Path, made: float, folders: Sequence[Path], process: psutil.Process) -> bool:
    if process.name() == "git" and _subcommand(process.cmdline()) not in _READERS:
        is_inside = any(Path(process.cwd()).is_relative_to(folder) for folder in folders)
        if is_inside and process.create_time() <= made + _CLOCK_ERROR_SECONDS:
            return True
    return any(file.path == os.fspath(lock) for file in process.open_files())


def _subcommand(argv: Sequence[str]) -> str | None:
    words = iter(argv[1:])
    for word in words:
        if word in ("-c", "-C", "--git-dir", "--work-tree"):
            next(words, None)
        elif not word.startswith("-"):
            return word
    return None


def _matching(test: Callable[[psutil.Process], bool]) -> list[psutil.Process]:
    found = []
    for pid in psutil.pids():
        with suppress(*_UNREADABLE):
            if test(process := psutil.Process(pid)) and process.status() != psutil.STATUS_ZOMBIE:
                found.append(process)
    return found
