"""A project's one version: where it is written, and the edits that change it and no other byte."""

import posixpath
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Self

from thin_kernel.findings import Finding, Outcome, blocked, catalogue, listed
from thin_kernel.git.trees import Tree
from thin_kernel.languages.shared.versions import NAME_IT, ProjectFiles, VersionLocation, normalised
from thin_kernel.stack.versions.detect import detect
from thin_kernel.stack.versions.edits import edited, states, without_build
from thin_kernel.stack.versions.left_behind import left_behind
from thin_kernel.stack.versions.named import CONVENTIONS, locations_of, stated_locations

NONE = "none"


def files_of(tree: Tree) -> ProjectFiles:
    return ProjectFiles(tree.entries, tree.read, tree.target, tree.read_each)


@dataclass(frozen=True)
class VersionFiles:
    """These files hold the version; `entries` names them as the Profile would. With no locations, only tags do."""

    files: ProjectFiles
    entries: tuple[str, ...]
    locations: tuple[VersionLocation, ...]
    is_stated: bool = False

    @classmethod
    def find(cls, files: ProjectFiles, stated: Sequence[str]) -> Self:
        entries = tuple(stated or detect(files)) or (NONE,)
        found = stated_locations(files, [entry for entry in entries if entry != NONE])
        unique = {
            (location.path, location.start): location
            for location in sorted(found, key=lambda location: not location.repeats)
        }
        return cls(files, entries, tuple(unique.values()), bool(stated))

    @property
    def current(self) -> str | None:
        """Give the version that the files state. The result is None when they state none, or only a placeholder."""
        self.require_one()
        return next(
            (location.text for location in self.locations if not location.repeats and not location.is_placeholder), None
        )

    def require_one(self) -> None:
        own = [location for location in self.locations if not location.repeats and not location.is_placeholder]
        if len({normalised(text) or text for text in (without_build(location.text) for location in own)}) > 1:
            places = listed(dict.fromkeys(f"{location.text} in {location.path}" for location in own))
            message = f"A repository releases one version, and this one has several: {places}."
            remedy = f"Give them one version. {NAME_IT}"
            raise blocked(catalogue.RELEASE_SEVERAL_VERSIONS, message, remedy)

    def disagreeing(self, version: str) -> list[VersionLocation]:
        return [location for location in self.locations if not location.repeats and not states(location, version)]

    def bumped(self, version: str) -> dict[str, bytes]:
        """Give the new content of each file that would change."""
        self.require_one()
        return edited(self.files, ((location, version) for location in self.locations))

    def remarks(self, version: str) -> list[Finding]:
        """Give notes on what a bump to `version` does not move: versions that are computed, and other copies."""
        return [*self._computed(version), *self._left_behind(version)]

    def _computed(self, version: str) -> Iterator[Finding]:
        at_the_root = (path for path in self.files.paths if "/" not in path)
        for path in self.entries if self.is_stated else at_the_root:
            owners = (each for each in CONVENTIONS if each.is_manifest(posixpath.basename(path)))
            if any(each.computes_version(self.files, path) for each in owners) and not locations_of(self.files, path):
                message = f"{path} has its version computed by the build, so the kernel cannot move it to {version}."
                remedy = f"Write the version out, or name the file that it is computed from. {NAME_IT}"
                yield Finding(catalogue.RELEASE_VERSION_COMPUTED, Outcome.NOTE, message, remedy, path)

    def _left_behind(self, version: str) -> Iterator[Finding]:
        old = without_build(self.current or version)
        if old == without_build(version):
            return
        if copies := list(dict.fromkeys(left_behind(self.files, self.locations, old, self.files.paths))):
            places = listed(f"{path}:{line}" for path, line in copies)
            message = f"The version becomes {version}, and {old} stays in {places}."
            remedy = (
                "Where that is this project's version, have the file read it from the manifest, or list the file "
                f"in the Profile's `version file`, beside {listed(self.entries)}."
            )
            yield Finding(catalogue.RELEASE_VERSION_LEFT_BEHIND, Outcome.NOTE, message, remedy, *copies[0])
