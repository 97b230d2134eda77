"""A verdict as GitHub Actions shows it: annotations, the step summary and the step's outputs."""

import json
import os
import secrets
import sys
import tempfile

from thin_kernel.findings import Outcome, Verdict
from thin_kernel.render.json import as_json, as_object
from thin_kernel.render.markdown import as_markdown
from thin_kernel.render.text import one_line
from thin_kernel.results.gate import CheckResult, SuiteResult
from thin_kernel.results.layout import members_of
from thin_kernel.results.release import VerifyTagResult

MAX_SUMMARY_BYTES = 2**20
_MOST_ANNOTATIONS = 10
_LONGEST_FAILURE = 4000
_PASSED_ON = (
    "evidence_path",
    "pull_requests",
    "auto_merge",
    "merged",
    "queued",
    "commit",
    "step",
    "version",
    "tag",
    "prerelease",
    "latest",
    "floating_tags",
    "package",
    "folder",
    "url",
    "matrix",
    "waves",
    "branch",
    "toolchains",
    "package_managers",
    "download_cache",
)
_LEVELS = {Outcome.NOTE: "notice", Outcome.WAITING: "warning"}
_IN_A_MESSAGE = str.maketrans({"%": "%25", "\r": "%0D", "\n": "%0A"})
_IN_A_PROPERTY = _IN_A_MESSAGE | str.maketrans({":": "%3A", ",": "%2C"})


def publish(verdict: Verdict) -> None:
    _annotate(verdict)
    if summary := os.environ.get("GITHUB_STEP_SUMMARY"):
        with open(summary, "a", encoding="utf-8") as file:
            file.write(as_markdown(verdict, max_bytes=MAX_SUMMARY_BYTES - file.tell()))
    if outputs := os.environ.get("GITHUB_OUTPUT"):
        with open(outputs, "a", encoding="utf-8") as file:
            file.writelines(f"{name}={one_line(value)}\n" for name, value in _outputs(verdict).items())
            if isinstance(verdict, VerifyTagResult):
                file.write(_multiline_output("notes", verdict.notes or ""))


def _multiline_output(name: str, text: str) -> str:
    """Write an output between random delimiters, so that no line of the text can end it and set another."""
    delimiter = secrets.token_hex(16)
    return f"{name}<<{delimiter}\n{text}\n{delimiter}\n"


def _annotate(verdict: Verdict) -> None:
    for level in ("error", "warning", "notice"):
        findings = [finding for finding in verdict.findings if _LEVELS.get(finding.outcome, "error") == level]
        for finding in findings[:_MOST_ANNOTATIONS]:
            message = f"{one_line(finding.message)}\nNext: {one_line(finding.next)}"
            file = finding.path and finding.path.encode(errors="backslashreplace").decode()
            given = {"title": f"{finding.outcome}: {finding.id}", "file": file, "line": finding.line}
            properties = (f"{name}={str(value).translate(_IN_A_PROPERTY)}" for name, value in given.items() if value)
            # The runner reads commands from both streams, and stdout may be promised to JSON.
            print(f"::{level} {','.join(properties)}::{message.translate(_IN_A_MESSAGE)}", file=sys.stderr)


def _outputs(verdict: Verdict) -> dict[str, str]:
    members = members_of(verdict)
    gate = verdict.gate if isinstance(verdict, CheckResult) else None
    handle, path = tempfile.mkstemp(prefix="thin-kernel-", suffix=".json", dir=os.environ.get("RUNNER_TEMP"))
    with open(handle, "w", encoding="ascii") as file:
        file.write(f"{as_json(verdict)}\n")
    return {
        "outcome": verdict.outcome.value,
        "risk": gate.risk.level if gate and gate.risk else "",
        "tdd": gate.tdd.result if gate and gate.tdd else "",
        "json-path": path,
        **({"failure": _failure(verdict)} if isinstance(verdict, SuiteResult) else {}),
        **{name.replace("_", "-"): _output(members[name]) for name in _PASSED_ON if name in members},
    }


def _failure(verdict: Verdict) -> str:
    return " ".join(each.message for each in verdict.findings if each.outcome is not Outcome.NOTE)[:_LONGEST_FAILURE]


def _output(value: object) -> str:
    if value is None:
        return ""
    return value if isinstance(value, str) else json.dumps(value, default=as_object)
