"""Cargo packages and workspaces."""

import posixpath
import re

from thin_kernel.git.trees import Tree
from thin_kernel.stack.model import Stack

_HAS_TESTS = re.compile(rb"#\[(?:\w+::)?\w*test\b|#\[cfg\(test\)\]|//[/!] ```")


def detect(tree: Tree, folder: str) -> Stack | None:
    prefix = posixpath.join(folder, "")
    sources = [path for path in tree.entries if path.startswith(prefix) and path.endswith(".rs")]
    if not any(_HAS_TESTS.search(data) for _, data in tree.read_each(sources)):
        return None
    return Stack("cargo test --workspace" if "[workspace" in tree.text(f"{prefix}Cargo.toml") else "cargo test")
