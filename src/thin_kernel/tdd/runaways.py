"""Tests that end on head and run away on the base, as the test of a fix for an endless loop does."""

from thin_kernel.languages.shared.results import Result
from thin_kernel.languages.shared.runner import Selection
from thin_kernel.process.supervisor import Limits, Usage
from thin_kernel.tdd.analysis import Analysis
from thin_kernel.tdd.evidence import Run
from thin_kernel.tdd.green import Green
from thin_kernel.tdd.matching import reported_name, scopes
from thin_kernel.tdd.red import red_in
from thin_kernel.tdd.reports import Execution, never_ended

SPARE_SECONDS = 10.0
SPARE_MEMORY = 2**30
_TIMES_GREEN = 3
_CLEAR_MARGIN = 2


def red_limits(green: Usage, profile: Limits) -> Limits:
    """Scale what a run on the base may take from what the whole suite took on head, within the Profile's limits."""
    return Limits(
        seconds=min(profile.seconds, _TIMES_GREEN * green.seconds + SPARE_SECONDS),
        memory=min(profile.memory, _TIMES_GREEN * green.memory + SPARE_MEMORY),
    )


def ran_away(execution: Execution, green: Usage) -> bool:
    """Tell whether a run was stopped far beyond what GREEN needed.

    A suite that is near a limit may pass that limit by chance.
    """
    usage = execution.usage
    taken_and_needed = {
        "timeout": (usage.seconds, green.seconds),
        "memory-limit": (usage.memory, green.memory),
        "output-limit": (usage.output, green.output),
    }
    taken, needed = taken_and_needed.get(execution.run.problem or "", (0, 0))
    return taken > _CLEAR_MARGIN * needed


def with_reported_failures(run: Run, analysis: Analysis, green: Green) -> Run | None:
    """Accept a stopped run's results if they already hold a red test, which may be the test that ran away."""
    readable = run.model_copy(update={"problem": None})
    return readable if red_in(readable, analysis, green) else None


def suspects(run: Run, selection: Selection | None, analysis: Analysis, green: Green) -> list[Result]:
    """List the selected tests of changed files that a stopped run gave no result for, as GREEN reported them."""
    wanted = selection or dict.fromkeys(edit.path for edit in analysis.test_edits)
    whole = {scope for path, names in wanted.items() if not names for scope in scopes(path)}
    named = {(scope, name) for path, names in wanted.items() for name in names or () for scope in scopes(path)}
    return [
        result
        for result in green.passed.values()
        if result.path and result.id not in run.by_id and (result.path in whole or reported_name(result) in named)
    ]


def one_at_a_time(unreported: list[Result], analysis: Analysis) -> list[Selection]:
    """Select each of these tests by itself, where the change wrote it and its name is plain."""
    cases = (new for result in unreported if (new := analysis.case_of(result)) and new.case.literal_name)
    distinct = dict.fromkeys((new.path, new.case.name) for new in cases)
    return [{path: frozenset([name])} for path, name in distinct]


def blaming(run: Run, unreported: list[Result]) -> Run:
    """Record that these tests did not end, for a runner that does not say which test it is in."""
    results = (*run.results, *map(never_ended, unreported))
    # A copy would keep the index of the earlier results.
    return Run(**run.model_dump(exclude={"problem", "results"}), results=results)
