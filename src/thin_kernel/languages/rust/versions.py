"""The version of a crate, with its workspace's members, their pins on each other, and Cargo.lock."""

import posixpath
import re
from collections.abc import Collection, Iterator

from thin_kernel.languages.shared.versions import ProjectFiles, VersionConventions, VersionLocation, beside
from thin_kernel.languages.shared.workspaces import members, moving_with

_INHERITS = re.compile(rb"^\s*version\s*(?:\.\s*workspace|=\s*\{\s*workspace)\s*=\s*true", re.MULTILINE)
_UNPUBLISHED = re.compile(rb"^\s*publish\s*=\s*false", re.MULTILINE)


class RustVersions(VersionConventions):
    manifests = ("Cargo.toml",)

    def locations(self, files: ProjectFiles, path: str) -> list[VersionLocation] | None:
        return in_cargo_toml(files, path) if posixpath.basename(path) == "Cargo.toml" else None

    def manifest_of_lock(self, name: str) -> str | None:
        return "Cargo.toml" if name == "Cargo.lock" else None


def in_cargo_toml(files: ProjectFiles, path: str) -> list[VersionLocation]:
    workspaces = (_members(files, root) for root in files.nearest(posixpath.dirname(path), "Cargo.toml"))
    everyone = max((each for each in workspaces if path in each), key=len)
    root = everyone[0]
    shared = files.version(root, "workspace", "package", "version")
    versions = {
        member: shared if _INHERITS.search(files.read(member)) else files.version(member, "package", "version")
        for member in everyone
    }
    versions[root] = versions[root] or shared
    moving = moving_with(path, versions, (each for each in everyone if not _UNPUBLISHED.search(files.read(each))))
    locations = [location for each in moving.values() for location in each]
    locations += shared if any(location.text == each.text for location in locations for each in shared) else []
    lock = beside(root, "Cargo.lock")
    names = [files.text(member, "package", "name") for member in moving]
    return [
        *locations,
        *(location for member in everyone for location in _pins(files, member, moving)),
        *files.locked(lock, names, lambda entry: not files.text(lock, *entry, "source")),
    ]


def _members(files: ProjectFiles, root: str) -> list[str]:
    """List the members of a workspace. Cargo takes a path dependency for a member too."""
    excluded = [f"!{folder}" for folder in files.listed(root, "workspace", "exclude")]
    found = members(files, root, files.listed(root, "workspace", "members") + excluded)
    for member in found:  # it grows
        found += {target for _, target in _path_dependencies(files, member) if target not in found}
    return found


def _path_dependencies(files: ProjectFiles, manifest: str) -> Iterator[tuple[tuple[str, ...], str]]:
    for key, scalar in files.scalars(manifest).items():
        target = beside(manifest, f"{scalar.text}/Cargo.toml")
        if len(key) > 2 and key[-1] == "path" and key[-3].endswith("dependencies") and target in files.paths:
            yield key[:-1], target


def _pins(files: ProjectFiles, manifest: str, moving: Collection[str]) -> Iterator[VersionLocation]:
    for key, target in _path_dependencies(files, manifest):
        if target in moving:
            yield from files.pin(manifest, *key, "version")
