"""Which commands test a tree that has no Profile."""

import posixpath
import shlex
from collections.abc import Callable, Iterable
from functools import lru_cache

from thin_kernel.git.trees import Tree
from thin_kernel.stack import go, layout, maven, node, python, rust
from thin_kernel.stack.manifests import files_named
from thin_kernel.stack.model import Stack

Detector = Callable[[Tree, str], Stack | None]

_BY_MANIFEST: dict[str, Detector] = {
    "package.json": node.detect,
    "pnpm-workspace.yaml": node.detect,
    "go.mod": go.detect,
    "go.work": go.detect,
    "Cargo.toml": rust.detect,
    "pom.xml": maven.detect,
}


@lru_cache(maxsize=4)
def detect(tree: Tree) -> Stack | None:
    """The projects at the root, one after another; failing those, the outermost ones in folders.

    None when the tree has no tests that the kernel knows how to run.
    """
    pythons = [("", stack)] if (stack := python.detect(tree)) else []
    found = _projects(tree, [name for name in _BY_MANIFEST if name in tree])
    if python.is_declared(tree):
        found = pythons + found
    found = found or pythons + _projects(tree, _nested_manifests(tree))
    if not found:
        bare = node.detect(tree, "")  # node:test needs no manifest
        found = [("", bare)] if bare else []
    tests = _chain((folder, stack.test_command) for folder, stack in found)
    installs = _chain((folder, stack.install_command) for folder, stack in found)
    return Stack(tests, installs, _chain((folder, stack.build_command) for folder, stack in found)) if tests else None


def _nested_manifests(tree: Tree) -> list[str]:
    paths = [path for path in files_named(tree, *_BY_MANIFEST) if "/" in path]
    folders = {path: f"{posixpath.dirname(path)}/" for path in sorted(paths, key=len)}
    foreign = (layout.is_test, layout.is_setting, layout.is_leftover)
    return [path for path, folder in folders.items() if not any(is_one(folder) for is_one in foreign)]


def _projects(tree: Tree, manifests: list[str]) -> list[tuple[str, Stack]]:
    """A project that lies inside another of its kind is taken to be part of it."""
    found: dict[tuple[str, Detector], Stack] = {}
    for path in manifests:
        folder, name = posixpath.split(path)
        detector = _BY_MANIFEST[name]
        is_inside = any(known is detector and f"{folder}/".startswith(f"{outer}/") for outer, known in found)
        if not is_inside and (stack := detector(tree, folder)):
            found[folder, detector] = stack
    return [(folder, stack) for (folder, _), stack in found.items()]


def _chain(commands: Iterable[tuple[str, str | None]]) -> str | None:
    steps = [f"(cd ./{shlex.quote(folder)} && {step})" if folder else step for folder, step in commands if step]
    return " && ".join(steps) or None
