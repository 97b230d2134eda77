"""A verdict as GitHub Actions shows it: annotations, the step summary and the step's outputs."""

import os
import sys
import tempfile
from collections.abc import Mapping
from contextlib import redirect_stdout
from typing import Any

from actions_toolkit import core

from thin_kernel.findings import Outcome, Verdict
from thin_kernel.render.json import as_json
from thin_kernel.render.markdown import as_markdown
from thin_kernel.render.text import one_line

MAX_SUMMARY_BYTES = 2**20
_MOST_ANNOTATIONS = 10
_LEVELS = {Outcome.NOTE: core.notice, Outcome.WAITING: core.warning}


def publish(verdict: Verdict) -> None:
    # The runner reads commands from both streams, and stdout may be promised to JSON.
    with redirect_stdout(sys.stderr):
        _annotate(verdict)
    if summary := os.environ.get("GITHUB_STEP_SUMMARY"):
        with open(summary, "a", encoding="utf-8") as file:
            file.write(as_markdown(verdict, max_bytes=MAX_SUMMARY_BYTES - file.tell()))
    if os.environ.get("GITHUB_OUTPUT"):
        for name, value in _outputs(verdict).items():
            core.set_output(name, value)


def _annotate(verdict: Verdict) -> None:
    for level in (core.error, core.warning, core.notice):
        findings = [finding for finding in verdict.findings if _LEVELS.get(finding.outcome, core.error) is level]
        for finding in findings[:_MOST_ANNOTATIONS]:
            message = f"{one_line(finding.message)}\nNext: {one_line(finding.next)}"
            file = finding.path and finding.path.encode(errors="backslashreplace").decode()
            level(message, title=f"{finding.outcome}: {finding.id}", file=file, start_line=finding.line)


def _outputs(verdict: Verdict) -> dict[str, str]:
    fields: Mapping[str, Any] = verdict.fields
    handle, path = tempfile.mkstemp(prefix="thin-kernel-", suffix=".json", dir=os.environ.get("RUNNER_TEMP"))
    with open(handle, "w", encoding="ascii") as file:
        file.write(f"{as_json(verdict)}\n")
    return {
        "outcome": verdict.outcome.value,
        "risk": (fields.get("risk") or {}).get("level", ""),
        "tdd": (fields.get("tdd") or {}).get("result", ""),
        "json-path": path,
    }
