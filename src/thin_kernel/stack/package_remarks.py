"""What a release of some packages does not move: copies of their versions, and ranges that they outgrow."""

import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace

from thin_kernel.findings import Finding, Outcome, catalogue, listed
from thin_kernel.languages.shared.versions import ProjectFiles, VersionLocation
from thin_kernel.stack.packages import Package, manifests_of, moves_of
from thin_kernel.stack.versions.edits import without_build
from thin_kernel.stack.versions.left_behind import left_behind
from thin_kernel.stack.versions.ranges import is_within_its_bound
from thin_kernel.stack.versions.text import line_number

_NAMED_REQUIREMENT = re.compile(r"\s*(?P<name>[\w.-]+)\s*(?:\[[^]]*\])?[\s(]*(?P<range>[<>=!~][^;]*)")


def package_remarks(files: ProjectFiles, packages: Sequence[Package], versions: Mapping[str, str]) -> Iterator[Finding]:
    moved = [location for location, _ in moves_of(files, packages, versions)]
    manifests = manifests_of(files, packages)
    for package in packages:
        old, new = without_build(package.version or ""), without_build(versions.get(package.name, ""))
        if old and new and old != new:
            own = [path for path in files.paths if _owner(path, packages) is package]
            if copies := list(dict.fromkeys(left_behind(files, moved, old, own))):
                places = listed(f"{path}:{line}" for path, line in copies)
                message = f"{package.name} becomes {new}, and {old} stays in {places}."
                remedy = "Where that is this package's version, have the file read it from the manifest."
                yield Finding(catalogue.RELEASE_VERSION_LEFT_BEHIND, Outcome.NOTE, message, remedy, *copies[0])
            for manifest in manifests:
                yield from _outgrown(files, manifest, replace(package, version=old), new, moved)


def _owner(path: str, packages: Sequence[Package]) -> Package | None:
    around = (each for each in packages if not each.folder or path.startswith(f"{each.folder}/"))
    return max(around, key=lambda each: len(each.folder), default=None)


def _outgrown(
    files: ProjectFiles, manifest: str, package: Package, new: str, moved: Sequence[VersionLocation]
) -> Iterator[Finding]:
    starts = [location.start for location in moved if location.path == manifest]
    for key, scalar in files.scalars(manifest).items():
        wanted = _requirement_on(package.name, key, scalar.text)
        if wanted is None or any(scalar.start <= start <= scalar.end for start in starts):
            continue
        if is_within_its_bound(package.version or "", wanted) and not is_within_its_bound(new, wanted):
            message = f"{manifest} requires {package.name} `{wanted}`, which leaves out {new}."
            remedy = "Widen that range before the release, or write it as one version, which a release moves."
            line = line_number(files.read(manifest), scalar.start)
            yield Finding(catalogue.RELEASE_RANGE_OUTGROWN, Outcome.NOTE, message, remedy, manifest, line)


def _requirement_on(name: str, key: Sequence[object], text: str) -> str | None:
    """Read a requirement on a package, whether the name is its key or the start of its text."""
    if not any("dependenc" in str(part).lower() for part in key):
        return None
    if name in (key[-1], key[-1] == "version" and key[-2]):
        return text
    named = _NAMED_REQUIREMENT.match(text)
    is_its = named and re.sub("[-_.]+", "-", named["name"]).lower() == re.sub("[-_.]+", "-", name).lower()
    return named["range"].strip() if named and is_its else None
