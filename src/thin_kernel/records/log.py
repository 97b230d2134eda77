"""A Task's log: its one comment, which holds its checkpoints, counters and review. It never decides the check."""

from collections.abc import Callable, Collection, Iterator
from typing import Literal

from pydantic import BaseModel, Field

from thin_kernel.findings import cannot_judge, catalogue, listed
from thin_kernel.github.client import Client
from thin_kernel.github.model import Issue
from thin_kernel.languages.shared.results import TestIds
from thin_kernel.records.marker import Record
from thin_kernel.records.thread import Thread
from thin_kernel.render.text import code
from thin_kernel.results.flow import Checkpoint
from thin_kernel.results.review import ReviewVerdict

MAX_CHARACTERS = 65_536
_MOST_TRIES = 3


class Cycle(BaseModel):
    """A cycle is one RED and its GREEN.

    `criteria` are keys. `tests` is the digest of the test files at RED, and `code` of the rest at GREEN. `seen` marks
    the tests that GREEN ran, and `red` some of those that this cycle was the first to prove.
    """

    number: int
    criteria: list[str]
    tests: str
    code: str = ""
    seen: list[str] = []
    red: list[str] = []
    green: bool = False


class KeptBehaviour(BaseModel):
    """These criteria held before the Task, and these tests show that they still do. `criteria` are keys."""

    criteria: list[str]
    tests: TestIds


class Judged(BaseModel):
    head: str
    outcome: str
    tdd: str | None


class TaskLog(Record):
    """This holds a Task's checkpoints, counters and review.

    `regression` is the last tree that passed, and `submitted` the last head that was let through. The counters run from
    the person's answer whose comment is `retried`. `refused` says why the last submit was.

    Version 2 adds `kept`, and `proved`, which names the red tests of the last submit. A log with neither is written as
    version 1, so that a newer judge takes no log away from an older kernel.
    """

    kind = "log"
    version: Literal[1, 2] = 1
    baseline: str | None = None
    checkpoints: list[Checkpoint] = []
    dropped: int = 0
    cycles: list[Cycle] = []
    regression: str | None = None
    submitted: str | None = None
    refused: str | None = None
    review: ReviewVerdict | None = None
    judged: Judged | None = None
    retried: int = 0
    refusals: int = 0
    failed_heads: list[str] = []
    blocked_heads: list[str] = []
    kept: list[KeptBehaviour] = Field(default=[], exclude_if=lambda kept: not kept)
    proved: TestIds = Field(default={}, exclude_if=lambda proved: not proved)

    def add(self, row: Checkpoint) -> None:
        """Add a row, unless it only repeats the last."""
        self.checkpoints += [] if self.checkpoints[-1:] == [row] else [row]

    def keeps(self, key: str) -> bool:
        return any(key in each.criteria for each in self.kept)

    def forget(self, keys: Collection[str]) -> None:
        """Take these criteria from the cycles and the kept behaviour that have them, and drop what then has none."""
        for cycle in self.cycles:
            cycle.criteria = [key for key in cycle.criteria if key not in keys]
        for kept in self.kept:
            kept.criteria = [key for key in kept.criteria if key not in keys]
        self.cycles = [each for each in self.cycles if each.criteria]
        self.kept = [each for each in self.kept if each.criteria]

    def covers(self, key: str) -> int | None:
        """Find the cycle that took a criterion from red to green."""
        return next((cycle.number for cycle in self.cycles if cycle.green and key in cycle.criteria), None)


def log_in(thread: Thread) -> TaskLog:
    log = next((record for _, record in thread.records(TaskLog)), TaskLog())
    if (answer := thread.last_answer("retry")) > log.retried:
        log.retried, log.refusals, log.failed_heads, log.blocked_heads = answer, 0, [], []
    return log


def update_log(client: Client, issue: Issue, edit: Callable[[TaskLog], None], *, read_back: bool = True) -> TaskLog:
    """Edit a Task's log.

    GitHub cannot write a comment on a condition, so the log is read just before, and again after. `edit` is repeated
    only when another machine's write, from an older reading, has undone it.
    """
    thread = Thread.read(client, issue)
    for _ in range(_MOST_TRIES):
        before, log = log_in(thread), log_in(thread)
        edit(log)
        if log == before:
            return log
        thread.keep(TaskLog, as_body(log))
        if not read_back:
            return log
        thread = Thread.read(client, issue)
        now = log_in(thread)
        if any(getattr(now, name) == value != getattr(before, name) for name, value in log):
            return now
    raise cannot_judge(
        catalogue.GITHUB_FAILED, f"The log on #{issue.number} keeps being written over.", "Run this again."
    )


def as_body(log: TaskLog) -> str:
    """Write the log's comment. The oldest rows make room, and what they showed stays in the cycles."""
    log.version = 2 if log.kept or log.proved else 1
    while True:
        body = "\n".join([log.as_comment(), *_lines(log)])
        if len(body) <= MAX_CHARACTERS or not log.checkpoints:
            return body
        del log.checkpoints[0]
        log.dropped += 1


def _lines(log: TaskLog) -> Iterator[str]:
    yield "### Checkpoints\n"
    if log.checkpoints:
        yield "| Phase | Criteria | Cycle | Command | Exit code | Failure kind | Tree | Status |"
        yield "|---" * 8 + "|"
    for row in log.checkpoints:
        command = code(row.command).replace("|", "\\|")
        cells = (row.phase, ", ".join(map(str, row.criteria)), row.cycle, command, row.exit_code, row.kind)
        shown = ("" if cell is None else str(cell) for cell in (*cells, code(row.tree[:12]), row.status))
        yield f"| {' | '.join(shown)} |"
    yield ""
    if log.dropped:
        yield f"- {log.dropped:,} earlier rows no longer fit."
    if log.baseline:
        yield f"- Baseline: {code(log.baseline[:12])}"
    if kept := [name for each in log.kept for names in each.tests.values() for name in names]:
        yield f"- Tests of kept behaviour: {listed(map(code, kept))}"
    if log.refused:
        yield f"- The last submit was refused: {code(log.refused)}"
    if review := log.review:
        yield f"- Review of {code(review.head[:12])}: specification {review.specification}, quality {review.quality}"
    if judged := log.judged:
        yield f"- The judge, of {code(judged.head[:12])}: {judged.outcome}, TDD {judged.tdd or 'not computed'}"
