"""A verdict as JSON."""

import json
from dataclasses import asdict

from thin_kernel.findings import Verdict

SCHEMA = 1


def _document(verdict: Verdict) -> dict[str, object]:
    findings = [
        {key: value for key, value in asdict(finding).items() if value is not None} for finding in verdict.findings
    ]
    return {"schema": SCHEMA, "outcome": verdict.outcome, "findings": findings, **verdict.fields}


def as_json(verdict: Verdict) -> str:
    """One line of ASCII, which a workflow's log cannot take for a command."""
    return json.dumps(verdict, default=_document).replace("##[", "#\\u0023[")
