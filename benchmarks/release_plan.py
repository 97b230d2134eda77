"""`kernel release plan` beside git-cliff and commitizen, on long histories with one tag and with many.

Both must be on PATH, where `scripts/benchmark` puts them.
"""

import os
import shutil
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator

from tests.support.repo import COMMAND, Repo

MOST_MEGABYTES, TAGS, MOST_SLOWDOWN, ROUNDS = 250, 2000, 2, 3
KERNEL = [*COMMAND, "release", "plan", "--format", "json"]
OTHERS = {"git-cliff": ["git-cliff", "--bumped-version"], "commitizen": ["cz", "bump", "--get-next", "--yes"]}
TYPES = ("fix", "feat(cart)", "docs", "chore", "refactor")
CONFIG = '[tool.commitizen]\nversion_provider = "scm"\ntag_format = "v$version"\n'
PYPROJECT = '[project]\nname = "shop"\nversion = "1.0.{}"\n'
MODULES, FUNCTIONS, UNTYPED = 20, 10, 20


def module(rate: int) -> str:
    return "".join(
        f"def rule_{each}(total, rate):\n    return total * rate + {rate}\n\n\n" for each in range(FUNCTIONS)
    )


def files_of(number: int, tags: int) -> dict[str, str]:
    """The release edits every module once, and a document in each of its commits that have no type."""
    if number == 0:
        modules = {f"shop/rules_{each}.py": module(0) for each in range(MODULES)}
        return {".cz.toml": CONFIG, "pyproject.toml": PYPROJECT.format(tags - 1), **modules}
    if 0 <= number - tags < MODULES:
        return {f"shop/rules_{number - tags}.py": module(1)}
    return {"README.md": f"Rule {number}\n"} if 0 <= number - tags - MODULES < UNTYPED else {}


def history(commits: int, tags: int) -> Iterator[str]:
    """For git fast-import: a commit for each tag, and then the unreleased ones."""
    for number in range(tags + commits):
        files = files_of(number, tags)
        subject = "Update README.md" if "README.md" in files else f"{TYPES[number % len(TYPES)]}: adjust rule {number}"
        message = f"{subject}\n\nIt was off by one.\n"
        yield f"commit refs/heads/main\nmark :{number + 1}\n"
        yield f"committer Test <test@example.invalid> {1_600_000_000 + number} +0000\ndata {len(message)}\n{message}"
        yield from (f"M 100644 inline {path}\ndata {len(text)}\n{text}\n" for path, text in files.items())
        yield f"reset refs/tags/v1.0.{number}\nfrom :{number + 1}\n" if number < tags else ""


def measure(command: list[str], folder: str) -> tuple[float, float]:
    """Seconds and megabytes, in the best of a few rounds."""
    rounds = []
    for _ in range(ROUNDS):
        with tempfile.TemporaryFile() as output:
            start = time.perf_counter()
            child = subprocess.Popen(command, cwd=folder, stdout=output, stderr=subprocess.DEVNULL)
            _, status, usage = os.wait4(child.pid, 0)
            rounds.append((time.perf_counter() - start, usage.ru_maxrss / 1000))
            output.seek(0)
            if status or b"1.1.0" not in output.read(2000):
                sys.exit(f"{command} did not propose 1.1.0.")
    return min(rounds)


def compare(commits: int, tags: int, others: dict[str, list[str]]) -> list[tuple[float, float]]:
    with tempfile.TemporaryDirectory() as folder:
        repo = Repo(folder)
        repo.git("fast-import", "--quiet", stdin="".join(history(commits, tags)))
        repo.git("checkout", "--quiet", "--force", "main")
        measured = {name: measure(command, folder) for name, command in {"kernel": KERNEL, **others}.items()}
    for name, (seconds, megabytes) in measured.items():
        ratio = seconds / measured["kernel"][0]
        print(
            f"{commits:>7,} commits {tags:>5,} tags  {name:<10} {seconds:5.2f} s {ratio:4.1f} times {megabytes:4.0f} MB"
        )
    return list(measured.values())


def main() -> int:
    if not all(shutil.which(command[0]) for command in OTHERS.values()):
        sys.exit(__doc__)
    holds = True
    for commits in (10_000, 100_000):
        (seconds, megabytes), *others = compare(commits, 1, OTHERS)
        [(with_tags, _)] = compare(commits, TAGS, {})
        holds &= seconds < min(others)[0] and megabytes <= MOST_MEGABYTES and with_tags <= MOST_SLOWDOWN * seconds
    return int(not holds)


sys.exit(main())
