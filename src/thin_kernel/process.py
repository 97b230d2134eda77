"""The only code that starts a process."""

import os
import select
import signal
import subprocess
import tempfile
import threading
import time
import uuid
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from pathlib import Path
from typing import IO, ClassVar, Literal, Self
from weakref import WeakSet

import psutil

MAX_OUTPUT_BYTES = 64 * 2**20
_POLL_SECONDS = 0.02
_MOST_SWEEPS = 50
_LONGEST_LINE = 8 * 2**20

Limit = Literal["timeout", "output-limit"]


def capture(
    argv: Sequence[str | Path],
    *,
    cwd: Path | None = None,
    env: Mapping[str, str] | None = None,
    stdin: bytes = b"",
) -> subprocess.CompletedProcess[bytes]:
    """Run a trusted program to its end."""
    return subprocess.run(argv, cwd=cwd, env=env, input=stdin, capture_output=True, check=False)


@contextmanager
def stream(argv: Sequence[str], *, cwd: Path, env: Mapping[str, str], stdin: bytes) -> Iterator[IO[bytes]]:
    """The output of a trusted program, for when it is too large to hold at once."""
    with tempfile.TemporaryFile() as requests:
        requests.write(stdin)
        requests.seek(0)
        with subprocess.Popen(
            argv, cwd=cwd, env=env, stdin=requests, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL
        ) as child:
            assert child.stdout is not None
            yield child.stdout


@dataclass(frozen=True)
class Ended:
    """How a project's command ended. `exit_code` is None when it was stopped for passing a limit."""

    exit_code: int | None
    output: str
    limit: Limit | None = None


@dataclass
class Talk:
    """`unsent` goes to a program's stdin, which is then closed unless it `stays_open`. `hear` may change both."""

    hear: Callable[[bytes], None]
    timeout: float
    idle_timeout: float
    unsent: bytes = b""
    stays_open: bool = False
    fell_silent: bool = False


class Stopped(Exception):
    """The supervisor was closed while a command was running."""


class Supervisor:
    """Runs a project's shell commands within limits. Closing it ends every process that they started.

    Until then, what a command leaves in the background lives on: a set-up command may start a server.
    """

    _live: ClassVar["WeakSet[Supervisor]"] = WeakSet()

    def __init__(self, name: str | None = None) -> None:
        """One with a `name` first ends what a killed supervisor of that name left running."""
        # Daemons leave their process group and lose their parent, but they keep their environment.
        self._mark = f"THIN_KERNEL_RUN_{name or uuid.uuid4().hex}"
        self._sessions: set[int] = set()
        self._closed = False
        self._starting = threading.Lock()
        self._live.add(self)
        if name:
            self._sweep()

    @classmethod
    def close_all(cls) -> None:
        """For Ctrl-C, which reaches only the main thread."""
        for supervisor in list(cls._live):
            supervisor.close()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def run(self, command: str, *, cwd: Path, env: Mapping[str, str], timeout: float) -> Ended:
        with tempfile.TemporaryFile() as log:
            child = self._start(command, cwd, env, subprocess.DEVNULL, log)
            limit = _wait(child, log, time.monotonic() + timeout)
            if limit:
                _kill([psutil.Process(child.pid)])
                child.wait()
            if self._closed:
                raise Stopped
            log.seek(0)
            output = log.read(MAX_OUTPUT_BYTES).decode(errors="replace")
        return Ended(None if limit else child.returncode, output, limit)

    def converse(self, command: str, talk: "Talk", *, cwd: Path, env: Mapping[str, str]) -> Ended:
        """Runs a program that is heard line by line. `output` is left empty."""
        child = self._start(command, cwd, env, subprocess.PIPE, subprocess.PIPE)
        with child:
            try:
                limit = _exchange(child, talk)
            finally:
                self._sweep()
        if self._closed:
            raise Stopped
        return Ended(None if limit else child.returncode, "", limit)

    def _start(
        self, command: str, cwd: Path, env: Mapping[str, str], stdin: int, stdout: int | IO[bytes]
    ) -> subprocess.Popen[bytes]:
        with self._starting:
            if self._closed:
                raise Stopped
            child = subprocess.Popen(
                command,
                shell=True,
                executable="/bin/bash" if os.path.exists("/bin/bash") else None,
                cwd=cwd,
                env={**env, self._mark: "1"},
                bufsize=0,
                stdin=stdin,
                stdout=stdout,
                stderr=subprocess.STDOUT,
                start_new_session=True,
            )
            self._sessions.add(child.pid)
        return child

    def close(self) -> None:
        with self._starting:
            self._closed = True
        if self._sessions:
            self._sweep()
            self._sessions.clear()

    def _sweep(self) -> None:
        """A process may start another between being listed and being killed, so it looks until it finds none."""
        for _ in range(_MOST_SWEEPS):
            if not (owned := [process for process in psutil.process_iter() if self._owns(process)]):
                return
            _kill(owned)
            time.sleep(_POLL_SECONDS)

    def _owns(self, process: psutil.Process) -> bool:
        with suppress(psutil.Error, OSError):
            is_ours = os.getsid(process.pid) in self._sessions or self._mark in process.environ()
            return is_ours and process.status() != psutil.STATUS_ZOMBIE
        return False


def _wait(child: subprocess.Popen[bytes], log: IO[bytes], deadline: float) -> Limit | None:
    while child.poll() is None:
        if os.fstat(log.fileno()).st_size > MAX_OUTPUT_BYTES:
            return "output-limit"
        if time.monotonic() > deadline:
            return "timeout"
        time.sleep(_POLL_SECONDS)
    return None


def _exchange(child: subprocess.Popen[bytes], talk: Talk) -> Limit | None:
    assert child.stdin
    assert child.stdout
    os.set_blocking(child.stdin.fileno(), False)
    started = heard = time.monotonic()
    rest = b""
    while True:
        if not (talk.unsent or talk.stays_open):
            child.stdin.close()
        has_ended, writers = child.poll() is not None, [child.stdin] if talk.unsent and not child.stdin.closed else []
        readable, writable, _ = select.select([child.stdout], writers, [], _POLL_SECONDS)
        if writable:
            try:
                talk.unsent = talk.unsent[child.stdin.write(talk.unsent) or 0 :]
            except BrokenPipeError:
                talk.unsent = b""
        if data := readable and child.stdout.read(2**16):
            heard, (*lines, rest) = time.monotonic(), (rest[-_LONGEST_LINE:] + data).split(b"\n")
            for line in lines:
                talk.hear(line)
        elif has_ended:
            talk.hear(rest)
            return None
        elif readable:  # it has closed its output, and runs on
            time.sleep(_POLL_SECONDS)
        if time.monotonic() > min(started + talk.timeout, heard + talk.idle_timeout):
            talk.fell_silent = time.monotonic() <= started + talk.timeout
            return "timeout"


def _kill(roots: list[psutil.Process]) -> None:
    """Kill these processes, their descendants, and the groups that any of them leads."""
    family = list(roots)
    for root in roots:
        with suppress(psutil.Error):
            family += root.children(recursive=True)
    for process in family:
        with suppress(OSError):
            os.killpg(process.pid, signal.SIGKILL)
        with suppress(psutil.Error):
            process.kill()
