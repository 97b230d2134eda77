"""The hook allowing a command, and `kernel --help`, each beside a bare start of the same Python."""

import json
import subprocess
import sys
import tempfile
import time
from pathlib import Path

from tests.support.installed import install
from tests.support.repo import Repo

ROUNDS = 40
COMMAND = 'cd src && git add -A && git commit -m "fix: round $(date +%F)" 2>&1 | tail -3'


def main() -> int:
    with tempfile.TemporaryDirectory() as folder:
        programs = install(Path(folder))
        subprocess.run([programs / "python", "-m", "compileall", "-q", programs.parent], capture_output=True)
        root = Repo(Path(folder, "project")).path
        event = {
            "hook_event_name": "PreToolUse",
            "cwd": str(root),
            "tool_name": "Bash",
            "tool_input": {"command": COMMAND},
        }
        runs = {
            "python -c pass": ([programs / "python", "-c", "pass"], 1),
            "kernel hook": ([programs / "kernel", "hook"], 5),
            "kernel --help": ([programs / "kernel", "--help"], 7),
        }
        seconds: dict[str, list[float]] = {name: [] for name in runs}
        for _ in range(ROUNDS):
            for name, (argv, _) in runs.items():
                start = time.perf_counter()
                done = subprocess.run(argv, input=json.dumps(event).encode(), capture_output=True, check=True)
                seconds[name].append(time.perf_counter() - start)
                if name == "kernel hook" and done.stdout:
                    sys.exit(f"The hook did not allow it: {done.stdout!r}")
    ratios = {name: min(each) / min(seconds["python -c pass"]) for name, each in seconds.items()}
    for name, (_, most) in runs.items():
        print(f"{name:<15} {min(seconds[name]) * 1000:5.1f} ms {ratios[name]:4.1f} times (at most {most})")
    return int(any(ratios[name] > most for name, (_, most) in runs.items()))


sys.exit(main())
