"""Write a version into its places, and tell whether a place already holds it."""

from collections.abc import Iterable

from thin_kernel.languages.shared.versions import ProjectFiles, VersionLocation, normalised


def without_build(version: str) -> str:
    return version.partition("+")[0]


def states(location: VersionLocation, version: str) -> bool:
    """Say whether a place holds a version, allowing for a kept `+build` number and for Python's `1.0.0rc1`."""
    text = location.text if "+" in version else without_build(location.text)
    return (normalised(text) or text) == (normalised(version) or version)


def edited(files: ProjectFiles, moves: Iterable[tuple[VersionLocation, str]]) -> dict[str, bytes]:
    """Give the new content of each file that changes when each place gets its version."""
    unique = {(location.path, -location.start): (location, version) for location, version in moves}
    contents: dict[str, bytes] = {}
    for _, (location, version) in sorted(unique.items()):
        text, data = _spelled(location, version).encode(), contents.get(location.path) or files.read(location.path)
        if text != data[location.start : location.end]:
            contents[location.path] = data[: location.start] + text + data[location.end :]
    return contents


def _spelled(location: VersionLocation, version: str) -> str:
    """Keep the place's `+build` number, unless the new version brings one."""
    if "+" not in version:
        version += location.text.removeprefix(without_build(location.text))
    return location.spelling(version, location.path) if location.spelling else version
