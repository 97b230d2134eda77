"""The version of an npm package, with its workspace's members, their pins on each other, and the lock files."""

import posixpath
import re
from collections.abc import Collection, Iterator, Sequence

from thin_kernel.languages.javascript.locked_versions import (
    GROUPS,
    LOCKS,
    NPM_LOCKS,
    Pins,
    is_downloaded,
    locked_copies,
)
from thin_kernel.languages.shared.versions import (
    Copies,
    PackageManifest,
    ProjectFiles,
    VersionConventions,
    VersionLocation,
    beside,
)
from thin_kernel.languages.shared.workspaces import members, moving_with

_PINNED_WHEN_PUBLISHED = ("workspace:*", "workspace:^", "workspace:~")


class JavaScriptVersions(VersionConventions):
    manifests = package_manifests = ("package.json",)
    followers = ("manifest.json", "jsr.json", "deno.json", "lerna.json")
    followers_that_can_lead = ("jsr.json", "deno.json")

    def locations(self, files: ProjectFiles, path: str) -> list[VersionLocation] | None:
        return in_package_json(files, path) if posixpath.basename(path) == "package.json" else None

    def manifest_of_lock(self, name: str) -> str | None:
        return "package.json" if name in (*NPM_LOCKS, "bun.lock") else None

    def is_private(self, files: ProjectFiles, path: str) -> bool:
        return is_private(files, path)

    def package(self, files: ProjectFiles, path: str) -> PackageManifest | None:
        name, locations = files.text(path, "name"), files.version(path, "version")
        return PackageManifest(path, name, locations) if name and locations else None

    def read_with_packages(self, files: ProjectFiles, manifests: Sequence[str]) -> Iterator[str]:
        return (path for each in manifests for path in files.nearest(posixpath.dirname(each), "pnpm-workspace.yaml"))

    def pinned_siblings(self, files: ProjectFiles, packages: Sequence[PackageManifest]) -> Iterator[tuple[str, str]]:
        pins = _pins_on(files, packages, every_member=False)
        return ((manifest, target) for (manifest, group, _), target in pins.items() if group != "devDependencies")

    def copies(self, files: ProjectFiles, packages: Sequence[PackageManifest]) -> Copies:
        pins = _pins_on(files, packages, every_member=True)
        local = {pin: target for pin, target in pins.items() if not is_downloaded(files, *pin)}
        return _copies(files, {package.path for package in packages}, local)


def in_package_json(files: ProjectFiles, path: str) -> list[VersionLocation]:
    workspaces = (_members(files, root) for root in files.nearest(posixpath.dirname(path), "package.json"))
    everyone = max((each for each in workspaces if path in each), key=len)
    files.preload(everyone)
    versions = {member: files.version(member, "version") for member in everyone}
    if is_private(files, path) and len(everyone) > 1 and any(location.is_placeholder for location in versions[path]):
        versions[path] = []
    moving = moving_with(path, versions, (member for member in everyone if not is_private(files, member)))
    names = {files.text(member, "name"): member for member in moving}
    pins = {
        (member, group, name): names[name]
        for member in everyone
        for group, name in _needs(files, member)
        if name in names
    }
    locations = [location for each in moving.values() for location in each]
    return locations and [*locations, *(location for _, location in _copies(files, moving, pins))]


def is_private(files: ProjectFiles, path: str) -> bool:
    return bool(re.search(rb'"private"\s*:\s*true', files.read(path)))


def _members(files: ProjectFiles, root: str) -> list[str]:
    patterns = files.listed(root, "workspaces") + files.listed(root, "workspaces", "packages")
    return members(files, root, patterns + files.listed(beside(root, "pnpm-workspace.yaml"), "packages"))


def _needs(files: ProjectFiles, manifest: str) -> Iterator[tuple[str, str]]:
    return ((key[0], key[1]) for key in files.scalars(manifest) if len(key) == 2 and key[0] in GROUPS)


def _pins_on(files: ProjectFiles, packages: Sequence[PackageManifest], *, every_member: bool) -> Pins:
    """Find the pins that can move. Outside a workspace, a lock file holds the checksum of the sibling's release."""
    named = {package.name: package for package in packages}
    roots = {root for each in packages for root in files.nearest(posixpath.dirname(each.path), "package.json")}
    workspaces = [set(_members(files, root)) for root in roots if _has_members(files, root)]
    dependents = {package.path for package in packages}
    if every_member:
        dependents = dependents.union(roots, *workspaces)
        files.preload(dependents)
    pins = {}
    for manifest in sorted(dependents):
        is_locked = any(beside(manifest, lock) in files.paths for lock in LOCKS)
        for group, name in _needs(files, manifest):
            sibling = named.get(name)
            if not (sibling and _follows(files, manifest, group, sibling)):
                continue
            if not is_locked or any({manifest, sibling.path} <= workspace for workspace in workspaces):
                pins[manifest, group, name] = sibling.path
    return pins


def _has_members(files: ProjectFiles, root: str) -> bool:
    return b'"workspaces"' in files.read(root) or beside(root, "pnpm-workspace.yaml") in files.paths


def _follows(files: ProjectFiles, manifest: str, group: str, sibling: PackageManifest) -> bool:
    """Say whether a requirement is a pin on the sibling as it is now, and not on an older line from the registry."""
    wanted = files.text(manifest, group, sibling.name)
    pin = files.pin(manifest, group, sibling.name)
    if not pin:
        return wanted in _PINNED_WHEN_PUBLISHED
    if wanted.startswith(("workspace:", ">=")):
        return True
    pinned, current = (re.split(r"[.+-]", each or "")[:3] for each in (pin[0].text, sibling.version))
    fixed = {"^": 2 if current[0] == "0" else 1, "~": 2}.get(wanted[0], 3)
    return pinned[:fixed] == current[: min(fixed, len(pinned))]


def _copies(files: ProjectFiles, moving: Collection[str], pins: Pins) -> Copies:
    for pin, target in pins.items():
        yield from ((target, location) for location in files.pin(*pin))
    yield from locked_copies(files, moving, pins)
