"""Find a project's manifests, and read what they hold."""

import posixpath
from typing import Any

from thin_kernel.git.trees import Tree
from thin_kernel.syntax.shell import simple_commands


def files_named(tree: Tree, *names: str) -> list[str]:
    """List the paths that have one of these names, at any depth."""
    return [path for path in tree.entries if path.endswith(names) and posixpath.basename(path) in names]


def table(document: object, *keys: str) -> dict[str, Any]:
    """Give the mapping that these keys lead to, or an empty one when they lead to anything else."""
    for key in keys:
        document = document.get(key) if isinstance(document, dict) else None
    return document if isinstance(document, dict) else {}


def commands_in(script: str) -> list[list[str]]:
    """Split a project's shell script into the words of each command. One with an open quote is split on spaces."""
    try:
        return simple_commands(script)
    except ValueError:
        return [script.split()]
