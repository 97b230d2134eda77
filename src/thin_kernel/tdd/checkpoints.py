"""The proof one step at a time, for work in progress. RED may come before any of the implementation is written."""

import re
from collections.abc import Collection, Iterator
from concurrent.futures import wait
from dataclasses import dataclass, replace

from thin_kernel.findings import Finding, Outcome, catalogue, listed
from thin_kernel.languages import layout
from thin_kernel.languages.shared.results import LoadError, Result
from thin_kernel.process.supervisor import Usage
from thin_kernel.profile.kinds import Kind
from thin_kernel.records.brief import short_digest
from thin_kernel.results.gate import RedKind
from thin_kernel.tdd import explain, runaways
from thin_kernel.tdd.analysis import Analysis, NewCase
from thin_kernel.tdd.evidence import Run
from thin_kernel.tdd.green import Green, summarise
from thin_kernel.tdd.mutation.shortcuts import shortcut_findings
from thin_kernel.tdd.mutation.verdict import function_findings, judge_functions, pragma_findings
from thin_kernel.tdd.red import lacks_a_package, missing_module, red_in, red_kind
from thin_kernel.tdd.runs import Runs, deserves_another_try
from thin_kernel.tdd.selection import affected_tests
from thin_kernel.tdd.unsteady import retry_failures

AS_KEPT = "kernel tdd green --kept N"
_WRITE_ONE = (
    "Write a test that asserts the missing behaviour, then run `kernel tdd red` again. "
    f"If the criterion holds already, write a test that shows it, and run `{AS_KEPT}`."
)


@dataclass(frozen=True)
class CheckpointResult:
    """This is what one checkpoint showed.

    `red` pairs each red test's id with its kind of failure, and `seen` holds the marks of the tests that passed.
    """

    run: Run
    findings: tuple[Finding, ...] = ()
    red: tuple[tuple[str, RedKind], ...] = ()
    seen: tuple[str, ...] = ()


def tests_digest(analysis: Analysis) -> str:
    """Digest every test that differs from the baseline's, leaving out any implementation in the same file."""
    parts = [
        (edit.path, edit.file.new if edit.kind is Kind.TEST or not edit.new else [c.digest for c in edit.new.cases])
        for edit in analysis.test_edits
    ]
    return short_digest(repr(parts), 16)


def code_digest(analysis: Analysis) -> str:
    return short_digest(repr([(edit.path, edit.file.new) for edit in analysis.of_kind(Kind.IMPLEMENTATION)]), 12)


def red_step(runs: Runs, earlier: Collection[str]) -> CheckpointResult:
    """Run the RED checkpoint: a new test must fail on the baseline's implementation.

    `earlier` marks the tests of other cycles, which still fail on the baseline and show nothing new.
    """
    analysis, run = runs.analysis, _red_before_green(runs)
    if run.problem:
        return CheckpointResult(run, (explain.inconclusive(run, "on the baseline"),))
    failures: list[Result | LoadError] = [*run.load_errors, *filter(analysis.case_of, run.having("failed"))]
    for failure in failures:
        cause = "a missing package" if _is_a_package(failure, analysis) else explain.NOT_RED.get(failure.cause or "")
        if cause:
            subject = failure.id if isinstance(failure, Result) else failure.path or "The suite"
            message = f"{subject} fails with {cause}, and not for missing behaviour: {failure.message}"
            return _not_red(run, message, "Mend that, then run `kernel tdd red` again.")
    found = list(_failures(run, analysis))
    if new := tuple((id, kind) for id, kind, mark in found if mark not in earlier):
        return CheckpointResult(run, red=new)
    if found:
        message = f"Only tests of earlier cycles fail on the baseline: {listed(id for id, _, _ in found)}."
        return _not_red(run, message, _WRITE_ONE)
    return _not_red(run, "No test fails on the baseline's implementation, so none shows missing behaviour.", _WRITE_ONE)


def green_step(runs: Runs, earlier: Collection[str], last_code: str) -> CheckpointResult:
    """Run the GREEN checkpoint, and RED again: only now is it known whether the change adds what the tests lacked.

    A file that cannot load on the baseline hides whether its new test would fail there. That test is believed if
    the implementation differs from the last cycle's, whose digest is `last_code`.
    """
    analysis, change = runs.analysis, runs.analysis.change
    head = runs.workspace.fresh_tree("green", change.head, {}, change.head_commit)
    execution = head.execute("running the same tests on the working tree", affected_tests(analysis))
    run = execution.run
    if run.problem:
        return CheckpointResult(run, (explain.inconclusive(run, "on the working tree"),))
    green = summarise(run, None)
    runs.scale_red_to(execution.usage)
    attempt = runs.with_runaways(runs.start_red().aligned_with(run), green, execution.usage)
    new_results = [result for result in run.results if analysis.case_of(result)]
    red = red_in(attempt.run, analysis, green)
    if run.load_errors or any(result.status == "failed" for result in new_results) or (green.failed and not red):
        return CheckpointResult(run, (_failing(analysis, green, "green"),))
    were_red = [result.id for result in attempt.run.having("failed") if analysis.case_of(result)]
    if unrun := [id for id in were_red if run.status_of(id) == "skipped"]:
        message = f"{listed(unrun)} failed in RED, and is skipped now."
        return CheckpointResult(
            run, (Finding(catalogue.TDD_FAILING, Outcome.BLOCKED, message, "Make it run and pass."),)
        )
    own = [each for each in red if _mark(each.id, each.new_case) not in earlier]
    if not red or (not own and code_digest(analysis) == last_code):
        message = "The tests pass, but no new one fails on the baseline for what the implementation has gained."
        return _not_red(run, message, _WRITE_ONE)
    findings = _of_functions(runs, green, execution.usage)
    if any(finding.outcome is Outcome.BLOCKED for finding in findings):
        return CheckpointResult(run, findings)
    passed = [*(each.result for each in red), *new_results]
    marks = [
        mark for result in passed for mark in (_mark(result.id, analysis.case_of(result)), _case_mark(result, analysis))
    ]
    return CheckpointResult(run, findings, tuple((each.id, each.kind) for each in own), tuple(dict.fromkeys(marks)))


def regression_step(runs: Runs) -> CheckpointResult:
    change = runs.analysis.change
    head = runs.workspace.fresh_tree("green", change.head, {}, change.head_commit)
    first = head.run("running the whole suite on the working tree")
    again = None
    if deserves_another_try(first, crowded=False):
        again = head.run("running it again, to see whether the failure repeats")
    green = summarise(first, again)
    if green.failing:
        tree = runs.workspace.fresh_tree("base", change.base, {}, change.base_commit)
        base = tree.run("running the baseline's own suite, to see whether it fails too")
        green = summarise(first, again, base)
        retries = retry_failures(runs.analysis, head, green)
        green = green.with_retries(retries.runs, retries.unrelated)
    if green.failing:
        return CheckpointResult(green.run, (_failing(runs.analysis, green, "regression"),))
    if not green.holds:
        return CheckpointResult(green.run, (explain.inconclusive(green.run, "on the working tree"),))
    return CheckpointResult(green.run, tuple(explain.flaky(green)))


def _of_functions(runs: Runs, green: Green, needed: Usage) -> tuple[Finding, ...]:
    """Give the findings that the gate will give on the changed functions. What needs a person is only a note here."""
    analysis, measurement = runs.analysis, runs.measurement()
    if measurement is None:
        return ()
    functions = judge_functions(analysis, measurement.finish(green, needed.seconds))
    blocks = runs.workspace.settings.profile.mutation_check == "require" and not analysis.waiver
    lacking = function_findings(analysis, functions, Outcome.BLOCKED if blocks else Outcome.NOTE, "kernel tdd green")
    return (
        *lacking,
        *pragma_findings(functions, Outcome.NOTE),
        *shortcut_findings(functions, analysis.change.head, Outcome.NOTE),
    )


def _red_before_green(runs: Runs) -> Run:
    """Run RED with no GREEN to scale its deadline from. If it lasts, the baseline's own suite stands in for GREEN."""
    change, needed = runs.analysis.change, Usage()
    with runs.second_thread() as beside:
        started = beside.submit(runs.start_red)
        if runs.workspace.settings.profile.parallel_test_runs and wait([started], runaways.SPARE_SECONDS).not_done:
            baseline = runs.workspace.fresh_tree("base", change.base, {}, change.base_commit)
            needed = baseline.execute("timing the baseline's own suite").usage
            runs.scale_red_to(needed)
        attempt = started.result()
    run = attempt.run
    if not runaways.ran_away(attempt.execution, needed):
        return run
    if run.having("failed"):
        return run.model_copy(update={"problem": None})
    ended = {(result.path, result.name) for result in run.results}
    unreported = [
        Result(id=f"{new.path}::{new.case.name}", path=new.path, name=new.case.name, status="failed")
        for new in runs.analysis.new_cases
        if (new.path, new.case.name) not in ended
    ]
    return runaways.blaming(run, unreported) if unreported else run


def _failures(run: Run, analysis: Analysis) -> Iterator[tuple[str, RedKind, str]]:
    """Yield the id, the kind and the mark of each test that fails, or cannot load, for want of some behaviour."""
    for result in run.having("failed"):
        if kind := "exception" if result.cause == "module" else red_kind(result, analysis):
            yield result.id, kind, _mark(result.id, analysis.case_of(result))
    for new in analysis.new_cases:
        in_a_new_file = new.edit.kind is Kind.IMPLEMENTATION and not new.edit.file.old
        if in_a_new_file or any(error.covers(new.path) and _wants_a_name(error) for error in run.load_errors):
            yield f"{new.path}::{new.case.name}", "missing", _mark("", new)
    if not analysis.new_cases:
        yield from ((error.path, "missing", "") for error in run.load_errors if _wants_a_name(error))


def _wants_a_name(error: LoadError) -> bool:
    return error.cause in ("name", "module", "compile")


def _is_a_package(failure: Result | LoadError, analysis: Analysis) -> bool:
    """Tell whether a missing module can only be a third party's, and not one that is still to be written."""
    if not lacks_a_package(failure, analysis) or not (name := missing_module(failure)):
        return False
    head = analysis.change.head
    first = re.split(r"[./]", name.lstrip("@"))[0]
    if not first or first in ("~", "#") or any(first == folder.rpartition("/")[2] for folder in head.folders):
        return False
    if (by_its_spelling := layout.conventions_of(failure.path).names_a_third_party(name)) is not None:
        return by_its_spelling
    declared = re.compile(
        rf"""(?im)(?:^|(?<!name = )["']){re.escape(first).replace("_", "[-_]")}(?:["'\[<>=~;]|$| [<>=~])"""
    )
    return any(declared.search(head.text(path)) for path in head.entries if layout.is_manifest(path))


def _mark(id: str, new_case: NewCase | None) -> str:
    return short_digest(repr((id, new_case and (new_case.path, new_case.case.name, new_case.case.digest))), 6)


def _case_mark(result: Result, analysis: Analysis) -> str:
    """Return the mark that a test has when its file does not load, so that no runner gives the test an id."""
    new_case = analysis.case_of(result)
    return _mark("" if new_case else result.id, new_case)


def _not_red(run: Run, message: str, remedy: str) -> CheckpointResult:
    return CheckpointResult(
        run, (Finding(catalogue.CHECKPOINT_NOT_RED, Outcome.BLOCKED, message, remedy, output=run.output or None),)
    )


def _failing(analysis: Analysis, green: Green, phase: str) -> Finding:
    finding = explain.failing(analysis, green)
    if finding.outcome is Outcome.WAITING:
        return replace(finding, outcome=Outcome.NOTE, next="Go on. A person will decide on the pull request.")
    return replace(finding, next=f"Make it pass, then run `kernel tdd {phase}` again.")
