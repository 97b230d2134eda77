"""The version of an npm package, with its workspace's members, their pins on each other, and the lock files."""

import posixpath
import re
from collections.abc import Collection, Iterator

from thin_kernel.languages.shared.versions import ProjectFiles, VersionConventions, VersionLocation, beside
from thin_kernel.languages.shared.workspaces import members, moving_with

LOCKS = ("package-lock.json", "npm-shrinkwrap.json")
_GROUPS = ("dependencies", "devDependencies", "peerDependencies", "optionalDependencies")


class JavaScriptVersions(VersionConventions):
    manifests = ("package.json",)
    followers = ("manifest.json", "jsr.json", "deno.json", "lerna.json")
    followers_that_can_lead = ("jsr.json", "deno.json")

    def locations(self, files: ProjectFiles, path: str) -> list[VersionLocation] | None:
        return in_package_json(files, path) if posixpath.basename(path) == "package.json" else None

    def manifest_of_lock(self, name: str) -> str | None:
        return "package.json" if name in LOCKS else None

    def is_private(self, files: ProjectFiles, path: str) -> bool:
        return is_private(files, path)


def in_package_json(files: ProjectFiles, path: str) -> list[VersionLocation]:
    workspaces = (_members(files, root) for root in files.nearest(posixpath.dirname(path), "package.json"))
    everyone = max((each for each in workspaces if path in each), key=len)
    versions = {member: files.version(member, "version") for member in everyone}
    if is_private(files, path) and len(everyone) > 1 and any(location.is_placeholder for location in versions[path]):
        versions[path] = []
    moving = moving_with(path, versions, (member for member in everyone if not is_private(files, member)))
    names = {files.text(member, "name") for member in moving}
    locations = [location for each in moving.values() for location in each]
    for member in everyone:
        locations += _pins(files, member, (), names)
    return locations and [*locations, *_locked(files, everyone, moving, names)]


def is_private(files: ProjectFiles, path: str) -> bool:
    return bool(re.search(rb'"private"\s*:\s*true', files.read(path)))


def _members(files: ProjectFiles, root: str) -> list[str]:
    patterns = files.listed(root, "workspaces") + files.listed(root, "workspaces", "packages")
    return members(files, root, patterns + files.listed(beside(root, "pnpm-workspace.yaml"), "packages"))


def _pins(
    files: ProjectFiles, path: str, at: tuple[str, ...], names: Collection[str], *field: str
) -> list[VersionLocation]:
    return [location for group in _GROUPS for name in names for location in files.pin(path, *at, group, name, *field)]


def _locked(
    files: ProjectFiles, everyone: list[str], moving: Collection[str], names: Collection[str]
) -> Iterator[VersionLocation]:
    root = everyone[0]
    for member in everyone:
        folder = posixpath.relpath(posixpath.dirname(member) or ".", posixpath.dirname(root) or ".")
        entry = ("packages", "" if member == root else folder)
        for lock in (beside(root, name) for name in LOCKS):
            if member in moving:
                yield from files.pin(lock, *entry, "version")
                if member == root:
                    yield from files.pin(lock, "version")
            yield from _pins(files, lock, entry, names)
        if len(everyone) > 1:
            yield from _pins(files, beside(root, "pnpm-lock.yaml"), ("importers", folder), names, "specifier")
