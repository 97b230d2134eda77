"""Hard limits on the hook. A host lets a call through when its hook crashes or hangs, so a second process watches."""

import os
import resource
import signal
import sys
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager

MAX_CPU_SECONDS = 0.8
MAX_WAITING_SECONDS = 10
MAX_MEGABYTES = 160


def run_in_fork(work: Callable[[], None]) -> int:
    """Do the work in a copy of this process, and return its exit code, which is negative for a signal."""
    child = os.fork()
    if child:
        return os.waitstatus_to_exitcode(os.waitpid(child, 0)[1])
    code = 1
    try:
        work()
        sys.stdout.flush()
        code = 0
    finally:
        os._exit(code)


@contextmanager
def hard_limits() -> Iterator[None]:
    """End this process if the block takes too long, and refuse it too much memory, even inside the parser's C code."""
    cpu_seconds_left = max(MAX_CPU_SECONDS - time.process_time(), 0.001)  # zero would turn the timer off
    timers = {signal.ITIMER_PROF: cpu_seconds_left, signal.ITIMER_REAL: MAX_WAITING_SECONDS}
    sizes = {resource.RLIMIT_CORE: 0}
    if sys.platform == "linux":  # macOS does not enforce it
        sizes[resource.RLIMIT_DATA] = MAX_MEGABYTES * 10**6
    before = {kind: resource.getrlimit(kind) for kind in sizes}
    for kind, (soft, hard) in before.items():
        if soft == resource.RLIM_INFINITY or soft > sizes[kind]:
            resource.setrlimit(kind, (sizes[kind], hard))
    for timer, seconds in timers.items():
        signal.setitimer(timer, seconds)
    try:
        yield
    finally:
        for timer in timers:
            signal.setitimer(timer, 0)
        for kind, limits in before.items():
            resource.setrlimit(kind, limits)
