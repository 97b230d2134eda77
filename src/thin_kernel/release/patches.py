"""Edits that make a project's workflow fit to release, with every other line as it was."""

import difflib
import re

import yaml

from thin_kernel.stack.workflows import Workflow, needs_of

_JOB = "verify-tag"


def diff(path: str, before: str, after: str) -> str:
    lines = difflib.unified_diff(before.splitlines(True), after.splitlines(True), f"a/{path}", f"b/{path}")
    return "".join(line if line.endswith("\n") else f"{line}\n\\ No newline at end of file\n" for line in lines)


def with_dispatch(text: str) -> str:
    return _with_item(text, _node(text, "on"), "workflow_dispatch")


def with_verification(text: str, workflow: Workflow, uses: str) -> str:
    """Make a workflow's jobs wait for the tag's verification.

    If the workflow also runs for branches, only its jobs for tags wait.
    """
    jobs, name = workflow.named_jobs, next(iter(workflow.verifiers), _JOB)
    gated = [each for each, job in jobs.items() if not needs_of(job) and each != name]
    is_mixed = workflow.is_mixed
    if is_mixed:
        gated = [each for each, job in jobs.items() if re.search("tag|release|published", str(job.get("if")))] or [
            *jobs
        ][-1:]
    for each in (each for each in gated if each != name and each not in workflow.verified_jobs):
        needs = _node(text, "jobs", each, "needs")
        text = (
            _with_item(text, needs, name) if needs else _with_entry(text, _node(text, "jobs", each), [f"needs: {name}"])
        )
    if not workflow.verifiers:
        condition = ["if: github.ref_type == 'tag'"] if is_mixed else []
        body = [*condition, "permissions:", "  contents: read", "  pull-requests: read", f"uses: {uses}"]
        text = _with_entry(text, _node(text, "jobs"), [f"{name}:", *(f"  {line}" for line in body)])
    return text


def _node(text: str, *keys: str) -> yaml.Node | None:
    node: yaml.Node | None = yaml.compose(text, yaml.BaseLoader)
    for key in keys:
        pairs = node.value if isinstance(node, yaml.MappingNode) else []
        node = next((value for name, value in pairs if name.value == key), None)
    return node


def _with_item(text: str, node: yaml.Node | None, word: str) -> str:
    """Add an item to a word, a list or a mapping, in flow or block style."""
    if node is None:
        return text
    start, end = node.start_mark.index, node.end_mark.index
    if not isinstance(node, yaml.CollectionNode):
        return f"{text[:start]}[{text[start:end]}, {word}]{text[end:]}"
    is_mapping = isinstance(node, yaml.MappingNode)
    if node.flow_style:
        item = f"{word}: {{}}" if is_mapping else word
        return f"{text[: start + 1]}{item}, {text[start + 1 :]}"
    return _with_entry(text, node, [f"{word}:" if is_mapping else f"- {word}"])


def _with_entry(text: str, node: yaml.Node | None, lines: list[str]) -> str:
    """Insert lines at the top of a block."""
    if not isinstance(node, yaml.CollectionNode) or node.flow_style:
        return text
    first = node.value[0][0] if isinstance(node, yaml.MappingNode) else node.value[0]
    start = text.rfind("\n", 0, first.start_mark.index) + 1
    indent = " " * (len(text[start:]) - len(text[start:].lstrip(" ")))
    start -= len(re.findall(r"(?m)(?:^[ \t]*#.*\n)*\Z", text[:start])[0])  # a comment stays with its entry
    newline = "\r\n" if "\r\n" in text else "\n"
    return text[:start] + "".join(indent + line + newline for line in lines) + text[start:]
