"""Where the lock files of npm, pnpm, Yarn and Bun repeat a local package's version, or a pin on it."""

import posixpath
import re
from collections.abc import Collection, Mapping
from functools import partial

from thin_kernel.languages.shared.versions import Copies, ProjectFiles, VersionLocation, beside
from thin_kernel.syntax.data import Key

NPM_LOCKS = ("package-lock.json", "npm-shrinkwrap.json")
LOCKS = (*NPM_LOCKS, "pnpm-lock.yaml", "bun.lock", "yarn.lock")
GROUPS = ("dependencies", "devDependencies", "peerDependencies", "optionalDependencies")
_LOCAL_TABLES = ("packages", "importers", "workspaces")
_YARN_WORKSPACE = re.compile(
    rb'^"(?P<ranges>[^"\n]+)":\r?\n  version: [^\n]*\n  resolution: "(?P<name>[^"\n]+)@workspace:(?P<folder>[^"\n]+)"'
    rb"\r?\n(?P<body>(?:  [^\n]*\n)*)",
    re.MULTILINE,
)
_YARN_PIN = r"(?:npm:|workspace:)?(?:[=^~]|>=)? *(?P<version>\d+(?:\.\d+)*(?:[-+][\w.+-]+)?)"
_YARN_NEED = re.compile(rf'^    "?(?P<name>[^"\s]+?)"?: "?{_YARN_PIN}"?\r?$'.encode(), re.MULTILINE)

Pins = Mapping[tuple[str, str, str], str]
"""From a manifest, a group of its dependencies and a name in that group, to the manifest of the package so named."""


def locked_copies(files: ProjectFiles, moving: Collection[str], pins: Pins) -> Copies:
    """Look in the locks above these packages, and in each other npm lock that links to a folder, as `file:..` does."""
    folders = {posixpath.dirname(manifest) for manifest in (*moving, *(pin[0] for pin in pins))}
    # The locks of pnpm and Yarn repeat pins, and no package's own version.
    names = LOCKS if pins else (*NPM_LOCKS, "bun.lock")
    own = {lock for folder in folders for name in names for lock in files.nearest(folder, name)}
    linking = {lock for lock in files.named(*NPM_LOCKS) if files.is_readable(lock, holding=b'"link": true')}
    for lock in sorted(own | linking):
        yield from (_in_yarn_lock if lock.endswith("yarn.lock") else _in_lock)(files, lock, moving, pins)


def is_downloaded(files: ProjectFiles, manifest: str, group: str, name: str) -> bool:
    """Say whether pnpm takes a sibling from the registry, as it may when the pin does not say `workspace:`."""
    folder = posixpath.dirname(manifest)
    for lock in files.nearest(folder, "pnpm-lock.yaml"):
        importer = posixpath.relpath(folder or ".", posixpath.dirname(lock) or ".")
        if resolved := files.text(lock, "importers", importer, group, name, "version"):
            return resolved[0].isdigit()
    return False


def _in_lock(files: ProjectFiles, lock: str, moving: Collection[str], pins: Pins) -> Copies:
    field: Key
    for key in files.scalars(lock):
        if key == ("version",):
            folder, field = "", key
        elif len(key) > 2 and key[0] in _LOCAL_TABLES and "node_modules/" not in key[1]:
            folder, field = key[1], key[2:]
        else:
            continue
        manifest = beside(lock, posixpath.join(folder, "package.json"))
        if field == ("version",) and manifest in moving:
            yield from ((manifest, location) for location in files.pin(lock, *key))
        elif len(field) > 1 and field[2:] in ((), ("specifier",)):
            # pnpm lists a peer among the other dependencies, and did not always name the group.
            groups = GROUPS if key[0] == "importers" else field[:1]
            for group in groups:
                target = pins.get((manifest, group, field[1]))
                if target and (key[0] != "importers" or "specifier" in f"{field[0]} {field[-1]}"):
                    yield from ((target, location) for location in files.pin(lock, *key))


def _in_yarn_lock(files: ProjectFiles, lock: str, moving: Collection[str], pins: Pins) -> Copies:
    """Find the pins in a lock of Yarn 2 or later. Yarn 1 leaves workspaces out of its lock."""
    data, path = files.read(lock), files.target(lock)
    for entry in _YARN_WORKSPACE.finditer(data):
        name, folder, ranges = (entry[part].decode(errors="replace") for part in ("name", "folder", "ranges"))
        manifest = beside(lock, f"{folder}/package.json")
        if manifest in moving:
            moved = {files.text(*pin) for pin, target in pins.items() if target == manifest}
            spelling = partial(_yarn_ranges, name, ranges, moved)
            yield manifest, VersionLocation(path, ranges, *entry.span("ranges"), repeats=True, spelling=spelling)
        for need in _YARN_NEED.finditer(data, *entry.span("body")):
            for group in GROUPS:
                if target := pins.get((manifest, group, need["name"].decode(errors="replace"))):
                    yield target, VersionLocation(path, need["version"].decode(), *need.span("version"), repeats=True)


def _yarn_ranges(name: str, ranges: str, moved: Collection[str], version: str, _path: str) -> str:
    """Rewrite the heading of a workspace's entry, which lists each range that resolves to it, sorted and only once."""
    rewritten = set()
    for each in ranges.split(", "):
        wanted = each.removeprefix(f"{name}@")
        pin = re.fullmatch(_YARN_PIN, wanted) if wanted.removeprefix("npm:") in moved else None
        rewritten.add(f"{name}@{wanted[: pin.start('version')]}{version}" if pin else each)
    return ", ".join(sorted(rewritten))
