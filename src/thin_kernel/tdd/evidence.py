"""Evidence: what the runs showed, as one versioned value that holds no judgement."""

from functools import cached_property
from typing import Literal

from pydantic import Field

from thin_kernel.languages.shared.results import LoadError, Result, Status, Value

MOST_TESTS_NAMED, LONGEST_TEST_NAME = 5, 300

Problem = Literal[
    "no-command", "setup-failed", "runner-missing", "no-report", "bad-report", "timeout", "memory-limit", "output-limit"
]


class Run(Value):
    """One run of a command in one tree. A test that it does not list neither passed nor failed."""

    tree: str
    command: str
    exit_code: int | None = None
    problem: Problem | None = None
    detail: str = ""
    narrowed: bool = False
    results: tuple[Result, ...] = ()
    load_errors: tuple[LoadError, ...] = ()
    output: str = ""

    @cached_property
    def by_id(self) -> dict[str, Result]:
        return {result.id: result for result in self.results}

    def having(self, status: Status) -> list[Result]:
        return [result for result in self.results if result.status == status]

    def status_of(self, id: str) -> Status | None:
        return self.by_id[id].status if id in self.by_id else None

    @property
    def was_stopped(self) -> bool:
        """Tell whether the kernel killed the run for passing a limit."""
        return self.problem in ("timeout", "memory-limit", "output-limit")

    @property
    def clean(self) -> bool:
        return not (self.problem or self.exit_code or self.load_errors or self.having("failed"))


class Survivor(Value):
    """The tests passed with this line altered."""

    line: int
    before: str
    after: str


class NamedTest(Value):
    """This is a test by the path and the name that its runner reported. The rows of a table are one test."""

    path: str = Field(max_length=LONGEST_TEST_NAME)
    name: str = Field(max_length=LONGEST_TEST_NAME)


class FunctionMeasure(Value):
    """This is what runs with probes and mutants showed of one changed function, unless `not_measured` says why not."""

    path: str
    name: str
    line: int
    not_measured: str | None = None
    is_reached: bool = True  # whether any test ran any of its changed statements
    uncovered: tuple[int, ...] = ()  # the lines of changed statements that no test ran
    killed: int = 0
    untried: int = 0
    survivors: tuple[Survivor, ...] = ()
    by_whole_suite: bool = False  # or else by the changed test files alone
    # A few tests that failed on one of its mutants, and a few that ran its changed statements, where a runner said.
    # Those that the change wrote come first.
    killed_by: tuple[NamedTest, ...] = Field(default=(), max_length=MOST_TESTS_NAMED)
    reached_by: tuple[NamedTest, ...] = Field(default=(), max_length=MOST_TESTS_NAMED)


class Evidence(Value):
    """A run is None when the proof did not need it.

    Version 2 adds `functions` and the problem `memory-limit`. Its `profile_digest` also covers `test memory limit` and
    `mutation check`. Version 3 adds `retries`, `unrelated`, `outdated`, a result's `was_retried`, and a function's
    `killed_by` and `reached_by`. Its digest covers `risk exemptions` and the keys of the review policy.
    """

    version: Literal[1, 2, 3] = 3
    base_tree: str
    head_tree: str
    profile_digest: str
    borrowed: tuple[str, ...] = ()  # git-ignored files that every tree took from the checkout
    outdated: tuple[str, ...] = ()  # packages that are installed at another version than the change locks
    green: Run | None = None  # the whole suite on head
    green_again: Run | None = None  # the same, after a failure
    base: Run | None = None  # the base's own suite, after head failed twice
    retries: tuple[Run, ...] = ()  # on head again: the tests that failed twice, or that may be red by chance
    unrelated: tuple[str, ...] = ()  # the ids of those among them that run none of the changed code
    red: Run | None = None  # head's tests on the base's implementation
    red_again: Run | None = None  # the red ones once more, with nothing else running
    red_on_head: Run | None = None  # a narrowed selection on head, to show that narrowing did not make it fail
    old: Run | None = None  # the base's tests on head's implementation
    functions: tuple[FunctionMeasure, ...] = ()
