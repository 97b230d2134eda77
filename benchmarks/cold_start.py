"""An action's first start, beside `python -m venv` and pip for the same packages from the same index."""

import os
import subprocess
import sys
import tempfile
import time

from tests.support.tools import PROJECT

MOST, ROUNDS = 0.6, 3
KERNEL = 'RUNNER_TEMP="$1" KERNEL_PYTHON="$2" scripts/kernel slug "Round cart totals"'
PIP = '"$2" -m venv "$1" && "$1/bin/pip" install --quiet --no-cache-dir --require-hashes -r requirements/runtime.txt'


def seconds(script: str) -> float:
    with tempfile.TemporaryDirectory() as folder:
        start = time.perf_counter()
        command = ["sh", "-c", script, "sh", folder, os.path.realpath(sys.executable)]
        subprocess.run(command, cwd=PROJECT, capture_output=True, check=True)
        return time.perf_counter() - start


kernel, pip = map(min, zip(*((seconds(KERNEL), seconds(PIP)) for _ in range(ROUNDS)), strict=True))
print(f"venv and pip {pip:.1f} s, the kernel {kernel:.1f} s: {kernel / pip:.2f} times (at most {MOST})")
sys.exit(kernel > MOST * pip)
