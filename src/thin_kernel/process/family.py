"""Find, weigh and end the processes that descend from a project's command."""

import os
import signal
import time
from collections.abc import Collection, Iterable
from contextlib import suppress

import psutil

GRACE_SECONDS = 2.0
_POLL_SECONDS = 0.02
_MOST_SWEEPS = 50
# A process may end at any moment, or belong to another user. On macOS, psutil raises SystemError for the second.
_UNREADABLE = (psutil.Error, OSError, SystemError)


def marker(name: str) -> str:
    """Name the variable that marks a run's processes. A daemon leaves its session, but keeps its environment."""
    return f"THIN_KERNEL_RUN_{name}"


def end_marked(variable: str, sessions: Collection[int] = ()) -> None:
    """End every process that has this variable or is in one of these sessions.

    SIGTERM comes first, so that git can remove its lock files. A process may start another between being listed and
    being killed, so the search repeats until it finds none.
    """
    found = _marked(variable, sessions)
    if not found:
        return
    family = _with_descendants(found)
    _send(signal.SIGTERM, family)
    deadline = time.monotonic() + GRACE_SECONDS
    while any(map(_is_alive, family)) and time.monotonic() < deadline:
        time.sleep(_POLL_SECONDS)
    for _ in range(_MOST_SWEEPS):
        family = [*filter(_is_alive, family), *_marked(variable, sessions)]
        if not family:
            return
        _kill(family)
        time.sleep(_POLL_SECONDS)


def kill_session(leader: int) -> None:
    """Kill one command and its descendants at once, so that none has time to report on the death of another."""
    with suppress(OSError):
        os.killpg(leader, signal.SIGSTOP)
    _kill(_session(leader))


def memory_of_session(leader: int, *, exact_above: int) -> int:
    """Count the bytes that one command and its descendants hold in memory.

    The quick count takes a page that forked workers share once for each of them. Above `exact_above`, a slower count
    takes it once in all.
    """
    family = _with_descendants(_session(leader))
    resident = sum(_memory(process, exact=False) for process in family)
    return resident if resident <= exact_above else sum(_memory(process, exact=True) for process in family)


def _memory(process: psutil.Process, *, exact: bool) -> int:
    with suppress(*_UNREADABLE):
        if not exact:
            return process.memory_info().rss
        usage = process.memory_full_info()
        return getattr(usage, "pss", usage.uss)  # only Linux divides shared pages among their holders
    return 0


def _session(leader: int) -> list[psutil.Process]:
    members = []
    for pid in psutil.pids():
        with suppress(*_UNREADABLE):
            if os.getsid(pid) == leader:
                members.append(psutil.Process(pid))
    return members


def _marked(variable: str, sessions: Collection[int]) -> list[psutil.Process]:
    found = []
    for pid in psutil.pids():
        with suppress(*_UNREADABLE):
            process = psutil.Process(pid)
            if (os.getsid(pid) in sessions or variable in process.environ()) and _is_alive(process):
                found.append(process)
    return found


def _is_alive(process: psutil.Process) -> bool:
    with suppress(*_UNREADABLE):
        return process.is_running() and process.status() != psutil.STATUS_ZOMBIE
    return False


def _with_descendants(roots: Collection[psutil.Process]) -> list[psutil.Process]:
    family = {root.pid: root for root in roots}
    for root in roots:
        with suppress(*_UNREADABLE):
            if root.ppid() not in family:
                family |= {child.pid: child for child in root.children(recursive=True)}
    return list(family.values())


def _kill(roots: Collection[psutil.Process]) -> None:
    """Kill these processes, their descendants, and the groups that any of them leads."""
    family = _with_descendants(roots)
    for process in family:
        with suppress(OSError):
            os.killpg(process.pid, signal.SIGKILL)
    _send(signal.SIGKILL, family)


def _send(number: signal.Signals, processes: Iterable[psutil.Process]) -> None:
    for process in processes:
        with suppress(*_UNREADABLE):
            process.send_signal(number)
