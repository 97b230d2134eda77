"""Edits that make a project's workflow fit to release, with every other line as it was."""

import difflib
import re
from collections.abc import Mapping

from thin_kernel.stack.workflows import Workflow, needs_of
from thin_kernel.syntax.yaml_edits import node_at, with_entry, with_item

_JOB = "verify-tag"


def diff(path: str, before: str, after: str) -> str:
    lines = difflib.unified_diff(before.splitlines(True), after.splitlines(True), f"a/{path}", f"b/{path}")
    return "".join(line if line.endswith("\n") else f"{line}\n\\ No newline at end of file\n" for line in lines)


def is_for_tags(part: Mapping[str, object]) -> bool:
    """Say whether the condition of a job or a step speaks of a tag or a release."""
    return bool(re.search("tag|release|published", str(part.get("if"))))


def with_dispatch(text: str) -> str:
    return with_item(text, node_at(text, "on"), "workflow_dispatch")


def with_verification(text: str, workflow: Workflow, uses: str) -> str:
    """Make a workflow's jobs wait for the tag's verification.

    If the workflow also runs for branches, only its jobs for tags wait.
    """
    jobs, name = workflow.named_jobs, next(iter(workflow.verifiers), _JOB)
    gated = [each for each, job in jobs.items() if not needs_of(job) and each != name]
    is_mixed = workflow.is_mixed
    if is_mixed:
        gated = [each for each, job in jobs.items() if is_for_tags(job)] or [*jobs][-1:]
    for each in (each for each in gated if each != name and each not in workflow.verified_jobs):
        needs = node_at(text, "jobs", each, "needs")
        text = (
            with_item(text, needs, name) if needs else with_entry(text, node_at(text, "jobs", each), [f"needs: {name}"])
        )
    if not workflow.verifiers:
        condition = ["if: github.ref_type == 'tag'"] if is_mixed else []
        body = [*condition, "permissions:", "  contents: read", "  pull-requests: read", f"uses: {uses}"]
        text = with_entry(text, node_at(text, "jobs"), [f"{name}:", *(f"  {line}" for line in body)])
    return text
