"""From what the runners reported and how the command ended, to one Run."""

import re
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field

from thin_kernel.findings import listed
from thin_kernel.languages.shared.causes import blame_loading, loading_failures, shows_a_missing_runner
from thin_kernel.languages.shared.results import Fate, LoadError, Result
from thin_kernel.languages.shared.runner import BadReport, Runner, RunnerReport, Session
from thin_kernel.process.supervisor import CommandResult, Usage
from thin_kernel.syntax.shell import simple_commands
from thin_kernel.tdd.evidence import Problem, Run

KEPT_LINES = 40
KEPT_CHARACTERS = 4000
_COLOUR = re.compile(r"\x1b\[[0-9;?]*[A-Za-z]")
_UNREADABLE = (BadReport, ValueError, KeyError, TypeError)
_WORSE = {"skipped": 0, "passed": 1, "failed": 2}


@dataclass(frozen=True)
class Execution:
    """An execution is a run with what it took, and with what only the mutation check needs. Evidence keeps the run.

    `languages` names those whose own runners reported, and `output` is whole. The rest is as in `RunnerReport`.
    """

    run: Run
    usage: Usage = field(default_factory=Usage)
    languages: frozenset[str] = frozenset()
    output: str = ""
    can_fork: bool = False
    fates: Mapping[int, Fate] = field(default_factory=dict)
    killers: Mapping[int, int] = field(default_factory=dict)


def read_execution(
    tree: str, session: Session, runners: Mapping[Runner, str], ended: CommandResult, *, is_mixed: bool
) -> Execution:
    """`runners` holds the name of each runner's language. A tree that `is_mixed` has one side's tests on the other."""
    output = _COLOUR.sub("", ended.output)
    run = Run(
        tree=tree,
        command=session.command,
        exit_code=ended.exit_code,
        problem=ended.limit,
        narrowed=session.selection is not None,
        output=_portable(tail(output), session),
    )
    try:
        known = {runner: runner.read(session, output) for runner in runners if not runner.IS_GENERIC}
        reports = _with_generic_reports([each for own in known.values() for each in own], session, runners, output)
    except _UNREADABLE as error:
        unread = {} if ended.limit else {"problem": "bad-report", "detail": str(error)[:200]}
        return Execution(run.model_copy(update=unread), ended.usage)
    run = _stopped(run, session, reports) if ended.limit else _finished(run, session, reports)
    if is_mixed and run.exit_code and run.problem in (None, "no-report") and not any(known.values()):
        run = _with_printed_load_errors(run, output, session)
    return Execution(
        run,
        ended.usage,
        frozenset(runners[runner] for runner, own in known.items() if own),
        "".join(report.output for report in reports) or output,
        any(report.can_fork for report in reports),
        {number: fate for report in reports for number, fate in report.fates.items()},
        {number: position for report in reports for number, position in report.killers.items()},
    )


def _finished(run: Run, session: Session, reports: list[RunnerReport]) -> Run:
    results = _distinct([result for report in reports for result in _last_tries(report, run)], session)
    errors = dict.fromkeys(
        error.model_copy(update={"message": _portable(error.message, session)})
        for report in reports
        for error in report.load_errors
    )
    readable = _portable(tail("".join(report.output for report in reports)), session) or run.output
    return run.model_copy(
        update={"results": results, "load_errors": tuple(errors), "problem": _problem(run, reports), "output": readable}
    )


def _with_printed_load_errors(run: Run, output: str, session: Session) -> Run:
    """A report has no place for a file that did not load, and may not be written at all, so go by what was printed."""
    messages = dict.fromkeys(_portable(line, session) for line in loading_failures(output))
    errors = tuple(LoadError(path="", cause=blame_loading(message), message=message) for message in messages)
    return run.model_copy(update={"load_errors": errors, "problem": None}) if errors else run


def _last_tries(report: RunnerReport, run: Run) -> list[Result]:
    """Drop a test's failures if it passed afterwards and the command succeeded, since its runner has retried it."""
    if run.exit_code or not report.lists_retries:
        return report.results
    last = {result.id: result for result in report.results}
    failed = {result.id for result in report.results if result.status == "failed"}
    recovered = {id: last[id].model_copy(update={"was_retried": True}) for id in failed if last[id].status == "passed"}
    return [recovered.get(result.id, result) for result in report.results]


def _stopped(run: Run, session: Session, reports: list[RunnerReport]) -> Run:
    """Keep what a run had reported when it passed a limit. The tests that were running fail with a time-out."""
    running = {id for report in reports for id in report.running}
    results = [
        never_ended(result) if result.id in running else result for report in reports for result in report.results
    ]
    detail = f"It was running {_portable(listed(sorted(running), 3), session)}." if running else ""
    return run.model_copy(update={"results": _distinct(results, session), "detail": detail})


def never_ended(result: Result) -> Result:
    return result.model_copy(update={"status": "failed", "cause": "timeout", "message": "It did not end."})


def _with_generic_reports(
    known: list[RunnerReport], session: Session, runners: Iterable[Runner], output: str
) -> list[RunnerReport]:
    """Add the reports that any program may write to those of the known runners.

    A known runner's report is the richer, so `{report}` adds only what other commands may have run.
    """
    generic = [runner for runner in runners if runner.IS_GENERIC]
    if not known:
        return [report for runner in generic for report in runner.read(session, output)]
    if len(simple_commands(session.command)) == 1:
        return known
    names = {result.name for report in known for result in report.results}
    # What the command printed is left out, since a known runner may print its own report too.
    written = [report for runner in generic for report in runner.read(session, "")]
    return known + [report for report in written if names.isdisjoint(result.name for result in report.results)]


def tail(output: str) -> str:
    return "\n".join(_COLOUR.sub("", output[-KEPT_CHARACTERS:]).rstrip().split("\n")[-KEPT_LINES:])


def _problem(run: Run, reports: list[RunnerReport]) -> Problem | None:
    if not reports:
        return "runner-missing" if run.exit_code and shows_a_missing_runner(run.output) else "no-report"
    # A runner that dies in a test has failed it. One that stops early and claims success has shown nothing.
    for report in reports:
        explained = report.load_errors or any(result.status == "failed" for result in report.results)
        if not report.complete and not (run.exit_code and explained):
            return "no-report"
    return None


def _distinct(results: list[Result], session: Session) -> tuple[Result, ...]:
    """Keep one result for each id: the worst."""
    by_id: dict[str, Result] = {}
    for result in results:
        id = _portable(result.id, session)
        if id not in by_id or _WORSE[result.status] > _WORSE[by_id[id].status]:
            by_id[id] = result.model_copy(update={"id": id, "message": _portable(result.message[:1000], session)})
    return tuple(by_id.values())


def _portable(text: str, session: Session) -> str:
    """Make a text the same in every fresh tree, and fit for JSON."""
    relative = text.replace(f"{session.root}/", "").replace(str(session.root), ".")
    return relative.encode(errors="backslashreplace").decode()
