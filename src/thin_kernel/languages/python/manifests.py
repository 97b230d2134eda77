"""Read pyproject.toml. A broken one reads as empty: the project's own tools will say what is wrong."""

import tomllib
from contextlib import suppress
from typing import Any

from thin_kernel.git.trees import Tree


def pyproject(tree: Tree, path: str = "pyproject.toml") -> dict[str, Any]:
    with suppress(tomllib.TOMLDecodeError):
        return tomllib.loads(tree.text(path))
    return {}
