"""Read the YAML of a project's own workflows and local actions."""

import re
from contextlib import suppress
from typing import Any

import yaml

from thin_kernel.git.trees import Tree

FOLDER = ".github/workflows"
_PATH = re.compile(rf"{FOLDER}/(?!kernel-)[^/]+\.ya?ml")


def workflow_documents(tree: Tree) -> dict[str, dict[str, Any]]:
    """Read the workflows other than the kernel's callers. A file that is not YAML is left out, as on GitHub."""
    documents = {path: yaml_mapping(tree, path) for path in filter(_PATH.fullmatch, tree.entries)}
    return {path: document for path, document in documents.items() if document is not None}


def yaml_mapping(tree: Tree, path: str) -> dict[str, Any] | None:
    with suppress(yaml.YAMLError, RecursionError):
        # Every scalar stays text, so that `on` is not true and `3.10` is not 3.1.
        if isinstance(document := yaml.load(tree.text(path), yaml.BaseLoader), dict):
            return document
    return None


def steps_of(job: dict[str, Any]) -> list[dict[str, Any]]:
    steps = job.get("steps")
    return [step for step in steps if isinstance(step, dict)] if isinstance(steps, list) else []
