"""Finding and reading manifests. A broken one reads as empty: the project's own tools will say what is wrong."""

import json
import posixpath
import tomllib
from contextlib import suppress
from typing import Any

from thin_kernel.git.trees import Tree


def files_named(tree: Tree, *names: str) -> list[str]:
    """The paths that have one of these names, at any depth."""
    return [path for path in tree.entries if path.endswith(names) and posixpath.basename(path) in names]


def pyproject(tree: Tree) -> dict[str, Any]:
    with suppress(tomllib.TOMLDecodeError):
        return tomllib.loads(tree.text("pyproject.toml"))
    return {}


def package_json(tree: Tree, folder: str = "") -> dict[str, Any]:
    with suppress(ValueError):
        return table(json.loads(tree.text(posixpath.join(folder, "package.json"))))
    return {}


def table(document: object, *keys: str) -> dict[str, Any]:
    """The mapping that these keys lead to. Empty when they lead to anything else."""
    for key in keys:
        document = document.get(key) if isinstance(document, dict) else None
    return document if isinstance(document, dict) else {}
