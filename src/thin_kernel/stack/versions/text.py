"""Find a version in a file whose format is not known."""

import re
from collections.abc import Collection

from thin_kernel.languages.shared.versions import ProjectFiles, VersionLocation, unusable
from thin_kernel.stack.versions.edits import without_build

_VERSION = re.compile(
    rb"(?:(?<![\w.])|(?<=\bv))\d+(?:\.\d+)+"
    rb"(?:[-.]?(?:alpha|beta|rc|a|b|dev|pre|next|canary|SNAPSHOT)(?:\.?\d+)*|-[a-z]+\.\d+)?"
    rb"(?:\+\w+(?:\.\w+)*)?(?!\w|\.\d)"
)
_LABEL = re.compile(rb"(?i)(?<![\w-])(?:version|vsn)\W{1,8}v?\Z")
_REQUIREMENT = re.compile(rb"(?i)(?:~>|[<>~]=|\^|~) *v?\Z|minimum_required|<\?xml[^>]*\Z")
_LOOK_BEHIND = 200


def standing_once(files: ProjectFiles, path: str, known: Collection[str]) -> list[VersionLocation]:
    """Take the version that other files state, or else the one after the word `version`, or else the only one."""
    data = files.read(path)
    every = [found for found in _VERSION.finditer(data) if not _REQUIREMENT.search(line_before(data, found.start()))]
    stated = {without_build(version) for version in known}
    candidates = (
        [found for found in every if without_build(found[0].decode()) in stated]
        or [found for found in every if _LABEL.search(line_before(data, found.start()))]
        or [found for found in every if found[0].count(b".") > 1]
    )
    texts = {found[0] for found in candidates}
    places = [found for found in every if found[0] in texts]
    if len(places) > 1:
        lines = ", ".join(f"{found[0].decode()} on line {line_number(data, found.start())}" for found in places[:3])
        remedy = "Write the version once in that file, or name its key, as in `version file: <path> $.key.path`."
        raise unusable(path, f"more than one place could be its version, such as {lines}", remedy)
    return [VersionLocation(files.target(path), found[0].decode(), *found.span()) for found in places]


def line_before(data: bytes, offset: int) -> bytes:
    return data[max(0, offset - _LOOK_BEHIND) : offset].rpartition(b"\n")[2]


def line_number(data: bytes, offset: int) -> int:
    return data.count(b"\n", 0, offset) + 1
