"""`kernel check` on a change to one function or to ten, against one plain run of a 10 s suite.

The suite's tests keep a core busy, and each calls a changed function. With `mutmut` on PATH, that is timed too, on the
mutants of the changed function alone.
"""

import shutil
import sys
import tempfile
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

from benchmarks.cost import best_seconds
from tests.support.repo import COMMAND, Repo
from tests.support.stacks import GO, PYTEST, VITEST, Stack

SLOW_TESTS = 100
NAMES = [f"Price{letter}" for letter in "ABCDEFGHIJ"]
MUTMUT_SETTINGS = '[tool.mutmut]\nsource_paths = ["cart.py"]\n\n[tool.pytest.ini_options]\npythonpath = ["."]\n'


class Project(NamedTuple):
    """`busy` is a statement that takes a tenth of a second. `targets` are by the number of changed functions."""

    stack: Stack
    slow_path: str
    busy: str
    plain: list[str]
    targets: dict[int, float]


PROJECTS = {
    "Python": Project(
        PYTEST,
        "tests/test_slow.py",
        "import time; end = time.monotonic() + 0.1\n    while time.monotonic() < end: pass",
        ["python", "-m", "pytest"],
        {1: 1.3, 10: 1.5},
    ),
    "TypeScript": Project(
        VITEST,
        "src/slow.test.ts",
        "for (const end = Date.now() + 100; Date.now() < end; );",
        ["npx", "vitest", "run"],
        {10: 2},
    ),
    "Go": Project(
        GO,
        "cart/slow_test.go",
        "for end := time.Now().Add(time.Second / 10); time.Now().Before(end); {}",
        ["go", "test", "-count=1", "./..."],
        {10: 2},
    ),
}


def files(stack: Stack, changed: int) -> dict[str, str]:
    """Give the shop, with a discount and a test of it in each of its first few functions."""
    functions = [(name, stack.discounted if at < changed else "amount") for at, name in enumerate(NAMES)]
    cases = [("Small", stack.asserts(NAMES[0], 50, 50))]
    cases += [(name, stack.asserts(name, 200, 180)) for name in NAMES[:changed]]
    return dict(stack.tree(functions, cases, uses=NAMES))


def slow_suite(project: Project) -> dict[str, str]:
    stack = project.stack
    bodies = (f"{project.busy}\n    {stack.asserts(NAMES[at % len(NAMES)], 50, 50)}" for at in range(SLOW_TESTS))
    text = stack.tests(*((f"Slow{at}", body) for at, body in enumerate(bodies)), uses=NAMES)
    return {project.slow_path: text.replace('"syscall"', '"time"').replace("syscall.Getpid", "time.Now")}


def measure(language: str, project: Project, folder: str) -> Iterator[bool]:
    """Print each ratio, and yield whether it meets its target."""
    settings = {"pyproject.toml": MUTMUT_SETTINGS} if project.stack is PYTEST else {}
    repo = project.stack.start(Repo(Path(folder, "shop")), files(project.stack, 0) | slow_suite(project) | settings)
    plain = best_seconds(project.plain, repo)
    for changed, target in project.targets.items():
        repo.git("reset", "--quiet", "--hard", "main")
        repo.commit("feat: add discounts", files(project.stack, changed))
        ratio = best_seconds([*COMMAND, "check", "--format", "json"], repo, '"state": "tested"', changed) / plain
        print(f"{language:<11} {changed:>2} changed: {ratio:.2f} times {plain:.1f} s (target {target})", flush=True)
        yield ratio <= target
        if settings and shutil.which("mutmut"):
            patterns = " ".join(f"'cart.x_{name}__*'" for name in NAMES[:changed])
            rival = best_seconds(["sh", "-c", f"mutmut run {patterns} && rm -r mutants"], repo, rounds=1)
            print(f"{'mutmut':<11} {changed:>2} changed: {rival / plain:.2f} times", flush=True)


def main() -> int:
    met: list[bool] = []
    for language, project in PROJECTS.items():
        with tempfile.TemporaryDirectory() as folder:
            met += measure(language, project, folder)
    return int(not all(met))


sys.exit(main())
