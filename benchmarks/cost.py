"""What a command costs in time and memory, with the programs that it starts. This is not a benchmark itself."""

import json
import subprocess
import sys
import time
from collections.abc import Iterable
from pathlib import Path
from typing import Any, NamedTuple

from tests.support.repo import COMMAND, Repo

BRANCH = "feat/new-prices"
# A child starts with its parent's peak memory, so a small process starts the command and reports on it.
_METER = """
import resource, subprocess, sys
subprocess.run(sys.argv[1:])
usage = resource.getrusage(resource.RUSAGE_CHILDREN)
print(usage.ru_utime + usage.ru_stime, usage.ru_maxrss / (1e6 if sys.platform == "darwin" else 1e3), file=sys.stderr)
"""

Files = Iterable[tuple[str, str]]


class Cost(NamedTuple):
    seconds: float
    megabytes: float
    answer: dict[str, Any]

    def __str__(self) -> str:
        return f"{self.seconds:5.2f} s {self.megabytes:4.0f} MB"


def kernel_cost(repo: Repo, *args: str) -> Cost:
    command = [sys.executable, "-c", _METER, *COMMAND, *args, "--format", "json"]
    done = subprocess.run(command, cwd=repo.path, capture_output=True, text=True, check=True)
    seconds, megabytes = map(float, done.stderr.split()[-2:])
    return Cost(seconds, megabytes, json.loads(done.stdout))


def best_seconds(command: list[str], repo: Repo, must_print: str = "", times: int = 1, rounds: int = 3) -> float:
    """Time a command, which must succeed and print a text so many times. The best of a few rounds counts."""
    seconds = []
    for _ in range(rounds):
        start = time.perf_counter()
        done = subprocess.run(command, cwd=repo.path, capture_output=True, text=True)
        seconds.append(time.perf_counter() - start)
        if done.returncode or done.stdout.count(must_print) < times:
            sys.exit(f"{command} failed, or did not print {must_print}:\n{done.stdout}{done.stderr}")
    return min(seconds)


def repository(folder: str, base: Files, head: Files) -> Repo:
    """A packed repository with `base` on main, and with `head` written over that on a branch that is checked out."""
    repo = Repo(Path(folder))
    command = ["git", "-c", "pack.compression=1", "fast-import", "--quiet", "--depth=0"]
    with subprocess.Popen(command, cwd=folder, stdin=subprocess.PIPE) as git:
        assert git.stdin
        for branch, files, parent in (("main", base, ""), (BRANCH, head, "from refs/heads/main\n")):
            header = (
                f"commit refs/heads/{branch}\ncommitter Test <test@example.invalid> 0 +0000\ndata 12\nfeat: prices\n"
            )
            git.stdin.write((header + parent).encode())
            for path, text in files:
                data = text.encode()
                git.stdin.write(f"M 100644 inline {path}\ndata {len(data)}\n".encode() + data + b"\n")
    repo.git("checkout", "--quiet", "--force", BRANCH)
    return repo
