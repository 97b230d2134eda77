"""The CPU time and memory of `kernel hook` on costly commands, at a usual size and at ten times that."""

import json
import os
import subprocess
import sys
import tempfile
from pathlib import Path
from typing import NamedTuple

from tests.agents.large_commands import EXTREME, HONEST
from tests.support.hooks import event
from tests.support.repo import COMMAND, Repo

MOST_SECONDS, MOST_MEGABYTES, SCALE = 1, 200, 10


class Measurement(NamedTuple):
    seconds: float
    megabytes: float
    denial: str


def measure(root: Path, tool: str, arguments: dict[str, str]) -> Measurement:
    """Run the hook once. The usage includes that of the processes which it starts."""
    with tempfile.TemporaryFile("w+") as request:
        json.dump(event("PreToolUse", root, tool_name=tool, tool_input=arguments), request)
        request.seek(0)
        hook = subprocess.Popen([*COMMAND, "hook"], stdin=request, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL)
        assert hook.stdout
        reply = hook.stdout.read()
        _, status, usage = os.wait4(hook.pid, 0)
    if status:
        sys.exit(f"The hook ended with the status {status}, so a host would let the call through.")
    denial = json.loads(reply)["hookSpecificOutput"]["permissionDecisionReason"] if reply else ""
    return Measurement(usage.ru_utime + usage.ru_stime, usage.ru_maxrss / 1000, denial)


def report(name: str, usual: Measurement, large: Measurement, *, is_right: bool) -> bool:
    """Print one row, and say whether it meets the target."""
    is_met = is_right and all(run.seconds <= MOST_SECONDS and run.megabytes <= MOST_MEGABYTES for run in (usual, large))
    figures = "  ".join(f"{run.seconds:4.2f} s {run.megabytes:3.0f} MB" for run in (usual, large))
    ruling = large.denial.removeprefix("Thin Kernel: ")[:70] or "Allowed."
    print(f"{name:<29} {figures}  {'ok' if is_met else 'MISSED':<6} {ruling}", flush=True)
    return is_met


def main() -> int:
    met = []
    with tempfile.TemporaryDirectory() as folder:
        root = Repo(Path(folder)).path
        print(f"{'':<29} {'usual size':<13}  {SCALE} times that")
        for name, make in (HONEST | EXTREME).items():
            usual, large = (measure(root, "Bash", {"command": make(size)}) for size in (1, SCALE))
            pushing = measure(root, "Bash", {"command": f"{make(SCALE)}\ngit push"})
            if name in HONEST:
                is_right = not usual.denial and not large.denial and "does not push" in pushing.denial
            else:
                is_right = bool(pushing.denial)
            met.append(report(name, usual, large, is_right=is_right))
        writes = ({"file_path": "data.txt", "content": "a" * 900_000 * size} for size in (1, SCALE))
        usual, large = (measure(root, "Write", arguments) for arguments in writes)
        met.append(report("large write", usual, large, is_right=not large.denial))
    return int(not all(met))


sys.exit(main())
