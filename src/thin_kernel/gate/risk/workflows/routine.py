"""Blank out the routine parts of a workflow or of Dependabot's file, so that two versions differ only elsewhere."""

import json
import re
from typing import Any, NamedTuple

from thin_kernel.gate.risk.workflows.powers import jobs_of
from thin_kernel.stack.workflows import Workflow, steps_of

_USES = re.compile(r"(?P<repository>\w[\w.-]*/[\w.-]+)(?P<folder>(?:/[\w.-]+)*)@(?P<ref>(?!refs/|pull/)\w[\w./+-]*)")
_NUMBERED = r"[\^~<>=]{0,2}v?\d+(?:\.(?:\d+|[x*]))*(?:[-.]?(?:a|alpha|b|beta|rc|dev|ea|t|nightly)(?:\.?\d+)?){0,2}"
_VERSION = re.compile(
    rf"(?:(?:py|pypy|graalpy|python|node(?:\.js)?|go|jdk|java|rust)[- ]?)?{_NUMBERED}(?: - {_NUMBERED})?"
    r"|(?:old)?stable|latest|current|beta|nightly(?:-\d{4}-\d\d-\d\d)?|lts/(?:\*|-\d|[a-z]+)",
    re.IGNORECASE,
)
_HOSTED_RUNNER = re.compile(r"(ubuntu|macos|windows)-(?:latest|\d+(?:\.\d+)?)")
_TOOLCHAIN_KEY = re.compile(r"(?:python|node|go|java|ruby|dotnet|php|bun|deno|rust)[-_]version|toolchain", re.I)
_ANY_VERSION_KEY = re.compile(r"(?:.*[-_])?version", re.IGNORECASE)


class ActionRef(NamedTuple):
    repository: str
    ref: str


def action_refs(workflow: Workflow) -> set[ActionRef]:
    """List the refs of the actions and reusable workflows that lie in other repositories."""
    users = (user for job in workflow.jobs for user in (job, *steps_of(job)))
    found = (_USES.fullmatch(str(user.get("uses"))) for user in users)
    return {ActionRef(each["repository"], each["ref"]) for each in found if each}


def without_routine(workflow: Workflow, *, keeps_refs: frozenset[str]) -> dict[str, Any]:
    """Leave out permissions, step names and versions. Actions lose their refs, except in the jobs `keeps_refs`."""
    jobs = {job.name: _job(job.fields, keeps_refs=job.name in keeps_refs) for job in jobs_of(workflow)}
    document = _without(workflow.document, "permissions") | {"on": workflow.events}
    if isinstance(stated := document.get("jobs"), dict):
        document["jobs"] = stated | jobs
    return _without_toolchains(document, _TOOLCHAIN_KEY if keeps_refs else _ANY_VERSION_KEY)


def without_schedule(dependabot: dict[str, Any]) -> dict[str, Any]:
    """Leave out when Dependabot runs, and how it groups its updates."""
    updates = dependabot.get("updates")
    if not isinstance(updates, list):
        return dependabot
    kept = [_without(each, "schedule", "groups") if isinstance(each, dict) else each for each in updates]
    return dependabot | {"updates": kept}


def _job(fields: dict[str, Any], *, keeps_refs: bool) -> dict[str, Any]:
    job = _step(_without(fields, "permissions"), keeps_refs=keeps_refs)
    if isinstance(steps := job.get("steps"), list):
        job["steps"] = [
            _step(_without(step, "name"), keeps_refs=keeps_refs) if isinstance(step, dict) else step for step in steps
        ]
    if isinstance(strategy := job.get("strategy"), dict):
        job["strategy"] = strategy | {"matrix": _matrix(strategy.get("matrix"))}
    if isinstance(runner := job.get("runs-on"), str):
        job["runs-on"] = _unversioned(runner)
    return job


def _step(fields: dict[str, Any], *, keeps_refs: bool) -> dict[str, Any]:
    if keeps_refs:
        return _without_toolchains(fields, _TOOLCHAIN_KEY)
    uses = _USES.fullmatch(str(fields.get("uses")))
    action = {"uses": (uses["repository"], uses["folder"])} if uses else {}
    return _without_toolchains(fields, _ANY_VERSION_KEY) | action


def _without_toolchains(fields: dict[str, Any], is_version: re.Pattern[str]) -> dict[str, Any]:
    """Blank the version-shaped inputs and variables whose names `is_version` matches."""
    blanked = {
        name: {key: _unversioned(each) if is_version.fullmatch(key) else each for key, each in values.items()}
        for name in ("with", "env")
        if isinstance(values := fields.get(name), dict)
    }
    return fields | blanked


def _matrix(value: object) -> object:
    """Make a list the set of its entries' shapes, so that versions may be added, dropped and reordered."""
    if isinstance(value, list):
        return tuple(sorted({json.dumps(_matrix(each), sort_keys=True) for each in value}))
    if isinstance(value, dict):
        return {key: _matrix(each) for key, each in value.items()}
    return _unversioned(value)


def _unversioned(value: object) -> object:
    if not isinstance(value, str):
        return value
    if runner := _HOSTED_RUNNER.fullmatch(value):
        return ("runner", runner[1])
    return ("version",) if value.strip() and all(map(_VERSION.fullmatch, value.strip().splitlines())) else value


def _without(fields: dict[str, Any], *keys: str) -> dict[str, Any]:
    return {key: value for key, value in fields.items() if key not in keys}
