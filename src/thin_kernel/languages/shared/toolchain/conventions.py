"""Where a language's projects state their toolchain, and how its versions are spelled."""

import re
from abc import ABC, abstractmethod
from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple

from thin_kernel.git.trees import Tree
from thin_kernel.languages.shared.toolchain.ci import Step
from thin_kernel.languages.shared.toolchain.ranges import Version, VersionRange, dotted, parse_range


class Request(NamedTuple):
    """`text` is what a set-up action is asked for. It is built from numbers and known words, never copied unread.

    A request that is not `usual` is for a pre-release or another implementation, and is CI's choice only as a last
    resort.
    """

    text: str
    range: VersionRange
    usual: bool = True


class Statement(NamedTuple):
    """A file says this about the version. The text is not yet checked."""

    text: str
    path: str


class ToolchainConventions(ABC):
    """A language overrides what applies to it."""

    name: str  # as in the action's input `<name>-version`
    title: str
    manifests: tuple[str, ...]
    oldest: Version  # that the code which the kernel injects can run on
    default: str | None = None  # for a project that says nothing; None leaves the runner's own
    version_files: tuple[str, ...] = ()
    version_manager_names: tuple[str, ...] = ()  # in .tool-versions and mise.toml
    lock_files: tuple[str, ...] = ()
    takes_ranges = True  # whether its set-up action does

    @abstractmethod
    def requirements(self, tree: Tree, folder: str) -> Iterable[Statement]:
        """Find the ranges that the manifests in a folder allow."""

    @abstractmethod
    def download_caches(self, tree: Tree, folders: Sequence[str]) -> Iterable[str]:
        """Name the paths that hold only downloaded archives, as patterns for actions/cache."""

    def is_used(self, tree: Tree, folders: Sequence[str]) -> bool:
        return bool(folders)

    def pins(self, tree: Tree, folder: str) -> Iterable[Statement]:
        """Find exact versions in a folder, beyond those of `version_files` and the version managers' files."""
        return ()

    def package_managers(self, tree: Tree) -> Iterable[str]:
        """Name the package managers that the project needs and that do not come with the toolchain."""
        return ()

    def set_up_by(self, steps: Sequence[Step]) -> Iterator[str]:
        """Give the versions that the steps of one CI job ask for."""
        for step in steps:
            yield from step.inputs.get(f"{self.name}-version", "").splitlines()

    def read_version(self, text: str) -> Request | None:
        """Read an exact version or a CI entry, such as `v20`, `1.22.x` or `>=18`."""
        range = parse_range(text)
        if not range:
            return None
        plain = re.fullmatch(r"[vV]?([0-9]+(?:\.(?:[0-9]+|x)){0,2})", text)
        return Request(plain[1] if plain else self.spell(range), range)

    def read_range(self, text: str) -> VersionRange | None:
        return parse_range(text)

    def spell(self, range: VersionRange) -> str:
        """Say what to ask the set-up action for, when any version in the range will do."""
        return str(range)

    def fallback(self, version: str) -> str | None:
        """Name a version to try when the set-up action has no build of this one."""
        return None

    @property
    def oldest_text(self) -> str:
        return dotted(self.oldest).removesuffix(".0").removesuffix(".0")
