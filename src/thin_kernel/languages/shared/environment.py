"""What a language needs in a fresh tree before its tests can run there."""

from dataclasses import dataclass
from pathlib import Path
from typing import Protocol

from thin_kernel.git.trees import Tree


@dataclass(frozen=True)
class TreeContext:
    """A fresh tree lies at `root`, inside a folder `scratch` of its own. Nothing may be written to the `checkouts`."""

    root: Path
    scratch: Path
    base: Tree
    head: Tree
    added: tuple[str, ...]  # the implementation files that the change adds
    changed: tuple[str, ...]  # every file that differs between base and head
    checkouts: tuple[Path, ...]  # where the user may have installed dependencies, the nearest first
    command: str  # the whole suite's
    stated_setup: str | None  # the Profile's own set-up command, which runs whatever is installed
    can_install: bool  # whether a detected set-up command would install what is lacking


class Environment(Protocol):
    """A language's `environment` module has this interface."""

    def applies(self, tree: Tree) -> bool: ...

    def provide_dependencies(self, context: TreeContext, env: dict[str, str]) -> bool:
        """Lend the tree the installed dependencies, and keep the checkout's own code out of it.

        Returns False when the command's dependencies are not installed, so that the detected set-up must run.
        """

    def outdated_packages(self, context: TreeContext) -> list[str]:
        """Describe the borrowed packages that are not at the version to which the change moves their lock."""

    def native_build(self, context: TreeContext) -> str | None:
        """Give the command that compiles the project's native extensions, if its tests do not do that themselves."""
