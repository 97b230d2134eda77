"""Four independent children beside one. Each agent takes 5 s, and writes code with a test that is then proven."""

import os
import subprocess
import sys
import tempfile
import time
from pathlib import Path

from tests.support.cleaving import Cleaving, code
from tests.support.repo import COMMAND, Repo

NAMES, MOST, ROUNDS = ("coupons", "taxes", "receipts", "refunds"), 1.5, 3


def seconds(names: tuple[str, ...]) -> float:
    with tempfile.TemporaryDirectory() as folder:
        project = Cleaving(Repo(Path(folder, "project")), Path(folder, "agent"))
        project.start("".join(f"## {name}\n- [ ] Add {name}.py\n" for name in names))
        project.script(**{name: code(name) | {"sleep": 5} for name in names})
        command = [*COMMAND, "cleave", "add-pricing", "--yes", "--command", project.command]
        start = time.perf_counter()
        subprocess.run(
            command, cwd=project.repo.path, env=os.environ | {"XDG_STATE_HOME": folder}, capture_output=True, check=True
        )
        return time.perf_counter() - start


one, four = (min(seconds(names) for _ in range(ROUNDS)) for names in (NAMES[:1], NAMES))
print(f"one child {one:.1f} s, four children {four:.1f} s: {four / one:.2f} times (at most {MOST})")
sys.exit(four > MOST * one)
