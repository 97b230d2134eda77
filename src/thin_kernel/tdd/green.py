"""What the GREEN runs show."""

from dataclasses import dataclass

from thin_kernel.languages.shared.results import LoadError, Result
from thin_kernel.tdd.evidence import Evidence, Run


@dataclass(frozen=True)
class Green:
    """This sums up the one or two runs of the suite on head. A test has passed if it passed in either run."""

    run: Run  # the last
    passed: dict[str, Result]
    failed: list[Result]
    flaky: list[Result]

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


def summarise(first: Run, again: Run | None) -> Green:
    runs = [first] if again is None else [first, again]
    passed = {result.id: result for run in runs for result in run.having("passed")}
    failures = {result.id: result for run in runs for result in run.having("failed")}
    failed = [result for id, result in failures.items() if id not in passed]
    return Green(runs[-1], passed, failed, [result for id, result in failures.items() if id in passed])


def green_of(evidence: Evidence) -> Green | None:
    return summarise(evidence.green, evidence.green_again) if evidence.green else None
