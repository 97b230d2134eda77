"""TAP. A test is known by its description, since its number shifts when another is added before it."""

import re

from tap.parser import Parser

from thin_kernel.tdd.evidence import Result
from thin_kernel.tdd.runners.causes import blame
from thin_kernel.tdd.runners.interface import Report

_DECLARED = re.compile(r"^(?:TAP version \d+|1\.\.\d+\b.*)\s*$", re.MULTILINE)
_TIME = re.compile(r"\s*(?:\(\d+(?:\.\d+)? ?m?s\)|in \d+m?s(?:ec)?)\Z")


def read_tap(text: str) -> Report | None:
    if not _DECLARED.search(text):
        return None
    report = Report()
    planned, parser = 0, Parser()
    lines = text.splitlines()
    for position, written in enumerate(lines):
        line = parser.parse_line(written)
        if line.category == "plan":
            planned += line.expected_tests
        elif line.category == "bail":
            report.complete = False
        elif line.category == "test":
            name = _TIME.sub("", line.description.removeprefix("-").strip()) or f"test {len(report.results) + 1}"
            report.results.append(_result(name, line.ok, line.skip or line.todo, lines[position + 1 : position + 30]))
    report.complete &= planned == len(report.results)
    return report


def _result(name: str, ok: bool, excused: bool, following: list[str]) -> Result:
    if ok or excused:
        return Result(id=name, name=name, status="skipped" if excused else "passed")
    message = re.split(r"^(?![#\s])", "\n".join(following), maxsplit=1, flags=re.MULTILINE)[0].strip()
    # TAP does not say whether a check failed or the test threw, so only a closer cause displaces the first.
    cause = blame("exception", message)
    return Result(
        id=name, name=name, status="failed", cause="assertion" if cause == "exception" else cause, message=message
    )
