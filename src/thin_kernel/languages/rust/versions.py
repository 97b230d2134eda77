"""The version of a crate, with its workspace's members, their pins on each other, and Cargo.lock."""

import posixpath
import re
import tomllib
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace

from thin_kernel.findings import blocked, catalogue
from thin_kernel.languages.shared.versions import (
    Copies,
    PackageManifest,
    ProjectFiles,
    VersionConventions,
    VersionLocation,
    beside,
    unusable,
)
from thin_kernel.languages.shared.workspaces import members, moving_with
from thin_kernel.syntax.data import Key

_INHERITS = re.compile(rb"^\s*version\s*(?:\.\s*workspace|=\s*\{\s*workspace)\s*=\s*true", re.MULTILINE)
_INHERITS_ANYTHING = re.compile(rb"\bworkspace\s*=\s*true")
_UNPUBLISHED = re.compile(rb"^\s*publish\s*=\s*false", re.MULTILINE)
_TAURI_SETTINGS = ("tauri.conf.json", "Tauri.toml")
_SHIPPED = ("dependencies", "build-dependencies", "build_dependencies")


class RustVersions(VersionConventions):
    manifests = package_manifests = ("Cargo.toml",)

    def locations(self, files: ProjectFiles, path: str) -> list[VersionLocation] | None:
        name = posixpath.basename(path)
        if name in _TAURI_SETTINGS:  # Tauri 1 has the version under `package`
            return files.version(path, "version") or files.version(path, "package", "version")
        return in_cargo_toml(files, path) if name == "Cargo.toml" else None

    def followers_in_folders(self, files: ProjectFiles) -> Iterator[str]:
        """A Tauri app states its version in its settings, which name the bundles, and in the crate beside them."""
        for settings in files.named(*_TAURI_SETTINGS):
            yield from filter(files.is_readable, (settings, beside(settings, "Cargo.toml")))

    def manifest_of_lock(self, name: str) -> str | None:
        return "Cargo.toml" if name == "Cargo.lock" else None

    def package(self, files: ProjectFiles, path: str) -> PackageManifest | None:
        name = files.text(path, "package", "name")
        if _INHERITS.search(files.read(path)):
            message = f"{name} inherits its version from the workspace, so it cannot have one of its own."
            remedy = (
                f"Replace `version.workspace = true` in {path} with the version, or leave its folder out of `packages`."
            )
            raise blocked(catalogue.RELEASE_BAD_PACKAGES, message, remedy, path=path)
        locations = files.version(path, "package", "version")
        return PackageManifest(path, name, locations) if name and locations else None

    def pinned_siblings(self, files: ProjectFiles, packages: Sequence[PackageManifest]) -> Iterator[tuple[str, str]]:
        inherited: dict[str, dict[str, str]] = {}
        for package in packages:
            root = _workspace_root(files, package.path)
            if root not in inherited:
                inherited[root] = {key[-1]: target for key, target in _pinned(files, root) if key[0] == "workspace"}
            for key, target in _pinned(files, package.path):
                if key[0] != "workspace" and key[-2] in _SHIPPED:
                    yield package.path, target
            for name in _inherited_dependencies(files, package.path) if inherited[root] else ():
                if name in inherited[root]:
                    yield package.path, inherited[root][name]

    def copies(self, files: ProjectFiles, packages: Sequence[PackageManifest]) -> Copies:
        return _copies(files, {package.path: package.name for package in packages})


def in_cargo_toml(files: ProjectFiles, path: str) -> list[VersionLocation]:
    files.named("Cargo.toml")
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
    names = {member: files.text(member, "package", "name") for member in moving}
    return locations and [*locations, *(location for _, location in _copies(files, names))]


def _members(files: ProjectFiles, root: str) -> list[str]:
    """List the members of a workspace. Cargo takes a path dependency for a member too."""
    excluded = [f"!{folder}" for folder in files.listed(root, "workspace", "exclude")]
    found = members(files, root, files.listed(root, "workspace", "members") + excluded)
    for member in found:  # it grows
        found += {target for _, target in _path_dependencies(files, member) if target not in found}
    return found


def _workspace_root(files: ProjectFiles, manifest: str) -> str:
    above = files.nearest(posixpath.dirname(manifest), "Cargo.toml")
    return next((each for each in above if b"[workspace" in files.read(each)), manifest)


def _path_dependencies(files: ProjectFiles, manifest: str) -> Iterator[tuple[tuple[str, ...], str]]:
    for key, scalar in files.scalars(manifest).items():
        target = beside(manifest, f"{scalar.text}/Cargo.toml")
        if len(key) > 2 and key[-1] == "path" and key[-3].endswith("dependencies") and target in files.paths:
            yield key[:-1], target


def _pinned(files: ProjectFiles, manifest: str) -> Iterator[tuple[Key, str]]:
    return (
        (key, target) for key, target in _path_dependencies(files, manifest) if files.pin(manifest, *key, "version")
    )


def _inherited_dependencies(files: ProjectFiles, manifest: str) -> list[str]:
    """Name the dependencies that a crate ships and takes from `[workspace.dependencies]`."""
    try:
        document = tomllib.loads(files.read(manifest).decode("utf-8-sig"))
        tables = [each.get(kind, {}) for each in (document, *document.get("target", {}).values()) for kind in _SHIPPED]
        return [
            name for each in tables for name, needs in each.items() if isinstance(needs, dict) and "workspace" in needs
        ]
    except (ValueError, AttributeError):
        raise unusable(manifest, "it is not a valid Cargo manifest", "Correct it.") from None


def _copies(files: ProjectFiles, names: Mapping[str, str]) -> Copies:
    """Find the copies in the whole repository: a crate outside the workspace can depend on a member by path."""
    for manifest in files.named("Cargo.toml"):
        if files.is_readable(manifest, holding=b"path"):
            for key, target in _path_dependencies(files, manifest):
                if target in names:
                    yield from ((target, location) for location in files.pin(manifest, *key, "version"))
    own = {lock for manifest in names for lock in files.nearest(posixpath.dirname(manifest), "Cargo.lock")}
    for lock in files.named("Cargo.lock"):
        if lock in own or any(files.is_readable(lock, holding=f'"{name}"'.encode()) for name in names.values()):
            built = _built_with(files, beside(lock, "Cargo.toml"))
            yield from _locked(files, lock, {name: path for path, name in names.items() if path in built})


def _built_with(files: ProjectFiles, root: str) -> list[str]:
    """List the manifests that a lock file covers: the members, and all that they reach by path, patches included."""
    patterns = files.listed(root, "workspace", "members") if files.is_readable(root) else []
    found = members(files, root, patterns)
    for manifest in found:  # it grows
        for key, scalar in files.scalars(manifest).items() if files.is_readable(manifest) else ():
            target = beside(manifest, f"{scalar.text}/Cargo.toml") if key[-1] == "path" else ""
            if target in files.paths and target not in found:
                found.append(target)
        if _INHERITS_ANYTHING.search(files.read(manifest)) and _workspace_root(files, manifest) not in found:
            found.append(_workspace_root(files, manifest))  # it has the paths of the inherited dependencies
    return found


def _locked(files: ProjectFiles, lock: str, manifests: Mapping[str, str]) -> Copies:
    """Find each crate's entry. Where a lock has two crates of one name, dependents say `name version`."""
    references = {}
    for entry, name, location in files.locked(lock) if manifests else ():
        if name in manifests and not files.text(lock, *entry, "source"):
            references[f"{name} {location.text}"] = manifests[name], location
            yield manifests[name], location
    for key, scalar in files.scalars(lock).items() if references else ():
        if scalar.text in references and key[2:3] == ("dependencies",):
            manifest, location = references[scalar.text]
            yield manifest, replace(location, start=scalar.end - len(location.text), end=scalar.end)
