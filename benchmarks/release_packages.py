"""`kernel release plan` for 50 packages against one, on the same history."""

import json
import resource
import subprocess
import sys
import tempfile
from collections.abc import Iterator

from tests.support.repo import COMMAND, Repo

PACKAGES, MOST_SLOWDOWN, ROUNDS = 50, 2, 3


def commit(number: int, message: str, files: dict[str, str]) -> str:
    header = f"commit refs/heads/main\nmark :{number + 1}\ncommitter Test <test@example.invalid> {number} +0000\n"
    edits = "".join(f"M 100644 inline {path}\ndata {len(text)}\n{text}\n" for path, text in files.items())
    return f"{header}data {len(message)}\n{message}\n{edits}"


def history(commits: int, packages: int) -> Iterator[str]:
    """For git fast-import. The same 50 modules are edited in turn, and each package pins the one before it."""
    folders = [f"packages/p{at % packages}" for at in range(PACKAGES)]
    start = {"AGENTS.md": "## Project Profile\n\n- packages: `packages/*`\n"}
    for at in range(packages):
        pins = {f"p{at - 1}": "^1.0.0"} if at else {}
        start[f"{folders[at]}/package.json"] = json.dumps({"name": f"p{at}", "version": "1.0.0", "dependencies": pins})

    def module(number: int) -> dict[str, str]:
        at = number % PACKAGES
        return {f"{folders[at]}/rule{at}.js": f"export function rule(total) {{ return total + {number} }}\n"}

    yield commit(0, "chore: start", start | {path: text for at in range(PACKAGES) for path, text in module(at).items()})
    yield from (f"reset refs/tags/p{at}-v1.0.0\nfrom :1\n" for at in range(packages))
    yield from (commit(at, f"fix: adjust rule {at}", module(at + PACKAGES)) for at in range(1, commits + 1))


def cpu_seconds(commits: int, packages: int) -> float:
    rounds = []
    with tempfile.TemporaryDirectory() as folder:
        repo = Repo(folder)
        repo.git("fast-import", "--quiet", stdin="".join(history(commits, packages)))
        for _ in range(ROUNDS):
            before = sum(resource.getrusage(resource.RUSAGE_CHILDREN)[:2])
            output = subprocess.check_output([*COMMAND, "release", "plan", "--format", "json"], cwd=folder)
            rounds.append(sum(resource.getrusage(resource.RUSAGE_CHILDREN)[:2]) - before)
            if [each["version"] for each in json.loads(output)["packages"]] != ["1.0.1"] * packages:
                sys.exit("Not every package was proposed as 1.0.1.")
    return min(rounds)


def main() -> int:
    holds = True
    for commits in (100, 10_000):
        one, many = cpu_seconds(commits, 1), cpu_seconds(commits, PACKAGES)
        print(f"{commits:>6,} commits  one package {one:5.2f} s  {PACKAGES} packages {many / one:4.2f} times")
        holds &= many <= MOST_SLOWDOWN * one
    return int(not holds)


sys.exit(main())
