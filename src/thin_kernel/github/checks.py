"""Statuses and check runs, and which of them a branch requires."""

import re
from collections.abc import Callable, Collection
from dataclasses import dataclass
from urllib.parse import quote

from pydantic import BaseModel

from thin_kernel.github import rest
from thin_kernel.github.client import Client
from thin_kernel.github.errors import GitHubError
from thin_kernel.github.model import MERGE_METHODS, Status, WorkflowRun
from thin_kernel.github.runs import runs_at

_SKIPPED_BY_A_FAILURE = "skipped_because_a_job_that_it_needs_did_not_pass"
FAILED = frozenset({"failure", "error", "timed_out", "startup_failure", _SKIPPED_BY_A_FAILURE})
GREEN = frozenset({"success", "skipped", "neutral"})
JobNeeds = Callable[[str, str, str], bool]
"""Given a workflow's path and the names of two of its checks, says whether the first one's job needs the second's."""
_LONGEST_DESCRIPTION = 140
_LIMITING_RULES = ("pull_request", "required_status_checks", "update", "merge_queue")


@dataclass(frozen=True)
class Protection:
    """`hidden` is True when classic protection is on and this token cannot see what it requires."""

    required: frozenset[str]
    hidden: bool = False
    forbidden_methods: frozenset[str] = frozenset()  # of merging
    limits_pushes: bool = False  # whether a writer is kept from pushing whatever they like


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
    allowed_merge_methods: frozenset[str] = frozenset(MERGE_METHODS)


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


def check_states(
    client: Client, sha: str, needs: JobNeeds, only: Collection[WorkflowRun] | None = None
) -> dict[str, set[str]]:
    """Give the state of each check by name: `success`, or whatever else GitHub calls it.

    A job's result gives way only to a later one from the same workflow and event. With `only`, the jobs of other
    workflow runs are left out.
    """
    runs = {run.check_suite_id: run for run in runs_at(client, sha)}
    latest = {}
    for check in _check_runs(client, sha):
        run = runs.get(check.check_suite.id) if check.check_suite else None
        if run is None or only is None or any(run.id == each.id for each in only):
            latest[check.name, (run.path, run.event) if run else None] = check.conclusion or "pending"
    states: dict[str, set[str]] = {}
    unpassed = [key for key, state in latest.items() if state not in (*GREEN, "pending")]
    for (name, source), state in latest.items():
        beside = (other for other, its_source in unpassed if source and its_source == source)
        if source and state == "skipped" and any(needs(source[0], name, other) for other in beside):
            state = _SKIPPED_BY_A_FAILURE
        states.setdefault(name, set()).add(state)
    for status in statuses(client, sha):
        states.setdefault(status.context, set()).add(status.state)
    # A job that one event skips and another passes has passed.
    return {name: seen - {"skipped"} or seen for name, seen in states.items()}


def latest_checks(client: Client, sha: str) -> list[Status]:
    """Give the latest check of each name, from any workflow. This takes one request less than `check_states`."""
    found = _check_runs(client, sha)
    jobs = {check.name: check for check in found if check.conclusion != "skipped"}.values()
    checks = [Status(context=job.name, state=job.conclusion or "pending", check_run=job.id) for job in jobs]
    return [*checks, *statuses(client, sha)]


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
    forbidden = {
        method for rule in rules for method in MERGE_METHODS if method not in rule.parameters.allowed_merge_methods
    }
    forbidden |= {"merge" for rule in rules if rule.type == "required_linear_history"}
    about = rest.get(client, _Branch, f"branches/{name}")
    classic, hidden = _classic_checks(client, name, about)
    limits_pushes = about.has_classic_protection or any(rule.type in _LIMITING_RULES for rule in rules)
    return Protection(required | classic, hidden, frozenset(forbidden), limits_pushes)


def _classic_checks(client: Client, quoted_branch: str, about: _Branch) -> tuple[frozenset[str], bool]:
    """Give the checks that classic protection requires, and whether they are hidden from this token."""
    if not about.has_classic_protection:
        return frozenset(), False
    if shown := about.protection.required_status_checks.contexts:
        return shown, False
    try:
        classic = rest.get(client, _ClassicProtection, f"branches/{quoted_branch}/protection")
    except GitHubError as error:
        if not error.is_denial:
            raise
        return frozenset(), "Branch not protected" not in error.explanation
    return classic.required_status_checks.contexts, False
