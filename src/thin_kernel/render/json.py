"""A verdict as JSON."""

import json

from thin_kernel.findings import Verdict
from thin_kernel.results.layout import members_of

SCHEMA = 1


def as_object(value: object) -> dict[str, object]:
    """Turn a result, or a part of one, into a JSON object. `json.dumps` calls this for each dataclass."""
    if not isinstance(value, Verdict):
        return members_of(value)
    findings = [{key: each for key, each in vars(finding).items() if each is not None} for finding in value.findings]
    return {"schema": SCHEMA, "outcome": value.outcome, "findings": findings, **members_of(value)}


def as_json(verdict: Verdict) -> str:
    """Give a verdict as one line of ASCII, which a workflow's log cannot take for a command."""
    return json.dumps(verdict, default=as_object).replace("##[", "#\\u0023[")
