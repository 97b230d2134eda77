"""The members of a uv workspace, their pins on each other, and the lock files that repeat their versions."""

import posixpath
import re
from collections.abc import Collection, Iterator
from dataclasses import replace

from packaging.utils import canonicalize_name

from thin_kernel.languages.python.spelling import in_normal_form
from thin_kernel.languages.shared.versions import Copies, ProjectFiles, VersionLocation, beside
from thin_kernel.languages.shared.workspaces import members
from thin_kernel.syntax.data import Key

_LOCKS = ("uv.lock", "poetry.lock", "pdm.lock")
_SHIPPED = (("project", "dependencies"), ("project", "optional-dependencies"))
_FOR_DEVELOPMENT = (("dependency-groups",), ("tool", "uv", "dev-dependencies"))
_LOCAL_SOURCES = (("source", "editable"), ("source", "virtual"), ("source", "directory"), ("source", "url"), ("path",))
_PIN = re.compile(
    r"\s*(?P<name>[\w.-]+)\s*(?:\[[^]]*\])?[\s(]*(?P<operator>===?|~=|>=)\s*(?P<version>\d\w*(?:[.+-]\w+)*)[\s)]*(?:;.*)?",
    re.ASCII,
)


def name_of(files: ProjectFiles, manifest: str) -> str:
    return files.text(manifest, "project", "name") or files.text(manifest, "tool", "poetry", "name")


def around(files: ProjectFiles, manifests: Collection[str]) -> list[str]:
    """List every member of the workspaces that these manifests belong to."""
    return sorted({member for each in _workspaces(files, manifests) for member in each})


def pinned_siblings(files: ProjectFiles, manifests: Collection[str]) -> Iterator[tuple[str, str]]:
    pins = _pins(files, manifests, manifests)
    return ((manifest, target) for manifest, key, target, _ in pins if key[:2] in _SHIPPED)


def copies(files: ProjectFiles, manifests: Collection[str]) -> Copies:
    root = ["pyproject.toml"] if files.is_readable("pyproject.toml") else []
    dependents = sorted({*root, *manifests, *around(files, manifests)})
    files.preload(dependents)
    for _, _, target, location in _pins(files, dependents, manifests):
        yield target, location
    names: dict[str, str] = {canonicalize_name(name_of(files, manifest)): manifest for manifest in manifests}
    own = {lock for manifest in manifests for lock in files.nearest(posixpath.dirname(manifest), "uv.lock")}
    for lock in files.named(*_LOCKS):
        if lock in own or any(files.is_readable(lock, holding=f'name = "{name}"'.encode()) for name in names):
            for entry, name, location in files.locked(lock):
                folders = filter(None, (files.text(lock, *entry, *source) for source in _LOCAL_SOURCES))
                if names.get(name) in {beside(lock, f"{folder}/pyproject.toml") for folder in folders}:
                    yield names[name], replace(location, spelling=in_normal_form)


def _workspaces(files: ProjectFiles, manifests: Collection[str]) -> Iterator[set[str]]:
    for root in {root for each in manifests for root in files.nearest(posixpath.dirname(each), "pyproject.toml")}:
        if files.is_readable(root) and (patterns := files.listed(root, "tool", "uv", "workspace", "members")):
            excluded = [f"!{folder}" for folder in files.listed(root, "tool", "uv", "workspace", "exclude")]
            found = set(members(files, root, patterns + excluded))
            if not found.isdisjoint(manifests):
                yield found


def _pins(
    files: ProjectFiles, dependents: Collection[str], targets: Collection[str]
) -> Iterator[tuple[str, Key, str, VersionLocation]]:
    """Find the pins that can move. A lock holds the checksum of a sibling that comes from an index."""
    names = {canonicalize_name(name_of(files, target)): target for target in targets}
    workspaces = list(_workspaces(files, targets))
    for manifest in filter(files.is_readable, dependents):
        is_locked = any(beside(manifest, lock) in files.paths for lock in _LOCKS)
        for key, scalar in files.scalars(manifest).items():
            is_requirement = any(key[: len(table)] == table for table in (*_SHIPPED, *_FOR_DEVELOPMENT))
            pin = _PIN.fullmatch(scalar.text) if is_requirement else None
            if not pin or (target := names.get(canonicalize_name(pin["name"]))) is None:
                continue
            is_local = any({manifest, target} <= each for each in workspaces)
            if is_local or not is_locked or files.text(manifest, "tool", "uv", "sources", pin["name"], "path"):
                start = scalar.start + len(scalar.text[: pin.start("version")].encode())
                is_short = pin["operator"] == "~=" and pin["version"].count(".") == 1
                spelling = _without_patch if is_short else in_normal_form
                end = start + len(pin["version"])
                yield (
                    manifest,
                    key,
                    target,
                    VersionLocation(files.target(manifest), pin["version"], start, end, True, spelling),
                )


def _without_patch(version: str, path: str) -> str:
    """Keep the width of `~=1.2`, which allows 1.3 where `~=1.2.0` would not."""
    return re.sub(r"\A(\d+\.\d+)\.\d+", r"\1", in_normal_form(version, path))
