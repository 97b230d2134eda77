"""A project's one version: where it is written, and the edits that change it and no other byte."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Self

from packaging.version import InvalidVersion, Version

from thin_kernel.findings import blocked, listed
from thin_kernel.git.trees import Tree
from thin_kernel.stack.versions.detect import detect
from thin_kernel.stack.versions.model import NAME_IT, Files, Spot
from thin_kernel.stack.versions.named import stated_spots

NONE = "none"


def files_of(tree: Tree) -> Files:
    return Files(tree.entries, tree.read, tree.target)


@dataclass(frozen=True)
class VersionFiles:
    """`entries` are as the Profile would name them. With no spots, the tags alone hold the version."""

    files: Files
    entries: tuple[str, ...]
    spots: tuple[Spot, ...]

    @classmethod
    def find(cls, files: Files, stated: Sequence[str]) -> Self:
        entries = tuple(stated or detect(files)) or (NONE,)
        found = [spot for entry in entries if entry != NONE for spot in stated_spots(files, entry)]
        unique = {(spot.path, spot.start): spot for spot in sorted(found, key=lambda spot: not spot.repeats)}
        return cls(files, entries, tuple(unique.values()))

    @property
    def current(self) -> str | None:
        """None too for a placeholder."""
        self.require_one()
        return next((spot.text for spot in self.spots if not spot.repeats and not spot.is_placeholder), None)

    def require_one(self) -> None:
        own = [spot for spot in self.spots if not spot.repeats and not spot.is_placeholder]
        if len({_normalised(spot.text) or spot.text for spot in own}) > 1:
            places = listed(dict.fromkeys(f"{spot.text} in {spot.path}" for spot in own))
            message = f"A repository releases one version, and this one has several: {places}."
            remedy = f"Give them one version. {NAME_IT}"
            raise blocked("release-several-versions", message, remedy)

    def disagreeing(self, version: str) -> list[Spot]:
        return [spot for spot in self.spots if not spot.repeats and spot.text != version]

    def bumped(self, version: str) -> dict[str, bytes]:
        """The new content of each file that would change."""
        self.require_one()
        edited: dict[str, bytes] = {}
        for spot in sorted(self.spots, key=lambda spot: (spot.path, -spot.start)):
            if (text := _spelled(spot, version)) != spot.text:
                data = edited.get(spot.path) or self.files.read(spot.path)
                edited[spot.path] = data[: spot.start] + text.encode() + data[spot.end :]
        return edited


def _spelled(spot: Spot, version: str) -> str:
    normalised = _normalised(version)
    # Python reads 1.0.0-1 as a release that comes after 1.0.0.
    if spot.spelling != "semver" and (not normalised or ".post" in normalised):
        message = f"Python's tools would not read {version} in {spot.path} as that version."
        remedy = "Write a prerelease as 1.2.0-alpha.1, 1.2.0-beta.1 or 1.2.0-rc.1."
        raise blocked("release-bad-version", message, remedy, path=spot.path)
    return normalised if normalised and spot.spelling == "python-normalised" else version


def _normalised(version: str) -> str | None:
    try:
        return str(Version(version))
    except InvalidVersion:
        return None
