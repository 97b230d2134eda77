"""A process that ends a supervisor's commands if the kernel is killed before it can end them itself.

It is a shell that waits on a pipe from the kernel. The system closes that pipe however the kernel dies, and only then
does the shell start a Python to clean up.
"""

import json
import subprocess
import sys
from contextlib import suppress

from thin_kernel.process.family import end_marked
from thin_kernel.process.scratch import clear_abandoned

_WAIT = 'sessions=; while read -r id; do sessions="$sessions $id"; done; exec "$@" $sessions'
_CLEAN_UP = (
    "import json, sys; sys.path[:] = json.loads(sys.argv[1]); "
    "from thin_kernel.process.watchdog import clean_up; clean_up(*sys.argv[2:])"
)


class Watchdog:
    """A watchdog watches the processes that have a marker variable, and the sessions that it is told of."""

    def __init__(self, variable: str) -> None:
        python = [sys.executable, "-I", "-B", "-c", _CLEAN_UP, json.dumps(sys.path), variable]
        self._shell = subprocess.Popen(
            ["/bin/sh", "-c", _WAIT, "kernel-watchdog", *python],
            bufsize=0,
            cwd="/",
            stdin=subprocess.PIPE,
            stdout=subprocess.DEVNULL,
            stderr=subprocess.DEVNULL,
            start_new_session=True,  # or a kill of the kernel's process group would take it too
        )

    def watch(self, session: int) -> None:
        assert self._shell.stdin
        with suppress(BrokenPipeError):
            self._shell.stdin.write(f"{session}\n".encode())

    def dismiss(self) -> None:
        with self._shell:
            self._shell.kill()


def clean_up(variable: str, *sessions: str) -> None:
    end_marked(variable, [int(session) for session in sessions])
    clear_abandoned()
