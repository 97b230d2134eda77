"""What a project's CI gives its tests, and which of its workflows auto merge would not start."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

from thin_kernel.findings import Finding, Outcome, catalogue, listed
from thin_kernel.languages.shared.manifests import table
from thin_kernel.stack.workflows import Workflow, pull_request_ci

_FROM_MATRIX = re.compile(r"\$\{\{\s*matrix\.([\w-]+)\s*\}\}")
_NOT_PORTABLE = re.compile(r"\$\{\{.*\b(?:secrets|steps|needs|matrix|inputs)\.")


@dataclass(frozen=True)
class JobEnvironment:
    """This is what a CI job gives its tests. `dropped` names the values that the evidence job cannot have."""

    job: dict[str, Any]
    step_env: dict[str, Any]
    dropped: list[str]


def surroundings(workflows: list[Workflow]) -> JobEnvironment | None:
    """Read the environment of the first CI job that has services, for the first entry of its matrix."""
    for workflow in pull_request_ci(workflows):
        for job in (job for job in workflow.jobs if table(job, "services")):
            needed = {key: job.get(key) for key in ("runs-on", "container", "services")}
            needed["env"] = table(workflow.document, "env") | table(job, "env")
            runs = [step for step in job.get("steps") or () if "run" in step]
            needed["steps"] = {name: value for step in runs for name, value in table(step, "env").items()}
            dropped: list[str] = []
            kept = dict(_portable(needed, table(job, "strategy", "matrix"), dropped))
            step_env = kept.pop("steps", {})
            return JobEnvironment({"runs-on": "ubuntu-latest", **kept}, step_env, dropped)
    return None


def unstarted_by_auto_merge(workflows: list[Workflow]) -> Iterator[Finding]:
    if names := [workflow.name for workflow in workflows if workflow.follows_merges]:
        message = (
            f"A merge made with GITHUB_TOKEN starts no `push` workflow, so auto merge will not start {listed(names)}."
        )
        remedy = "To have them run, give the merge job an App's `client-id` and `private-key`."
        yield Finding(catalogue.PUSH_WORKFLOWS_SKIPPED, Outcome.NOTE, message, remedy)


def _portable(mapping: dict[str, Any], matrix: dict[str, Any], dropped: list[str]) -> Iterator[tuple[str, Any]]:
    """Keep what the evidence job can use. That job has no matrix, and must have no secrets."""

    def first(found: re.Match[str]) -> str:
        values = matrix.get(found[1])
        return values[0] if isinstance(values, list) and values and isinstance(values[0], str) else found[0]

    for key, value in mapping.items():
        if isinstance(value, dict):
            value = dict(_portable(value, matrix, dropped))
        elif isinstance(value, list):
            value = [_FROM_MATRIX.sub(first, str(item)) for item in value]
        elif isinstance(value, str):
            value = _FROM_MATRIX.sub(first, value)
        if _NOT_PORTABLE.search(str(value)):
            dropped.append(key)
            continue
        if value:
            yield key, value
