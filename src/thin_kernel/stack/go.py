"""Go modules."""

import posixpath
import re
import shlex
from functools import lru_cache

from thin_kernel.git.trees import Tree
from thin_kernel.stack.manifests import files_named
from thin_kernel.stack.model import Stack


def detect(tree: Tree, folder: str) -> Stack | None:
    prefix = posixpath.join(folder, "")
    if not any(path.startswith(prefix) and path.endswith("_test.go") for path in tree.entries):
        return None
    used = re.findall(r"^\s*(?:use\s+)?\"?(\.[^\s\"]*)", tree.text(f"{prefix}go.work"), re.MULTILINE)
    return Stack(shlex.join(["go", "test", *(f"{module.rstrip('/')}/..." for module in used or ["."])]))


@lru_cache(maxsize=2)
def modules(tree: Tree) -> dict[str, str]:
    """The folder of each module, by its import path."""
    return {
        found[1].decode(errors="replace"): posixpath.dirname(path)
        for path, data in tree.read_each(files_named(tree, "go.mod"))
        if (found := re.search(rb"^\s*module\s+\"?([^\s\"]+)", data, re.MULTILINE))
    }
