"""How a language finds the commands that test a project."""

from dataclasses import dataclass
from typing import Literal, Protocol

from thin_kernel.git.trees import Tree

WithoutManifest = Literal["never", "beside-others", "last-resort"]


@dataclass(frozen=True)
class TestCommands:
    """These are the commands that test a tree.

    `install_command` is for when no installed dependencies can be reused. `build_command` runs in every tree.
    `packages` names what is installed, where the same packages can be declared under several headings.
    """

    test_command: str
    install_command: str | None = None
    build_command: str | None = None
    packages: frozenset[str] = frozenset()

    @property
    def setup_command(self) -> str | None:
        return " && ".join(filter(None, (self.install_command, self.build_command))) or None


class Detector(Protocol):
    """A language's `detect` module has this interface."""

    MANIFESTS: tuple[str, ...]
    """The names of the files that declare a project."""

    IN_FOLDERS: bool
    """Whether a manifest below the root declares a project of its own."""

    WITHOUT_MANIFEST: WithoutManifest
    """When no language has a project at the root: whether to look for tests there beside the projects in folders,
    only if there are none of those, or never."""

    def detect(self, tree: Tree, folder: str) -> TestCommands | None:
        """Find the commands for the project in a folder, or None if it has no tests that the kernel can run."""
