"""`kernel check --only risk` on 10,000 changed files, 200 of them 100-line source files, and on ten times that."""

import os
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator
from pathlib import Path

from tests.support.repo import COMMAND, Repo

MOST_SECONDS, MOST_MEGABYTES, SCALE = 3, 200, 10
FUNCTIONS = {
    "py": "def f{0}(a, b=1):\n    c = a + b\n    return c * {1}\n\n",
    "ts": "export function f{0}(a: number) {{\n  return a * {1};\n}}\n\n",
    "go": "func F{0}(a int) int {{\n\treturn a * {1}\n}}\n\n",
    "rs": "pub fn f{0}(a: u32) -> u32 {{\n    a * {1}\n}}\n\n",
}


def commit(branch: str, files: int, value: int) -> Iterator[str]:
    """For git fast-import."""
    yield f"commit refs/heads/{branch}\ncommitter Test <test@example.invalid> 0 +0000\ndata 4\nfeat\n"
    yield "" if branch == "main" else "from refs/heads/main\n"
    for number in range(files):
        path, text = f"data/{number % 100}/{number}.json", f'{{"row": {number}, "value": {value}}}\n'
        if number % 50 == 0:
            suffix = list(FUNCTIONS)[number // 50 % len(FUNCTIONS)]
            path = f"src/m{number}/code.{suffix}"
            text = "package m\n" * (suffix == "go")
            text += "".join(FUNCTIONS[suffix].format(name, value + number) for name in range(25))
        yield f"M 100644 inline {path}\ndata {len(text)}\n{text}\n"


def measure(files: int) -> tuple[float, float]:
    with tempfile.TemporaryDirectory() as folder:
        repo = Repo(Path(folder))
        history = "".join([*commit("main", files, 1), *commit("feat/new-prices", files, 2)])
        subprocess.run(["git", "fast-import", "--quiet"], cwd=folder, input=history, text=True, check=True)
        repo.git("checkout", "--quiet", "--force", "feat/new-prices")
        start = time.perf_counter()
        child = subprocess.Popen([*COMMAND, "check", "--only", "risk"], cwd=folder, stdout=subprocess.DEVNULL)
        _, status, usage = os.wait4(child.pid, 0)
        elapsed = time.perf_counter() - start
    if status:
        sys.exit("The change was not rated low.")
    print(f"{files:>7,} files  {elapsed:5.1f} s  {usage.ru_maxrss / 1000:4.0f} MB")
    return elapsed, usage.ru_maxrss / 1000


def main() -> int:
    (seconds, megabytes), (more_seconds, more_megabytes) = measure(10_000), measure(10_000 * SCALE)
    growth = more_seconds / seconds, more_megabytes / megabytes
    print(f"{SCALE} times the files: {growth[0]:.1f} times the time, {growth[1]:.1f} times the memory")
    return int(seconds > MOST_SECONDS or megabytes > MOST_MEGABYTES or max(growth) > SCALE)


sys.exit(main())
