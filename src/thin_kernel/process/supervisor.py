"""Run a project's shell commands within limits, and leave none of their processes behind."""

import os
import subprocess
import tempfile
import threading
import time
import uuid
from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import IO, ClassVar, Literal, Self
from weakref import WeakSet

import psutil

from thin_kernel.process.dialogue import Dialogue, exchange
from thin_kernel.process.family import end_marked, kill_session, marker, memory_of_session
from thin_kernel.process.watchdog import Watchdog

MAX_OUTPUT_BYTES = 64 * 2**20
_POLL_SECONDS = 0.02
_WEIGH_EVERY_SECONDS = 0.2

Limit = Literal["timeout", "memory-limit", "output-limit"]


@dataclass
class Limits:
    """Limits bound a command's time and memory. Another thread may change them while the command runs."""

    seconds: float
    memory: int


@dataclass
class Usage:
    """Usage holds a command's time, the most bytes that it was seen to hold, and the bytes that it printed."""

    seconds: float = 0
    memory: int = 0
    output: int = 0


@dataclass(frozen=True)
class CommandResult:
    """This tells how a project's command ended. `exit_code` is None when it was stopped for passing a limit."""

    exit_code: int | None
    output: str
    limit: Limit | None
    usage: Usage


class Stopped(Exception):
    """The supervisor was closed while a command was running."""


def default_memory_limit() -> int:
    """Leave a quarter of the machine's memory to everything else."""
    return psutil.virtual_memory().total * 3 // 4


class Supervisor:
    """A supervisor runs a project's shell commands. Closing it, or the kernel's death, ends all their processes.

    Until then, what a command leaves in the background lives on: a set-up command may start a server.
    """

    _live: ClassVar["WeakSet[Supervisor]"] = WeakSet()

    def __init__(self, name: str | None = None) -> None:
        """With a `name`, whoever knows that name can later end what this supervisor left running."""
        self._marker = marker(uuid.uuid4().hex)
        self._markers = dict.fromkeys([self._marker, marker(name)] if name else [self._marker], "1")
        self._sessions: set[int] = set()
        self._watchdog: Watchdog | None = None
        self._closed = False
        self._lock = threading.Lock()
        self._live.add(self)

    @classmethod
    def succeeding(cls, name: str) -> Self:
        """End whatever an earlier supervisor of this name left running, and take its place."""
        end_marked(marker(name))
        return cls(name)

    @classmethod
    def close_all(cls) -> None:
        """Close the supervisors of every thread, since Ctrl-C reaches only the main one."""
        closing = [threading.Thread(target=supervisor.close) for supervisor in list(cls._live)]
        for thread in closing:
            thread.start()
        for thread in closing:
            thread.join()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def run(self, command: str, *, cwd: Path, env: Mapping[str, str], limits: Limits) -> CommandResult:
        usage = Usage()
        with tempfile.TemporaryFile() as log:
            child = self._start(command, cwd, env, subprocess.DEVNULL, log)
            limit = _wait(child, log, limits, usage)
            if limit:
                kill_session(child.pid)
                child.wait()
            if self._closed:
                raise Stopped
            log.seek(0)
            output = log.read(MAX_OUTPUT_BYTES).decode(errors="replace")
        return CommandResult(None if limit else child.returncode, output, limit, usage)

    def converse(self, command: str, dialogue: Dialogue, *, cwd: Path, env: Mapping[str, str]) -> CommandResult:
        """Run a program whose lines go to `dialogue` as they come, and not into the result."""
        child = self._start(command, cwd, env, subprocess.PIPE, subprocess.PIPE)
        with child:
            try:
                has_ended = exchange(child, dialogue)
            finally:
                end_marked(self._marker, self._sessions)
        if self._closed:
            raise Stopped
        return (
            CommandResult(child.returncode, "", None, Usage())
            if has_ended
            else CommandResult(None, "", "timeout", Usage())
        )

    def close(self) -> None:
        with self._lock:
            self._closed = True
            if self._watchdog:
                end_marked(self._marker, self._sessions)
                self._watchdog.dismiss()
                self._watchdog = None

    def _start(
        self, command: str, cwd: Path, env: Mapping[str, str], stdin: int, stdout: int | IO[bytes]
    ) -> subprocess.Popen[bytes]:
        with self._lock:
            if self._closed:
                raise Stopped
            self._watchdog = self._watchdog or Watchdog(self._marker)
            child = subprocess.Popen(
                command,
                shell=True,
                executable="/bin/bash" if os.path.exists("/bin/bash") else None,
                cwd=cwd,
                env={**env, **self._markers},
                bufsize=0,
                stdin=stdin,
                stdout=stdout,
                stderr=subprocess.STDOUT,
                start_new_session=True,
            )
            self._sessions.add(child.pid)
            self._watchdog.watch(child.pid)
        return child


def _wait(child: subprocess.Popen[bytes], log: IO[bytes], limits: Limits, usage: Usage) -> Limit | None:
    """Wait until a command ends or passes a limit, and keep `usage` up to date."""
    started = time.monotonic()
    weighed_at = 0.0
    while child.poll() is None:
        usage.seconds = time.monotonic() - started
        usage.output = os.fstat(log.fileno()).st_size
        if usage.seconds >= weighed_at + _WEIGH_EVERY_SECONDS:
            weighed_at = usage.seconds
            usage.memory = max(usage.memory, memory_of_session(child.pid, exact_above=limits.memory))
        if usage.output > MAX_OUTPUT_BYTES:
            return "output-limit"
        if usage.memory > limits.memory:
            return "memory-limit"
        if usage.seconds > limits.seconds:
            return "timeout"
        time.sleep(_POLL_SECONDS)
    return None
