"""Statuses and check runs, and which of them a branch requires."""

import re
from collections.abc import Collection
from dataclasses import dataclass
from urllib.parse import quote

from pydantic import BaseModel

from thin_kernel.github import rest
from thin_kernel.github.client import Client
from thin_kernel.github.errors import GitHubError
from thin_kernel.github.model import Status, WorkflowRun
from thin_kernel.github.runs import runs_at

FAILED = frozenset({"failure", "error", "timed_out", "startup_failure"})
_LONGEST_DESCRIPTION = 140


@dataclass(frozen=True)
class Protection:
    """`hidden` is True when classic protection is on and this token cannot see what it requires."""

    required: frozenset[str]
    hidden: bool = False


class _CheckSuite(BaseModel):
    id: int


class _CheckRun(BaseModel):
    id: int
    name: str
    conclusion: str | None
    check_suite: _CheckSuite | None


class _RequiredCheck(BaseModel):
    context: str


class _RuleParameters(BaseModel):
    required_status_checks: list[_RequiredCheck] = []


class _Rule(BaseModel):
    type: str
    parameters: _RuleParameters = _RuleParameters()


class _ClassicChecks(BaseModel):
    contexts: frozenset[str] = frozenset()


class _ClassicProtection(BaseModel):
    enabled: bool | None = None
    required_status_checks: _ClassicChecks = _ClassicChecks()


class _Branch(BaseModel):
    protected: bool  # a ruleset alone makes this true
    protection: _ClassicProtection

    @property
    def has_classic_protection(self) -> bool:
        return self.protected if self.protection.enabled is None else self.protection.enabled


def post_status(client: Client, sha: str, context: str, state: str, description: str, url: str | None) -> Status:
    plain = re.sub("[^\x20-\ud7ff\ue000-\uffff]", " ", description)  # GitHub refuses four-byte characters here
    short = plain if len(plain) <= _LONGEST_DESCRIPTION else f"{plain[: _LONGEST_DESCRIPTION - 1]}\u2026"
    wanted = {"context": context, "state": state, "description": short, "target_url": url}
    try:
        return rest.send(client, Status, "POST", f"statuses/{sha}", **wanted)
    except GitHubError as error:
        if not error.is_transient:
            raise
    # The status may have been posted although its reply was lost, so it is looked for before it is sent again.
    history = rest.every(client, Status, f"commits/{sha}/statuses")
    latest = next((status for status in history if status.context == context), None)
    if latest and latest.model_dump(include=set(wanted)) == wanted:
        return latest
    return rest.send(client, Status, "POST", f"statuses/{sha}", **wanted)


def statuses(client: Client, sha: str) -> list[Status]:
    """Give the latest status of each context."""
    return list(rest.every(client, Status, f"commits/{sha}/status", "statuses"))


def check_states(client: Client, sha: str, only: Collection[WorkflowRun] | None = None) -> dict[str, set[str]]:
    """Give the state of each check by name: `success`, or whatever else GitHub calls it.

    A job's result gives way only to a later one from the same workflow and event. With `only`, the jobs of other
    workflow runs are left out.
    """
    runs = {run.check_suite_id: run for run in runs_at(client, sha)}
    latest = {}
    for check in _check_runs(client, sha):
        run = runs.get(check.check_suite.id) if check.check_suite else None
        if run is None or only is None or any(run.id == each.id for each in only):
            latest[check.name, run and (run.path, run.event)] = check.conclusion or "pending"
    states: dict[str, set[str]] = {}
    for (name, _), state in latest.items():
        states.setdefault(name, set()).add(state)
    for status in statuses(client, sha):
        states.setdefault(status.context, set()).add(status.state)
    # A job that one event skips and another passes has passed.
    return {name: seen - {"skipped"} or seen for name, seen in states.items()}


def latest_checks(client: Client, sha: str) -> list[Status]:
    """Give the latest check of each name, from any workflow. This takes one request less than `check_states`."""
    found = _check_runs(client, sha)
    jobs = {check.name: check.conclusion or "pending" for check in found if check.conclusion != "skipped"}
    return [*(Status(context=name, state=state) for name, state in jobs.items()), *statuses(client, sha)]


def _check_runs(client: Client, sha: str) -> list[_CheckRun]:
    """Return a commit's check runs, oldest first."""
    return sorted(rest.every(client, _CheckRun, f"commits/{sha}/check-runs", "check_runs"), key=lambda check: check.id)


def protection(client: Client, branch: str) -> Protection:
    name = quote(branch, safe="")
    try:
        rules = list(rest.every(client, _Rule, f"rules/branches/{name}"))
    except GitHubError as error:
        if "Upgrade to GitHub" not in error.explanation:  # a free plan has no rules in a private repository
            raise
        rules = []
    lists = [rule.parameters.required_status_checks for rule in rules if rule.type == "required_status_checks"]
    required = frozenset(check.context for checks in lists for check in checks)
    about = rest.get(client, _Branch, f"branches/{name}")
    if not about.has_classic_protection:
        return Protection(required)
    if shown := about.protection.required_status_checks.contexts:
        return Protection(required | shown)
    try:
        classic = rest.get(client, _ClassicProtection, f"branches/{name}/protection")
    except GitHubError as error:
        if not error.is_denial:
            raise
        return Protection(required, hidden="Branch not protected" not in error.explanation)
    return Protection(required | classic.required_status_checks.contexts)
