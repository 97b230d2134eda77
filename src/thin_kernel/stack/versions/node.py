"""The version of an npm package, with its workspace's members, their pins on each other, and the lock files."""

import posixpath
import re
from collections.abc import Collection, Iterator

from thin_kernel.stack.versions.model import Files, Spot, beside
from thin_kernel.stack.versions.workspaces import members, moving_with

LOCKS = ("package-lock.json", "npm-shrinkwrap.json")
_GROUPS = ("dependencies", "devDependencies", "peerDependencies", "optionalDependencies")


def in_package_json(files: Files, path: str) -> list[Spot]:
    workspaces = (_members(files, root) for root in files.nearest(posixpath.dirname(path), "package.json"))
    everyone = max((each for each in workspaces if path in each), key=len)
    versions = {member: files.version(member, "version") for member in everyone}
    if is_private(files, path) and len(everyone) > 1 and any(spot.is_placeholder for spot in versions[path]):
        versions[path] = []
    moving = moving_with(path, versions, (member for member in everyone if not is_private(files, member)))
    names = {files.text(member, "name") for member in moving}
    spots = [spot for each in moving.values() for spot in each]
    for member in everyone:
        spots += _pins(files, member, (), names)
    return spots and [*spots, *_locked(files, everyone, moving, names)]


def is_private(files: Files, path: str) -> bool:
    return bool(re.search(rb'"private"\s*:\s*true', files.read(path)))


def _members(files: Files, root: str) -> list[str]:
    patterns = files.listed(root, "workspaces") + files.listed(root, "workspaces", "packages")
    return members(files, root, patterns + files.listed(beside(root, "pnpm-workspace.yaml"), "packages"))


def _pins(files: Files, path: str, at: tuple[str, ...], names: Collection[str], *field: str) -> list[Spot]:
    return [spot for group in _GROUPS for name in names for spot in files.pin(path, *at, group, name, *field)]


def _locked(files: Files, everyone: list[str], moving: Collection[str], names: Collection[str]) -> Iterator[Spot]:
    root = everyone[0]
    for member in everyone:
        folder = posixpath.relpath(posixpath.dirname(member) or ".", posixpath.dirname(root) or ".")
        entry = ("packages", "" if member == root else folder)
        for lock in (beside(root, name) for name in LOCKS):
            if member in moving:
                yield from files.pin(lock, *entry, "version") + files.pin(lock, "version") * (member == root)
            yield from _pins(files, lock, entry, names)
        if len(everyone) > 1:
            yield from _pins(files, beside(root, "pnpm-lock.yaml"), ("importers", folder), names, "specifier")
