"""Write to a running program and read its lines, without ever blocking on either."""

import os
import select
import subprocess
import time
from collections.abc import Callable
from dataclasses import dataclass

_POLL_SECONDS = 0.02
_LONGEST_LINE = 8 * 2**20


@dataclass
class Dialogue:
    """`unsent` goes to a program's stdin, which is then closed unless it `stays_open`. `hear` may change both."""

    hear: Callable[[bytes], None]
    timeout: float
    idle_timeout: float
    unsent: bytes = b""
    stays_open: bool = False
    fell_silent: bool = False


def exchange(child: subprocess.Popen[bytes], dialogue: Dialogue) -> bool:
    """Talk to a program until it ends. Return False if it runs out of time first."""
    assert child.stdin
    assert child.stdout
    os.set_blocking(child.stdin.fileno(), False)
    started = heard = time.monotonic()
    rest = b""
    while True:
        if not (dialogue.unsent or dialogue.stays_open):
            child.stdin.close()
        has_ended, writers = (
            child.poll() is not None,
            [child.stdin] if dialogue.unsent and not child.stdin.closed else [],
        )
        readable, writable, _ = select.select([child.stdout], writers, [], _POLL_SECONDS)
        if writable:
            try:
                dialogue.unsent = dialogue.unsent[child.stdin.write(dialogue.unsent) or 0 :]
            except BrokenPipeError:
                dialogue.unsent = b""
        if data := readable and child.stdout.read(2**16):
            heard, (*lines, rest) = time.monotonic(), (rest[-_LONGEST_LINE:] + data).split(b"\n")
            for line in lines:
                dialogue.hear(line)
        elif has_ended:
            dialogue.hear(rest)
            return True
        elif readable:  # it has closed its output, and runs on
            time.sleep(_POLL_SECONDS)
        if time.monotonic() > min(started + dialogue.timeout, heard + dialogue.idle_timeout):
            dialogue.fell_silent = time.monotonic() <= started + dialogue.timeout
            return False
