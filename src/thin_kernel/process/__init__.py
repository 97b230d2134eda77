"""The only code that starts a process. Programs that the kernel trusts start here, and a project's in `supervisor`."""

import subprocess
import tempfile
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import IO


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
    """Read the output of a trusted program as it comes, for when it is too large to hold at once."""
    with tempfile.TemporaryFile() as requests:
        requests.write(stdin)
        requests.seek(0)
        with subprocess.Popen(
            argv, cwd=cwd, env=env, stdin=requests, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL
        ) as child:
            assert child.stdout is not None
            yield child.stdout
