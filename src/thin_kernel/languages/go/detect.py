"""Go modules."""

import posixpath
import re
import shlex
from functools import lru_cache

from thin_kernel.git.trees import Tree
from thin_kernel.languages.shared.detection import TestCommands, WithoutManifest
from thin_kernel.languages.shared.manifests import files_named

MANIFESTS: tuple[str, ...] = ("go.mod", "go.work")
IN_FOLDERS = True
WITHOUT_MANIFEST: WithoutManifest = "never"


def detect(tree: Tree, folder: str) -> TestCommands | None:
    prefix = posixpath.join(folder, "")
    if not any(path.startswith(prefix) and path.endswith("_test.go") for path in tree.entries):
        return None
    used = re.findall(r"^\s*(?:use\s+)?\"?(\.[^\s\"]*)", tree.text(f"{prefix}go.work"), re.MULTILINE)
    return TestCommands(shlex.join(["go", "test", *(f"{module.rstrip('/')}/..." for module in used or ["."])]))


@lru_cache(maxsize=2)
def modules(tree: Tree) -> dict[str, str]:
    """Give the folder of each module, by its import path."""
    return {
        found[1].decode(errors="replace"): posixpath.dirname(path)
        for path, data in tree.read_each(files_named(tree, "go.mod"))
        if (found := re.search(rb"^\s*module\s+\"?([^\s\"]+)", data, re.MULTILINE))
    }
