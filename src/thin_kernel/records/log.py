"""A Task's log: its one comment, which holds its checkpoints, counters and review. It never decides the check."""

from collections.abc import Callable, Iterator
from typing import Literal

from pydantic import BaseModel

from thin_kernel.findings import cannot_judge, catalogue
from thin_kernel.github.client import Client
from thin_kernel.github.model import Issue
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


class Judged(BaseModel):
    head: str
    outcome: str
    tdd: str | None


class TaskLog(Record):
    """This holds a Task's checkpoints, counters and review.

    `regression` is the last tree that passed, and `submitted` the last head that was let through. The counters run from
    the person's answer whose comment is `retried`. `refused` says why the last submit was.
    """

    kind = "log"
    version: Literal[1] = 1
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
    if log.refused:
        yield f"- The last submit was refused: {code(log.refused)}"
    if review := log.review:
        yield f"- Review of {code(review.head[:12])}: specification {review.specification}, quality {review.quality}"
    if judged := log.judged:
        yield f"- The judge, of {code(judged.head[:12])}: {judged.outcome}, TDD {judged.tdd or 'not computed'}"
