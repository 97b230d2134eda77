"""A project's one version: where it is written, and the edits that change it and no other byte."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Self

from thin_kernel.findings import blocked, catalogue, listed
from thin_kernel.git.trees import Tree
from thin_kernel.languages.shared.versions import NAME_IT, ProjectFiles, VersionLocation, normalised
from thin_kernel.stack.versions.detect import detect
from thin_kernel.stack.versions.named import stated_locations

NONE = "none"


def files_of(tree: Tree) -> ProjectFiles:
    return ProjectFiles(tree.entries, tree.read, tree.target)


@dataclass(frozen=True)
class VersionFiles:
    """These files hold the version; `entries` names them as the Profile would. With no locations, only tags do."""

    files: ProjectFiles
    entries: tuple[str, ...]
    locations: tuple[VersionLocation, ...]

    @classmethod
    def find(cls, files: ProjectFiles, stated: Sequence[str]) -> Self:
        entries = tuple(stated or detect(files)) or (NONE,)
        found = [location for entry in entries if entry != NONE for location in stated_locations(files, entry)]
        unique = {
            (location.path, location.start): location
            for location in sorted(found, key=lambda location: not location.repeats)
        }
        return cls(files, entries, tuple(unique.values()))

    @property
    def current(self) -> str | None:
        """Give the version that the files state. The result is None when they state none, or only a placeholder."""
        self.require_one()
        return next(
            (location.text for location in self.locations if not location.repeats and not location.is_placeholder), None
        )

    def require_one(self) -> None:
        own = [location for location in self.locations if not location.repeats and not location.is_placeholder]
        if len({normalised(location.text) or location.text for location in own}) > 1:
            places = listed(dict.fromkeys(f"{location.text} in {location.path}" for location in own))
            message = f"A repository releases one version, and this one has several: {places}."
            remedy = f"Give them one version. {NAME_IT}"
            raise blocked(catalogue.RELEASE_SEVERAL_VERSIONS, message, remedy)

    def disagreeing(self, version: str) -> list[VersionLocation]:
        return [location for location in self.locations if not location.repeats and location.text != version]

    def bumped(self, version: str) -> dict[str, bytes]:
        """Give the new content of each file that would change."""
        self.require_one()
        edited: dict[str, bytes] = {}
        for location in sorted(self.locations, key=lambda location: (location.path, -location.start)):
            text = location.spelling(version, location.path) if location.spelling else version
            if text != location.text:
                data = edited.get(location.path) or self.files.read(location.path)
                edited[location.path] = data[: location.start] + text.encode() + data[location.end :]
        return edited
