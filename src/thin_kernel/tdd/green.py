"""What the GREEN runs show."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass, field, replace

from thin_kernel.languages.shared.results import LoadError, Result
from thin_kernel.tdd.evidence import Evidence, Run


@dataclass(frozen=True)
class Green:
    """This sums up the one or two runs of the suite on head. A test has passed if it passed in either run.

    `random` tests fail at random whatever the change does, so they count as neither passed nor failed.
    """

    run: Run  # the last
    passed: dict[str, Result]
    failed: list[Result]
    flaky: list[Result]
    random: list[Result] = field(default_factory=list)
    base: Run | None = None

    @property
    def load_errors(self) -> tuple[LoadError, ...]:
        return self.run.load_errors

    @property
    def failing(self) -> bool:
        if self.run.problem:
            return False
        return bool(self.failed or self.load_errors) or self.fails_beside_its_tests

    @property
    def fails_beside_its_tests(self) -> bool:
        """Tell whether the command failed though no test did, as with a coverage floor, a linter or a crash at exit."""
        return bool(self.passed and self.run.exit_code and not self.run.having("failed") and not self.load_errors)

    @property
    def holds(self) -> bool:
        return bool(self.passed) and not self.run.problem and not self.failing

    @property
    def own_failures(self) -> list[Result]:
        """List the failed tests that do not fail on the base."""
        return [result for result in self.failed if not self.base or self.base.status_of(result.id) != "failed"]

    @property
    def own_load_errors(self) -> list[LoadError]:
        known = {(error.path, error.cause) for error in self.base.load_errors} if self.base else set()
        return [error for error in self.load_errors if (error.path, error.cause) not in known]

    @property
    def fails_as_the_base(self) -> bool:
        """Tell whether the suite fails, and only in ways in which the base's fails too."""
        base = self.base
        is_new = self.fails_beside_its_tests and not (
            base and base.exit_code and base.results and not base.having("failed")
        )
        return self.failing and not (self.own_failures or self.own_load_errors or is_new)

    @property
    def has_sound_tests(self) -> bool:
        """Tell whether the proof can go on, with the tests that pass."""
        return self.holds or (bool(self.passed) and self.fails_as_the_base)

    def with_retries(self, retries: Sequence[Run], unrelated: Collection[str]) -> "Green":
        """Set apart each test that both passed and failed, if the change is not the cause.

        A failed test must have passed under the same conditions. One that passed was repeated only if it was red.
        """
        own = {result.id for result in self.own_failures}.difference(unrelated)

        def is_random(id: str) -> bool:
            alone = {run.status_of(id) for run in retries if run.narrowed}
            in_suite = {run.status_of(id) for run in retries if not run.narrowed}
            return id not in own and ("passed" in in_suite or {"passed", "failed"} <= alone)

        random = [result for result in self.failed if is_random(result.id)]
        failed = [result for result in self.failed if result not in random]
        lucky = {result.id: result for run in retries for result in run.having("failed") if result.id in self.passed}
        passed = {id: result for id, result in self.passed.items() if id not in lucky}
        flaky = [result for result in self.flaky if result.id not in lucky]
        return replace(self, passed=passed, failed=failed, flaky=flaky, random=[*self.random, *random, *lucky.values()])


def summarise(first: Run, again: Run | None, base: Run | None = None) -> Green:
    runs = [first] if again is None else [first, again]
    passed = {result.id: result for run in runs for result in run.having("passed")}
    failures = {result.id: result for run in runs for result in run.having("failed")}
    failed = [result for id, result in failures.items() if id not in passed]
    flaky = [failures.get(id, result) for id, result in passed.items() if id in failures or result.was_retried]
    return Green(runs[-1], passed, failed, flaky, base=base)


def green_of(evidence: Evidence) -> Green | None:
    if evidence.green is None:
        return None
    green = summarise(evidence.green, evidence.green_again, evidence.base)
    return green.with_retries(evidence.retries, evidence.unrelated)
