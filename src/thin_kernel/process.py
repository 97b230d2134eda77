"""The only code that starts a process."""

import os
import signal
import subprocess
import tempfile
import threading
import time
import uuid
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from pathlib import Path
from typing import IO, Literal, Self

import psutil

MAX_OUTPUT_BYTES = 64 * 2**20
_POLL_SECONDS = 0.02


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
    limit: Literal["timeout", "output-limit"] | None = None


class Stopped(Exception):
    """The supervisor was closed while a command was running."""


class Supervisor:
    """Runs a project's shell commands within limits. Closing it ends every process that they started.

    Until then, what a command leaves in the background lives on: a set-up command may start a server.
    """

    def __init__(self) -> None:
        # Daemons leave their process group and lose their parent, but they keep their environment.
        self._mark = f"THIN_KERNEL_RUN_{uuid.uuid4().hex}"
        self._sessions: set[int] = set()
        self._closed = False
        self._starting = threading.Lock()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def run(self, command: str, *, cwd: Path, env: Mapping[str, str], timeout: float) -> Ended:
        with tempfile.TemporaryFile() as log:
            with self._starting:
                if self._closed:
                    raise Stopped
                child = subprocess.Popen(
                    command,
                    shell=True,
                    executable="/bin/bash" if os.path.exists("/bin/bash") else None,
                    cwd=cwd,
                    env={**env, self._mark: "1"},
                    stdin=subprocess.DEVNULL,
                    stdout=log,
                    stderr=subprocess.STDOUT,
                    start_new_session=True,
                )
                self._sessions.add(child.pid)
            limit = _wait(child, log, time.monotonic() + timeout)
            if limit:
                _kill([psutil.Process(child.pid)])
                child.wait()
            if self._closed:
                raise Stopped
            log.seek(0)
            output = log.read(MAX_OUTPUT_BYTES).decode(errors="replace")
        return Ended(None if limit else child.returncode, output, limit)

    def close(self) -> None:
        with self._starting:
            self._closed = True
        if self._sessions:
            _kill([process for process in psutil.process_iter() if self._owns(process)])
            self._sessions.clear()

    def _owns(self, process: psutil.Process) -> bool:
        with suppress(psutil.Error, OSError):
            return os.getsid(process.pid) in self._sessions or self._mark in process.environ()
        return False


def _wait(child: subprocess.Popen[bytes], log: IO[bytes], deadline: float) -> Literal["timeout", "output-limit"] | None:
    while child.poll() is None:
        if os.fstat(log.fileno()).st_size > MAX_OUTPUT_BYTES:
            return "output-limit"
        if time.monotonic() > deadline:
            return "timeout"
        time.sleep(_POLL_SECONDS)
    return None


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
