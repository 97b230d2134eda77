"""A run's record, which lives outside the repository with its worktrees, so that it can go on after a crash."""

import os
from pathlib import Path
from typing import Literal, Self

from pydantic import BaseModel, ValidationError

from thin_kernel.cleave.agent import Agent
from thin_kernel.cleave.model import CleavePlan
from thin_kernel.cleave.verdicts import Reviewed, ReviewLimits
from thin_kernel.findings import Finding, cannot_judge, catalogue
from thin_kernel.git.local import replace_file
from thin_kernel.git.repository import Repository
from thin_kernel.records.brief import short_digest
from thin_kernel.results.cleave import ChildState

FILE = "run.json"
TaskStatus = Literal["done", "unchanged", "undone", "accepted"]


class TaskReport(BaseModel):
    """This is what a child said of one task. Only a person makes it `accepted`."""

    status: TaskStatus
    reason: str = ""


class ChildReport(BaseModel):
    """This is what a child said of its work: its choices by topic, and its tasks by index."""

    decisions: dict[str, str] = {}
    assumptions: dict[str, str] = {}
    tasks: dict[int, TaskReport] = {}
    keeps_behaviour: bool = False


class ChildProgress(BaseModel):
    """This says how one child stands. `start` is what its work is proven against, and `head` what was proven.

    `open_tasks` says why tasks were left open when its work landed, by index.
    """

    state: ChildState = "pending"
    start: str | None = None
    head: str | None = None
    tdd: str | None = None
    seconds: float = 0
    outside_scope: list[str] = []
    report: ChildReport = ChildReport()
    review: Reviewed = Reviewed()
    findings: list[Finding] = []
    open_tasks: dict[int, str] = {}

    @property
    def is_over(self) -> bool:
        return self.state in ("joined", "skipped")


class PushedChild(ChildProgress):
    """This is a child's progress as its pushed branch carries it. Version 1 stated no version."""

    version: Literal[1, 2] = 1


class CleaveRun(BaseModel):
    """This is a run's record.

    `base` is the commit that the run began at, and `target` the branch. `review` is None when there is no review loop.
    Two fields say what the run is about to do, in case it is killed: `new_target` is the branch that it makes in order
    to leave the default one, and `ticks_to_commit` is the digest of the task list as it ticks it.
    Version 2 adds each child's report on its tasks and its behaviour, and its open tasks.
    """

    version: Literal[1, 2] = 2
    id: str
    base: str
    target: str | None = None
    plan: CleavePlan
    agent: Agent
    review: ReviewLimits | None = None
    parts: dict[str, ChildProgress]
    finished: bool = False
    new_target: str | None = None
    ticks_to_commit: str | None = None

    @classmethod
    def read(cls, folder: Path) -> Self:
        try:
            return cls.model_validate_json((folder / FILE).read_bytes())
        except ValidationError:
            remedy = "If a later kernel wrote it, upgrade. Otherwise delete it: the branches hold the work."
            raise cannot_judge(catalogue.RECORD_UNREADABLE, f"{folder / FILE} cannot be read.", remedy) from None

    def save(self, folder: Path) -> None:
        self.version = 2
        folder.mkdir(parents=True, exist_ok=True)
        replace_file(folder / FILE, self.model_dump_json(indent=1).encode())

    def branch(self, child: str) -> str:
        return f"cleave/{self.id}/{child}"


def home_of(repo: Repository) -> Path:
    state = Path(os.environ.get("XDG_STATE_HOME") or Path.home() / ".local/state").resolve()
    return state / "thin-kernel/cleave" / f"{repo.root.name}-{short_digest(str(repo.root), 8)}"


def unfinished_runs(repo: Repository) -> list[CleaveRun]:
    """List the unfinished runs, newest first."""
    files = sorted(home_of(repo).glob(f"*/{FILE}"), key=lambda file: -file.stat().st_mtime_ns)
    return [run for file in files if not (run := CleaveRun.read(file.parent)).finished]
