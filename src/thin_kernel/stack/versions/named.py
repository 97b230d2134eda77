"""From one entry of the Profile's `version file` to every place that moves with it."""

import posixpath
from collections.abc import Sequence

from thin_kernel.languages.base import languages, provided
from thin_kernel.languages.shared.versions import ProjectFiles, VersionLocation, beside, unusable
from thin_kernel.stack.versions.text import standing_once
from thin_kernel.syntax.data import parse_key

CONVENTIONS = provided(language.versions() for language in languages())
_USUAL_KEYS = ("version", "Version", "VERSION", "__version__", "VERSION_NAME", "projectVersion")


def locations_of(files: ProjectFiles, entry: str) -> list[VersionLocation]:
    """Find the version in an `entry`, which is a path with an optional ` $.key.path`. The result may be empty."""
    path, dollar, key = entry.partition(" $")
    if path not in files.paths or files.target(path) not in files.paths:
        raise unusable(path, "the repository has no such file")
    usual = _usual(files, path)
    if not dollar:
        return usual
    parts = parse_key(f"${key}")
    # In XML, people leave out the elements that lead to it.
    keys = (each for each in files.scalars(path) if each[-len(parts) :] == parts and each[0].lower() == "project")
    locations = files.version(path, *parts) or files.version(path, *next(keys, ()))
    if not locations:
        raise unusable(path, f"it has no version at ${key}")
    return (
        usual
        if any((each.path, each.start) == (locations[0].path, locations[0].start) for each in usual)
        else locations
    )


def stated_locations(files: ProjectFiles, entries: Sequence[str]) -> list[VersionLocation]:
    """A file that a person named must hold a version, unless it is a manifest that can take one from the tags."""
    found = {entry: locations_of(files, entry) for entry in entries}
    known = {location.text for locations in found.values() for location in locations if not location.repeats}
    for entry in [entry for entry, locations in found.items() if not locations]:
        name = posixpath.basename(entry)
        if any(each.may_use_tags(name) for each in CONVENTIONS):
            continue
        # What looks like a version in a manifest that states none is a dependency's.
        if not any(each.is_manifest(name) or each.manifest_of_lock(name) for each in CONVENTIONS):
            found[entry] = standing_once(files, entry, known)
        if not found[entry]:
            raise unusable(entry, "it holds no version that the kernel can find")
    return [location for locations in found.values() for location in locations]


def _usual(files: ProjectFiles, path: str) -> list[VersionLocation]:
    for conventions in CONVENTIONS:
        manifest = conventions.manifest_of_lock(posixpath.basename(path))
        if manifest and beside(path, manifest) in files.paths:
            return _usual(files, beside(path, manifest))
        if (locations := conventions.locations(files, path)) is not None:
            return locations
    return files.bare(path) or next(filter(None, (files.version(path, key) for key in _USUAL_KEYS)), [])
