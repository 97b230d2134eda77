"""TAP. A test is known by its description, since its number shifts when another is added before it."""

import re
from itertools import islice

from tap.parser import Parser

from thin_kernel.languages.shared.causes import blame
from thin_kernel.languages.shared.results import Result
from thin_kernel.languages.shared.runner import MAX_REPORTED_TESTS, RunnerReport, check_test_count

_DECLARED = re.compile(r"^(?:TAP version \d+[^\S\n]*$|1\.\.\d+\b)", re.MULTILINE)
_TAP_LINE = re.compile(r"^(?:(?:not )?ok(?![^\W\d])|1\.\.\d|Bail out!|TAP version \d).*", re.MULTILINE)
_DIAGNOSTICS = re.compile(r"(?:\n(?:[#\t ].*|$)){0,29}", re.MULTILINE)
_TIME = re.compile(r"(?:\(\d+(?:\.\d+)? ?m?s\)|in \d+m?s(?:ec)?)\Z")


def read_tap(text: str) -> RunnerReport | None:
    """Read TAP. Only the lines to which TAP gives a meaning are parsed, so the log around them costs little."""
    text = text.replace("\r\n", "\n").replace("\r", "\n")
    if not _DECLARED.search(text):
        return None
    lines = list(islice(_TAP_LINE.finditer(text), MAX_REPORTED_TESTS + 1))
    check_test_count(len(lines))
    report = RunnerReport()
    planned, parser = 0, Parser()
    for written in lines:
        line = parser.parse_line(written[0])
        if line.category == "plan":
            planned += line.expected_tests
        elif line.category == "bail":
            report.complete = False
        elif line.category == "test":
            name = _TIME.sub("", line.description.removeprefix("-").strip()).rstrip()
            diagnostics = _DIAGNOSTICS.match(text, written.end())
            message = diagnostics[0].strip() if diagnostics else ""
            report.results.append(
                _result(name or f"test {len(report.results) + 1}", line.ok, line.skip or line.todo, message)
            )
    report.complete &= planned == len(report.results)
    return report


def _result(name: str, ok: bool, excused: bool, message: str) -> Result:
    if ok or excused:
        return Result(id=name, name=name, status="skipped" if excused else "passed")
    # TAP does not say whether a check failed or the test threw, so only a closer cause displaces the first.
    cause = blame("exception", message)
    return Result(
        id=name, name=name, status="failed", cause="assertion" if cause == "exception" else cause, message=message
    )
