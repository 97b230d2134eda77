"""Maven projects."""

import posixpath

from thin_kernel.git.trees import Tree
from thin_kernel.stack.model import Stack


def detect(tree: Tree, folder: str) -> Stack | None:
    prefix = posixpath.join(folder, "")
    if not any(path.startswith(prefix) and "src/test/" in path for path in tree.entries):
        return None
    wrapper = tree.file(f"{prefix}mvnw")
    return Stack(f"{'./mvnw' if wrapper and wrapper.mode == '100755' else 'mvn'} --batch-mode test")
