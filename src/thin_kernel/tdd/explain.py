"""The findings of the proof: what was seen, and what to do next."""

from collections.abc import Iterator, Sequence

from thin_kernel.findings import ASK_A_PERSON, Finding, Outcome, catalogue, listed
from thin_kernel.languages.shared.results import LoadError, Result
from thin_kernel.process.supervisor import MAX_OUTPUT_BYTES
from thin_kernel.profile.kinds import Kind
from thin_kernel.tdd.analysis import WAIVER_TRAILER, Analysis, NewCase
from thin_kernel.tdd.evidence import Evidence, Run
from thin_kernel.tdd.green import Green
from thin_kernel.tdd.mutation.verdict import JudgedFunction
from thin_kernel.tdd.red import Red, lacks_a_package

_OR_WAIVE = f"If this cannot be tested, add the trailer `{WAIVER_TRAILER}: <reason>` and a person will decide."
_INSTALL = "install it in the project's environment, or set `setup command` in the Profile"
_PROBLEMS = {
    "no-command": (
        "No tests were found that the kernel knows how to run.",
        "Add a test, or set `test command` in the Profile.",
    ),
    "setup-failed": (
        "Set-up `{command}` exited with {exit_code} {where}.",
        "Mend what it reports, or change `setup command` in the Profile.",
    ),
    "runner-missing": (
        "`{command}` needs a program that is not installed.",
        f"Check `test command` in the Profile. If it is right, {_INSTALL}.",
    ),
    "no-report": (
        "`{command}` exited with {exit_code} {where} and left no complete report of its tests.",
        "If it stopped early, mend that, or set `test command` in the Profile to the tests alone. "
        "If the kernel does not know its runner, make `test command` "
        "write JUnit XML or TAP to {{report}}, as in `run-tests --junit {{report}}` or `run-tests --tap > {{report}}`.",
    ),
    "bad-report": (
        "The report of `{command}` {where} cannot be used: {detail}.",
        "Make `test command` in the Profile write one whole report, within the limit.",
    ),
    "timeout": (
        "`{command}` did not finish in time {where}, and was killed. {detail}",
        "Mend the test that hangs, or raise `test timeout` in the Profile.",
    ),
    "memory-limit": (
        "`{command}` took more memory than its limit {where}, and was killed. {detail}",
        "Mend the test that keeps growing, or raise `test memory limit` in the Profile.",
    ),
    "output-limit": (
        f"`{{command}}` printed more than the limit of {MAX_OUTPUT_BYTES // 2**20} MiB {{where}}, "
        "and was killed. {detail}",
        "Make the tests, or `test command` in the Profile, print less.",
    ),
    None: (
        "`{command}` ran no test that passed {where}.",
        "Add a test that runs, or set `test command` in the Profile to one that finds the tests.",
    ),
}
NOT_RED = {"syntax": "a syntax error", "network": "a network failure"}


def problem(run: Run, where: str) -> tuple[str, str]:
    """Say why a run showed nothing, and what the remedy is."""
    message, remedy = (text.format(**dict(run), where=where) for text in _PROBLEMS[run.problem])
    return message.rstrip(), remedy


def inconclusive(run: Run, where: str) -> Finding:
    message, remedy = problem(run, where)
    return Finding(
        catalogue.TDD_INCONCLUSIVE, Outcome.ERROR, message, f"{remedy} {_OR_WAIVE}", output=run.output or None
    )


def not_run(name: str) -> Finding:
    return Finding(
        catalogue.TDD_INCONCLUSIVE, Outcome.ERROR, f"The evidence holds no {name} run.", "Run the proof again."
    )


def not_repeated(red: Red, run: Run | None) -> Finding:
    message = f"{red.id} failed on the base once, but not when it ran again, so it shows nothing."
    remedy = (
        "Make it give the same result each time. If two runs cannot share a machine, set `parallel test runs: off`."
    )
    output = run.output if run else None
    return Finding(
        catalogue.TDD_RED_NOT_REPEATED, Outcome.ERROR, message, remedy, *_place(red.result, red.new_case), output
    )


def about_the_runs(
    analysis: Analysis, evidence: Evidence, green: Green | None, *, is_failing: bool
) -> Iterator[Finding]:
    """Say what a reader should know of the runs, beside the result that they led to."""
    if green and green.failing and not is_failing:
        yield failing(analysis, green)
    yield from flaky(green) if green else ()
    if evidence.outdated:
        message = f"A lock file changed, but the tests ran with what was installed: {listed(evidence.outdated)}."
        remedy = "Install what the lock file says, then run `kernel check`."
        yield Finding(catalogue.TDD_OUTDATED_PACKAGES, Outcome.NOTE, message, remedy)


def failing(analysis: Analysis, green: Green) -> Finding:
    ours = not green.fails_as_the_base
    tests, files = (green.own_failures, green.own_load_errors) if ours else (green.failed, list(green.load_errors))
    path, line = None, None
    if files:
        seen, path = (
            f"{files[0].path or 'The suite'} does not load or compile: {files[0].message}",
            files[0].path or None,
        )
    elif tests:
        seen = (
            f"{listed(test.id for test in tests)} {'fails' if len(tests) == 1 else 'fail'} on head: {tests[0].message}"
        )
        path, line = _place(tests[0], analysis.case_of(tests[0]))
    else:
        seen = f"Every test passed, but `{green.run.command}` exited with {green.run.exit_code}."
    failures: list[Result | LoadError] = [*files, *tests]
    hint = f" If a package is missing, {_INSTALL}." if any(failure.cause == "module" for failure in failures) else ""
    if ours:
        remedy = f"Make the suite pass, commit, then run `kernel check`.{hint}"
        return Finding(catalogue.TDD_FAILING, Outcome.BLOCKED, seen, remedy, path, line, green.run.output)
    message = f"The base fails in the same way, so the change is not the cause. {seen}"
    return Finding(
        catalogue.TDD_BASE_FAILING, Outcome.WAITING, message, ASK_A_PERSON + hint, path, line, green.run.output
    )


def flaky(green: Green) -> Iterator[Finding]:
    if green.flaky:
        message = f"{listed(result.id for result in green.flaky)} failed on head, and passed when it was tried again."
        remedy = "Make it steady. If two runs cannot share a machine, set `parallel test runs: off` in the Profile."
        yield Finding(catalogue.TDD_FLAKY, Outcome.NOTE, message, remedy, *_place(green.flaky[0], None))
    if green.random:
        message = f"{listed(result.id for result in green.random)} fails at random, and this change is not the cause."
        remedy = "Make it steady in a change of its own."
        yield Finding(catalogue.TDD_FLAKY, Outcome.NOTE, message, remedy, *_place(green.random[0], None))


def waived(reason: str) -> Finding:
    return Finding(
        catalogue.TDD_WAIVED, Outcome.WAITING, f"The author asks to go without a red test: {reason}", ASK_A_PERSON
    )


def not_covered(function: JudgedFunction) -> str:
    """Say why a function keeps a change with a plain subject from being a refactor."""
    if function.measure.not_measured:
        return f"whether tests run {function.label} was not measured, since {function.measure.not_measured}"
    return f"no test runs line {function.measure.uncovered[0]} of {function.changed.path}"


def preserved(doubted: Sequence[JudgedFunction] = ()) -> Finding:
    """`doubted` are the functions that keep a refactor from passing in the relaxed mode."""
    message = "The change seems to keep behaviour as it is, and the tests pass on it. No test can prove that."
    if doubted:
        names = listed(function.label for function in doubted)
        message = f"The change seems to keep behaviour as it is, but tests would not notice every fault in {names}."
    remedy = f"{ASK_A_PERSON} They approve the pull request, as `kernel explain tdd-preserved` says."
    return Finding(catalogue.TDD_PRESERVED, Outcome.WAITING, message, remedy)


def unproven(analysis: Analysis, evidence: Evidence, green: Green, not_preserved: str | None) -> Finding:
    refactor = f" It does not count as a refactor: {not_preserved}." if not_preserved else ""
    if analysis.only_takes_away:
        message = f"The change removes or moves code, and no test fails without that.{refactor}"
        remedy = f"Add the trailer `{WAIVER_TRAILER}: <reason>` and a person will decide, or test what callers now get."
        return Finding(
            catalogue.TDD_NO_TEST, Outcome.BLOCKED, message, remedy, analysis.of_kind(Kind.IMPLEMENTATION)[0].path
        )
    if not any(edit.file.new for edit in analysis.test_edits):
        paths = [edit.path for edit in analysis.of_kind(Kind.IMPLEMENTATION)]
        message = f"The change edits {listed(paths)}, and no test fails without it.{refactor}"
        remedy = f"Add a test that fails without the change, then run `kernel check`. {_OR_WAIVE}"
        if advice := next(filter(None, (edit.new.advice_on_tests for edit in analysis.edits if edit.new)), None):
            remedy = f"{advice} {remedy}"
        return Finding(catalogue.TDD_NO_TEST, Outcome.BLOCKED, message, remedy, paths[0])
    new_case = next(iter(analysis.new_cases), None)
    seen, remedy = _why_not_red(analysis, evidence.red, green)
    if evidence.borrowed:
        remedy += f" If the test needs {listed(evidence.borrowed, 2)} built anew, set `setup command` in the Profile."
    path, line = (new_case.path, new_case.case.line) if new_case else (analysis.test_edits[0].path, None)
    return Finding(catalogue.TDD_NEVER_RED, Outcome.BLOCKED, seen + refactor, f"{remedy} {_OR_WAIVE}", path, line)


def _why_not_red(analysis: Analysis, red: Run | None, green: Green) -> tuple[str, str]:
    failures: list[Result | LoadError] = [*red.load_errors, *red.having("failed")] if red else []
    for failure in failures:
        subject = failure.id if isinstance(failure, Result) else failure.path or "The suite"
        cause = "a missing package" if lacks_a_package(failure, analysis) else NOT_RED.get(failure.cause or "")
        if cause:
            seen = f"{subject} fails on the base with {cause}, which never counts as red: {failure.message}"
            return seen, "Make a test fail on the base for the behaviour that it lacks, then run `kernel check`."
        if isinstance(failure, LoadError):
            first = failure.message.partition("\n")[0]
            seen = f"{subject} does not load on the base ({first}), and no new test uses a name that it lacks."
            return seen, "Make a test use what the change adds and assert its result, then run `kernel check`."
    ran = analysis.new_cases_among(green.passed.values())
    if analysis.new_cases and not ran:
        seen = f"{analysis.new_cases[0].case.name} is skipped or not run by `{green.run.command}`, so it shows nothing."
        return seen, (
            "Make the suite run it, then run `kernel check`. "
            "If it needs files that a build makes, set `setup command` in the Profile."
        )
    # Where the kernel cannot tell which tests are new, any that the base did not run may be the one.
    new = [id for id, result in green.passed.items() if not ran or analysis.case_of(result)]
    if red and (unrun := [id for id in new if red.status_of(id) in (None, "skipped") and (ran or not red.narrowed)]):
        state = "skipped" if red.status_of(unrun[0]) else "not run"
        seen = f"{unrun[0]} is {state} on the base, so it does not fail there and shows nothing."
        return seen, "Make it run and fail without your change, then run `kernel check`."
    if retried := [id for id in new if green.passed[id].was_retried and red and red.status_of(id) == "failed"]:
        seen = f"{retried[0]} passes on head only when it is tried again, so it shows nothing."
        return seen, "Make it steady, then run `kernel check`."
    names = list(dict.fromkeys(each.case.name for each in ran))
    if len(names) == 1:
        seen = f"{names[0]} passes without your change, so it shows nothing about it."
        return seen, "Make it assert the new behaviour, then run `kernel check`."
    seen = f"{listed(names) or 'The tests'} pass without your change, so they show nothing about it."
    return seen, "Make one assert the new behaviour, then run `kernel check`."


def _place(result: Result, new_case: NewCase | None) -> tuple[str | None, int | None]:
    return (new_case.path, new_case.case.line) if new_case else (result.path or None, None)
