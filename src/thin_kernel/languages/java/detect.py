"""Maven projects."""

import posixpath

from thin_kernel.git.trees import Tree
from thin_kernel.languages.shared.detection import TestCommands, WithoutManifest

MANIFESTS: tuple[str, ...] = ("pom.xml",)
IN_FOLDERS = True
WITHOUT_MANIFEST: WithoutManifest = "never"


def detect(tree: Tree, folder: str) -> TestCommands | None:
    prefix = posixpath.join(folder, "")
    if not any(path.startswith(prefix) and "src/test/" in path for path in tree.entries):
        return None
    wrapper = tree.file(f"{prefix}mvnw")
    return TestCommands(f"{'./mvnw' if wrapper and wrapper.mode == '100755' else 'mvn'} --batch-mode test")
