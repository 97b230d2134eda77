"""From what was measured to the state of each changed function, and the findings. This runs nothing."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from thin_kernel.findings import ASK_A_PERSON, Finding, Outcome, catalogue, listed
from thin_kernel.results.gate import FunctionState, FunctionSummary
from thin_kernel.tdd.analysis import WAIVER_TRAILER, Analysis
from thin_kernel.tdd.evidence import FunctionMeasure, Survivor
from thin_kernel.tdd.mutation.changes import ChangedFunction

FEWEST_SURVIVORS_THAT_BLOCK = 2
_MOST_FINDINGS = 20  # of each kind; `tdd.functions` has the rest
_OR_WAIVE = f"If no test can, add the trailer `{WAIVER_TRAILER}: <reason>` and a person will decide."


@dataclass(frozen=True)
class JudgedFunction:
    """This is a changed function with what was measured of it."""

    changed: ChangedFunction
    measure: FunctionMeasure

    @property
    def state(self) -> FunctionState:
        measure = self.measure
        if self.changed.exemption:
            return "exempt"
        if measure.not_measured:
            return "not-measured"
        if measure.uncovered:
            return "not-covered"
        if not measure.is_reached:
            return "exempt"
        if measure.killed:
            return "tested"
        if measure.untried:
            return "not-measured"
        return "not-asserted" if len(measure.survivors) >= FEWEST_SURVIVORS_THAT_BLOCK else "tested"

    @property
    def reason(self) -> str | None:
        if self.state == "exempt":
            return self.changed.exemption or "it is for another platform"
        if self.state == "not-measured":
            return self.measure.not_measured or "the time for mutants ran out, though tests do run it"
        return None

    @property
    def is_covered(self) -> bool:
        return bool(self.changed.exemption) or not (self.measure.not_measured or self.measure.uncovered)

    @property
    def has_no_survivor(self) -> bool:
        return self.is_covered and not (self.measure.survivors or self.measure.untried)

    @property
    def label(self) -> str:
        function = self.changed.function
        return function.name if function.is_value else f"{function.name}()"

    @property
    def summary(self) -> FunctionSummary:
        measure = self.measure
        survived = len(measure.survivors)
        return FunctionSummary(*self.changed.key, self.state, self.reason, measure.uncovered, measure.killed, survived)


def judge_functions(analysis: Analysis, measures: Sequence[FunctionMeasure] | None) -> list[JudgedFunction]:
    """Join the changed functions with their measures. Evidence from an earlier release has none."""
    by_key = {(each.path, each.name, each.line): each for each in measures or ()}
    judged = []
    for changed in analysis.changed_functions:
        path, name, line = changed.key
        unknown = FunctionMeasure(path=path, name=name, line=line, not_measured="the evidence does not cover it")
        judged.append(JudgedFunction(changed, by_key.get(changed.key, unknown)))
    return judged


def function_findings(
    analysis: Analysis, functions: Sequence[JudgedFunction], outcome: Outcome, command: str = "kernel check"
) -> Iterator[Finding]:
    """Give the findings. `outcome` is that of a function which lacks a test, and `command` what to run next."""
    tests = next((edit.path for edit in analysis.test_edits if edit.file.new and edit.new and edit.new.cases), None)

    def remedy(step: str) -> str:
        if outcome is Outcome.WAITING:
            return ASK_A_PERSON
        advice = f"{step} in {tests}, then run `{command}`." if tests else f"{step}, then run `{command}`."
        return f"{advice} {_OR_WAIVE}" if outcome is Outcome.BLOCKED else advice

    def having(state: FunctionState) -> list[JudgedFunction]:
        return [each for each in functions if each.state == state]

    for each in having("not-covered")[:_MOST_FINDINGS]:
        lines = each.measure.uncovered
        where = f"line{'s' if len(lines) > 1 else ''} {listed(map(str, lines), 12)}"
        message = f"No test runs {where} of {each.label}, which the change wrote."
        step = "Delete what is not needed, and assert what the rest does"
        yield Finding(catalogue.TDD_NOT_COVERED, outcome, message, remedy(step), each.changed.path, lines[0])
    for each in having("not-asserted")[:_MOST_FINDINGS]:
        shown = each.measure.survivors[0]
        message = f"Tests run {each.label}, and still pass when it is broken: {_arrow(shown)}"
        step = "Assert its exact result for a typical input"
        yield Finding(catalogue.TDD_NOT_ASSERTED, outcome, message, remedy(step), each.changed.path, shown.line)
    for each in [each for each in having("tested") if each.measure.survivors][:_MOST_FINDINGS]:
        yield _survivors_note(each)
    yield from _not_measured_notes(having("not-measured"))


def pragma_findings(functions: Sequence[JudgedFunction], outcome: Outcome) -> Iterator[Finding]:
    places = dict.fromkeys((each.changed.path, line) for each in functions for line in each.changed.new_pragmas)
    for path, line in list(places)[:_MOST_FINDINGS]:
        message = "The change adds a mark that leaves changed code out of coverage, so no test is asked for."
        remedy = f"Remove the mark and test the code. If no test can: {ASK_A_PERSON}"
        yield Finding(catalogue.TDD_COVERAGE_PRAGMA, outcome, message, remedy, path, line)


def _survivors_note(function: JudgedFunction) -> Finding:
    survivors = list(dict.fromkeys(function.measure.survivors))
    tests = "The tests" if function.measure.by_whole_suite else "The changed test files"
    message = f"{tests} still pass when {function.label} is broken like this: {'; '.join(map(_arrow, survivors[:3]))}"
    remedy = "If that difference matters, add a test that notices it."
    return Finding(
        catalogue.TDD_MUTANT_SURVIVED, Outcome.NOTE, message, remedy, function.changed.path, survivors[0].line
    )


def _not_measured_notes(functions: Sequence[JudgedFunction]) -> Iterator[Finding]:
    by_reason: dict[str | None, list[JudgedFunction]] = {}
    for each in functions:
        by_reason.setdefault(each.reason, []).append(each)
    for reason, alike in list(by_reason.items())[:_MOST_FINDINGS]:
        message = f"Whether tests check {listed(each.label for each in alike)} was not measured: {reason}."
        remedy = "Read its tests in review."
        yield Finding(
            catalogue.TDD_NOT_MEASURED, Outcome.NOTE, message, remedy, alike[0].changed.path, alike[0].measure.line
        )


def _arrow(survivor: Survivor) -> str:
    return f"`{survivor.before}` -> `{survivor.after}`"
