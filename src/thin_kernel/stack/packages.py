"""The packages of a repository that releases several, each with a version of its own."""

import posixpath
import re
from collections.abc import Collection, Iterator, Mapping, Sequence
from dataclasses import dataclass

from wcmatch import glob

from thin_kernel.findings import Refusal, blocked, catalogue, listed
from thin_kernel.languages.shared.versions import PackageManifest, ProjectFiles, VersionConventions, VersionLocation
from thin_kernel.stack.versions.edits import edited, states
from thin_kernel.stack.versions.named import CONVENTIONS

_BY_MANIFEST = {name: each for each in CONVENTIONS for name in each.package_manifests}
_FLAGS = glob.GLOBSTAR | glob.BRACE | glob.EXTGLOB | glob.FORCEUNIX
_NEVER_A_PACKAGE = re.compile(r"(?:^|/)(?:node_modules|testdata)/")
_NOT_IN_A_REF = re.compile(r"[\x00-\x20\x7f~^:?*\[\\]|(?<=@)\{|(?<![^/.])\.|\.(?=lock/)|(?<![^/])/")


@dataclass(frozen=True)
class Package:
    """`folder` is empty for the root, and `version` is None when only tags hold it, as for a Go module.

    `pins` names the siblings whose release moves a pin that this package ships, so that it needs a release too.
    """

    name: str
    folder: str
    version: str | None
    tag_prefix: str
    pins: frozenset[str]


def find_packages(files: ProjectFiles, globs: Sequence[str]) -> list[Package]:
    """List the packages in the folders that the globs name, sorted by folder. No lock file is read."""
    matches = _matching_folders(files, globs)
    declared = _declared(files, {folder for folders in matches.values() for folder in folders})
    if empty := [pattern for pattern, folders in matches.items() if declared.keys().isdisjoint(folders)]:
        message = f"`packages` names {listed(empty)}, where there is no package."
        remedy = f"Name folders that hold one of {', '.join(_BY_MANIFEST)}, with the package's name and version in it."
        raise blocked(catalogue.RELEASE_BAD_PACKAGES, message, remedy)
    names = {manifest.path: manifests[0].name for manifests in declared.values() for manifest in manifests}
    pins: dict[str, set[str]] = {name: set() for name in names.values()}
    for conventions, manifests in _by_language(declared):
        for dependent, sibling in conventions.pinned_siblings(files, manifests):
            if sibling in names and names[sibling] != names[dependent]:
                pins[names[dependent]].add(names[sibling])
    packages = [
        Package(first.name, folder, first.version, _tag_prefix(first), frozenset(pins[first.name]))
        for folder, (first, *_) in declared.items()
    ]
    _require_distinct(packages)
    return packages


def bumped_packages(files: ProjectFiles, packages: Sequence[Package], versions: Mapping[str, str]) -> dict[str, bytes]:
    """Give the new content of each file that changes when the packages named in `versions` get those versions."""
    return edited(files, moves_of(files, packages, versions))


def manifests_of(files: ProjectFiles, packages: Sequence[Package]) -> list[str]:
    """List the JSON and TOML manifests in the packages' folders and at the root."""
    paths = (
        posixpath.join(folder, name) for folder in {"", *(each.folder for each in packages)} for name in _BY_MANIFEST
    )
    return sorted(path for path in paths if path.endswith((".json", ".toml")) and files.is_readable(path))


def moves_of(
    files: ProjectFiles, packages: Sequence[Package], versions: Mapping[str, str]
) -> list[tuple[VersionLocation, str]]:
    """Pair each place that moves with the version that it gets."""
    declared = _declared(files, {package.folder for package in packages})
    moving = {package.folder: versions[package.name] for package in packages if package.name in versions}
    wanted = {manifest.path: version for folder, version in moving.items() for manifest in declared[folder]}
    places = [(each.path, location) for folder in moving for each in declared[folder] for location in each.locations]
    for conventions, manifests in _by_language(declared):
        if any(manifest.path in wanted for manifest in manifests):
            places += conventions.copies(files, manifests)
    return [(location, wanted[manifest]) for manifest, location in places if manifest in wanted]


def disagreeing(files: ProjectFiles, package: Package, version: str) -> list[VersionLocation]:
    """List the places in which the package states another version as its own."""
    manifests = _declared(files, {package.folder}).get(package.folder, [])
    return [location for each in manifests for location in each.locations if not states(location, version)]


def _matching_folders(files: ProjectFiles, globs: Sequence[str]) -> dict[str, set[str]]:
    """List, for each glob, the folders with a manifest that it names and that no `!glob` leaves out."""
    manifests = [path for path in files.paths if path.rpartition("/")[2] in _BY_MANIFEST]
    folders = {posixpath.dirname(path) for path in manifests if not _NEVER_A_PACKAGE.search(path)}

    def named_by(pattern: str) -> set[str]:
        pattern = posixpath.normpath(pattern.strip("/"))
        return folders & {""} if pattern == "." else set(glob.globfilter(sorted(folders - {""}), pattern, flags=_FLAGS))

    left_out = {folder for pattern in globs if pattern.startswith("!") for folder in named_by(pattern[1:])}
    wanted = [pattern for pattern in globs if not pattern.startswith("!")]
    return {pattern: named_by(pattern) - left_out for pattern in wanted} or {pattern: set() for pattern in globs}


def _declared(files: ProjectFiles, folders: Collection[str]) -> dict[str, list[PackageManifest]]:
    """Read each folder's manifests. The first names the package, and the others state the same version."""
    files.preload(path for folder in folders for name in _BY_MANIFEST for path in files.nearest(folder, name))
    paths = {
        name: [path for folder in sorted(folders) if (path := posixpath.join(folder, name)) in files.paths]
        for name in _BY_MANIFEST
    }
    files.preload(path for name, each in _BY_MANIFEST.items() for path in each.read_with_packages(files, paths[name]))
    found: dict[str, list[PackageManifest]] = {}
    for name, conventions in _BY_MANIFEST.items():
        for path in paths[name]:
            if manifest := conventions.package(files, path):
                found.setdefault(posixpath.dirname(path), []).append(manifest)
    for manifests in found.values():
        manifests.sort(key=lambda each: (_conventions(each).is_private(files, each.path), not each.locations))
    return {
        folder: [each for each in found[folder] if each.version == found[folder][0].version] for folder in sorted(found)
    }


def _conventions(manifest: PackageManifest) -> VersionConventions:
    return _BY_MANIFEST[posixpath.basename(manifest.path)]


def _by_language(
    declared: Mapping[str, list[PackageManifest]],
) -> Iterator[tuple[VersionConventions, list[PackageManifest]]]:
    for conventions in CONVENTIONS:
        if own := [each for manifests in declared.values() for each in manifests if _conventions(each) is conventions]:
            yield conventions, own


def _tag_prefix(manifest: PackageManifest) -> str:
    """Replace what git forbids in a ref, and drop leading dashes, which would read as an option."""
    return _NOT_IN_A_REF.sub("-", manifest.tag_prefix or f"{manifest.name}-v").lstrip("-/.")


def _require_distinct(packages: Sequence[Package]) -> None:
    seen: dict[str, Package] = {}
    for package in packages:
        for shared in (f"the name {package.name}", f"the tags {package.tag_prefix}*"):
            if (other := seen.setdefault(shared, package)) is not package:
                raise _clash(other, package, shared)


def _clash(first: Package, second: Package, shared: str) -> Refusal:
    message = f"The packages in {first.folder or 'the root'} and {second.folder} both have {shared}."
    remedy = f"Rename one, or leave one out of `packages`, as with `!{second.folder}`."
    return blocked(catalogue.RELEASE_BAD_PACKAGES, message, remedy)
