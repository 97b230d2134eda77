"""What a test runner gives the proof.

The project's command runs as it was written. Each runner that the tree could use listens through the environment,
so it is found behind `make`, a package manager or a script. The first runner to start in a process takes
THIN_KERNEL_SESSION out of the environment: a runner that the tests themselves start reports nothing.
"""

import json
import os
import shutil
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, Protocol

from thin_kernel.git.trees import Tree
from thin_kernel.languages.shared.results import Fate, LoadError, Result

MAX_REPORT_BYTES = 32 * 2**20
MAX_REPORTED_TESTS = 200_000  # in one JUnit or TAP report
SESSION = "THIN_KERNEL_SESSION"  # names the session's folder
LENIENT = "THIN_KERNEL_LENIENT"  # set when only the tests' results matter, so a linter must not stop the command

Selection = Mapping[str, frozenset[str] | None]
"""By test file, the names of the tests to run, or None for all of them. A runner may run more."""


class BadReport(Exception):
    """A report that is there but cannot be used. The message says why."""


@dataclass(frozen=True)
class Session:
    """One run: the fresh tree, an empty folder outside it for reports and shims, and the tests that are wanted."""

    root: Path
    tree: Tree  # head's, for what kind of project this is
    folder: Path
    command: str  # with its placeholders unfilled
    selection: Selection | None

    @property
    def report(self) -> Path:
        """What `{report}` stands for in the command."""
        return self.folder / "report"

    def relative(self, path: str) -> str:
        """A path as the repository knows it; empty when it lies outside."""
        full = Path(os.path.normpath(self.root / path))
        return full.relative_to(self.root).as_posix() if full.is_relative_to(self.root) and full != self.root else ""

    @property
    def selected_names(self) -> list[str]:
        """Empty unless the selection names every test that it wants."""
        wanted = (self.selection or {}).values()
        return sorted({name for names in wanted for name in names or ()}) if all(wanted) else []

    def write_selection(self) -> None:
        """As JSON for code inside the runner: absolute paths to lists of names or null; or null for everything."""
        selected = (self.selection or {}).items()
        wanted = {str(self.root / path): sorted(names) if names else None for path, names in selected}
        (self.folder / "selection.json").write_text(json.dumps(wanted or None))


@dataclass
class RunnerReport:
    """`complete` is False when a runner started and never said that it had finished.

    `running` holds the ids of the tests that had begun and not ended by then, where the runner says so.
    `output` stands in for the command's own, where the kernel made a runner print for machines.
    A report that `lists_retries` may hold a test once for each time that its runner tried it.
    A runner that `can_fork` tries the mutants in the session's `trials.json`, and `fates` says what became of each.
    `killers` gives, by mutant, the position among its trial's tests of the one that failed.
    """

    results: list[Result] = field(default_factory=list)
    load_errors: list[LoadError] = field(default_factory=list)
    complete: bool = True
    running: list[str] = field(default_factory=list)
    output: str = ""
    lists_retries: bool = False
    can_fork: bool = False
    fates: dict[int, Fate] = field(default_factory=dict)
    killers: dict[int, int] = field(default_factory=dict)


class Runner(Protocol):
    """A module of a language's `runners` package."""

    IS_GENERIC: bool
    """Whether it reads a report format that any program may write. A known runner's own report is preferred."""

    def applies(self, tree: Tree) -> bool:
        """Whether a command in this tree could start the runner."""

    def listen(self, session: Session, env: dict[str, str]) -> None:
        """Add to the environment whatever makes the runner report, and keep to the selection."""

    def read(self, session: Session, output: str) -> list[RunnerReport]:
        """Read what it reported. The list is empty if it never ran."""


def read_report(path: Path) -> bytes:
    if path.stat().st_size > MAX_REPORT_BYTES:
        raise BadReport(f"it is larger than the limit of {MAX_REPORT_BYTES // 2**20} MiB")
    return path.read_bytes()


def check_test_count(count: int) -> None:
    if count > MAX_REPORTED_TESTS:
        raise BadReport(f"it holds more than the limit of {MAX_REPORTED_TESTS:,} tests")


def json_lines(path: Path) -> Iterator[dict[str, Any]]:
    """A line that a crash cut short is left out."""
    for line in read_report(path).split(b"\n")[:-1]:
        yield json.loads(line.decode(errors="replace"))


def intercept(shim: Path, session: Session, env: dict[str, str]) -> None:
    """Put a script on PATH before the real program of the same name, which THIN_KERNEL_<PROGRAM> then names."""
    program = shim.name
    if real := shutil.which(program, path=env.get("PATH")):
        script = session.folder / f"{program}-bin" / program
        script.parent.mkdir()
        shutil.copyfile(shim, script)
        script.chmod(0o755)
        # Under a kernel that runs this one's tests, the nearest program is already such a script.
        if not real.endswith(f"/{program}-bin/{program}"):
            env[f"THIN_KERNEL_{program.upper()}"] = real
        prepend(env, "PATH", script.parent)


def prepend(env: dict[str, str], name: str, value: str | Path, separator: str = ":") -> None:
    env[name] = f"{value}{separator}{env[name]}" if env.get(name) else str(value)
