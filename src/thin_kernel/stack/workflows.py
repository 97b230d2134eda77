"""A project's own workflows: which is its CI, and which releases it."""

import re
from contextlib import suppress
from dataclasses import dataclass
from typing import Any

from thin_kernel.git.trees import Tree
from thin_kernel.languages.shared.manifests import table
from thin_kernel.languages.shared.workflows import FOLDER as FOLDER
from thin_kernel.languages.shared.workflows import steps_of as steps_of
from thin_kernel.languages.shared.workflows import workflow_documents

EVIDENCE_WORKFLOW = f"{FOLDER}/kernel-evidence.yml"
SUITE_WORKFLOW = f"{FOLDER}/kernel-suite.yml"
_VERIFIES = re.compile(r"/verify-tag\b|release verify-tag")
_IN_A_FILTER = {"**": ".*", "*": "[^/]*", "?": "?", "+": "+"}


@dataclass(frozen=True)
class Workflow:
    path: str
    document: dict[str, Any]

    @property
    def name(self) -> str:
        """Give the name by which a `workflow_run` trigger knows this workflow."""
        return str(self.document.get("name") or self.path)

    @property
    def events(self) -> dict[str, Any]:
        events = self.document.get("on") or {}
        if isinstance(events, dict):
            return events
        return dict.fromkeys(_as_list(events))

    @property
    def follows_merges(self) -> bool:
        filters = set(table(self.events, "push"))
        return "push" in self.events and not ("tags" in filters and filters.isdisjoint({"branches", "branches-ignore"}))

    @property
    def jobs(self) -> list[dict[str, Any]]:
        return list(self.named_jobs.values())

    @property
    def named_jobs(self) -> dict[str, dict[str, Any]]:
        return {name: job for name, job in table(self.document, "jobs").items() if isinstance(job, dict)}

    @property
    def verifiers(self) -> list[str]:
        """List the jobs that run the kernel's verify-tag."""
        return [name for name, job in self.named_jobs.items() if _VERIFIES.search(str(job))]

    @property
    def verified_jobs(self) -> set[str]:
        """List the jobs that verify the tag, and the jobs that wait for one of those, however indirectly."""
        found = {*self.verifiers}
        while more := {name for name, job in self.named_jobs.items() if found & {*needs_of(job)}} - found:
            found |= more
        return found

    @property
    def is_mixed(self) -> bool:
        """Say whether the workflow runs for more than tags."""
        return self.follows_merges or "pull_request" in self.events

    def runs_for_tag(self, tag: str) -> bool:
        push = table(self.events, "push")
        if "tags" in push:
            return _passes(push["tags"], tag)
        if "tags-ignore" in push:
            return not _passes(push["tags-ignore"], tag)
        return "push" in self.events and push.keys().isdisjoint({"branches", "branches-ignore"})

    def runs_for_any_change(self, base: str) -> bool:
        """Say whether every pull request that is opened for this branch starts the workflow."""
        filters = table(self.events, "pull_request")
        if not filters.keys() <= {"branches", "types"}:
            return False
        return _passes(filters.get("branches", "**"), base) and "opened" in filters.get("types", "opened")


def own_workflows(tree: Tree) -> list[Workflow]:
    """List the workflows other than the kernel's callers. A file that is not YAML is left out, as on GitHub."""
    return [Workflow(path, document) for path, document in workflow_documents(tree).items()]


def pull_request_ci(workflows: list[Workflow]) -> list[Workflow]:
    return [workflow for workflow in workflows if "pull_request" in workflow.events]


def release_candidate(workflows: list[Workflow]) -> Workflow | None:
    """Find the workflow that verifies tags, or else one that a tag or a release starts, preferably named for that."""

    def signs(workflow: Workflow) -> tuple[bool, bool, bool]:
        by_tag = "tags" in table(workflow.events, "push") or "release" in workflow.events
        named = bool(re.search(r"(?i)release|publish|deploy|\bcd\b", f"{workflow.path} {workflow.name}"))
        return bool(workflow.verifiers), by_tag and named, by_tag

    return max((workflow for workflow in workflows if any(signs(workflow))), key=signs, default=None)


def job_needs(tree: Tree, path: str, check: str, other: str) -> bool:
    """Say whether the job behind one check waits for the job behind another. If either is unknown, it may."""
    workflow = next((each for each in own_workflows(tree) if each.path == path), None)
    jobs = workflow.named_jobs if workflow else {}
    pending, others = ([id for id, job in jobs.items() if _names_job(name, id, job)] for name in (check, other))
    if not pending or not others:
        return True
    # The jobs of a called workflow all bear their caller's name, and may need one another.
    needed = {id for id in pending if "uses" in jobs[id]}
    while pending:
        more = set(needs_of(jobs.get(pending.pop(), {}))) - needed
        needed |= more
        pending += more
    return not needed.isdisjoint(others)


def _names_job(check: str, id: str, job: dict[str, Any]) -> bool:
    """A check is named for its job, followed by its matrix values or by the job of a workflow that it calls."""
    fixed = map(re.escape, re.split(r"\$\{\{.*?\}\}", str(job.get("name", id))))
    return bool(re.fullmatch(rf"{'.*'.join(fixed)}(?: \(.*| / .*)?", check))


def needs_of(job: dict[str, Any]) -> list[str]:
    return _as_list(job.get("needs"))


def _as_list(value: Any) -> list[str]:
    return [value] if isinstance(value, str) else list(map(str, value or ()))


def _passes(patterns: Any, name: str) -> bool:
    """Apply GitHub's filter patterns, of which the last that matches decides."""
    passes = False
    for pattern in _as_list(patterns):
        parts = re.findall(r"\[[\w.-]+\]|\*\*|\\?.", pattern.removeprefix("!"))
        regex = "".join(_IN_A_FILTER.get(part, part if len(part) > 2 else re.escape(part[-1])) for part in parts)
        with suppress(re.error):
            passes = not pattern.startswith("!") if re.fullmatch(regex, name) else passes
    return passes
