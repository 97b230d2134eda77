"""Cargo packages and workspaces."""

import posixpath
import re

from thin_kernel.git.trees import Tree
from thin_kernel.languages.shared.detection import TestCommands, WithoutManifest

_HAS_TESTS = re.compile(rb"#\[(?:\w+::)?\w*test\b|#\[cfg\(test\)\]|//[/!] ```")

MANIFESTS: tuple[str, ...] = ("Cargo.toml",)
IN_FOLDERS = True
WITHOUT_MANIFEST: WithoutManifest = "never"


def detect(tree: Tree, folder: str) -> TestCommands | None:
    prefix = posixpath.join(folder, "")
    sources = [path for path in tree.entries if path.startswith(prefix) and path.endswith(".rs")]
    if not any(_HAS_TESTS.search(data) for _, data in tree.read_each(sources)):
        return None
    return TestCommands("cargo test --workspace" if "[workspace" in tree.text(f"{prefix}Cargo.toml") else "cargo test")
