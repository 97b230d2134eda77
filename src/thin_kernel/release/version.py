"""Which version comes next."""

import re
from collections.abc import Collection, Iterable, Iterator

from semver import Version

from thin_kernel.findings import blocked, cannot_judge, catalogue
from thin_kernel.profile.tags import TagFormat
from thin_kernel.results.release import Bump, ReleaseChange
from thin_kernel.syntax.commit_types import COMMIT_TYPES

FIRST = Version(0, 1, 0)
_PYTHONS_PRERELEASE = re.compile(r"\A(\d+\.\d+\.\d+)(a|b|rc)(\d+)\Z")
_BUMPS: tuple[Bump, ...] = ("patch", "minor", "major")


def parse_version(text: str) -> Version:
    bare = _PYTHONS_PRERELEASE.sub(lambda found: _as_semantic(*found.groups()), text.strip().removeprefix("v"))
    if not (bare.isascii() and Version.is_valid(bare)):
        raise cannot_judge(catalogue.USAGE, f"'{text}' is not a semantic version.", "Write it as 1.2.0, or 1.2.0-rc.1.")
    return Version.parse(bare)


def _as_semantic(release: str, kind: str, number: str) -> str:
    return f"{release}-{ {'a': 'alpha', 'b': 'beta'}.get(kind, kind) }.{int(number)}"


def prereleases(final: Version, id: str, tags: Iterable[str], format: TagFormat) -> dict[int, str]:
    """Give the tags of a version's prereleases of one kind, by number. Python's spelling counts too."""
    if not re.fullmatch(r"[A-Za-z][0-9A-Za-z-]*", id):
        raise cannot_judge(catalogue.USAGE, f"'{id}' does not name a kind of prerelease.", "Write one such as `rc`.")
    spellings = "|".join({id, {"alpha": "a", "beta": "b"}.get(id, id)})
    return {int(found["number"]): found.string for found in _prerelease_tags(final, spellings, tags, format)}


def prerelease_above(version: Version, tags: Iterable[str], format: TagFormat) -> str | None:
    """Give the tag of the highest prerelease of the same final version, if that is above this one."""
    final = version.finalize_version()
    held = {
        found.string: Version.parse(_as_semantic(str(final), found["kind"], found["number"]))
        for found in _prerelease_tags(final, "[A-Za-z]+", tags, format)
    }
    return max((tag for tag in held if held[tag] > version), key=held.__getitem__, default=None)


def _prerelease_tags(final: Version, kinds: str, tags: Iterable[str], format: TagFormat) -> Iterator[re.Match[str]]:
    before, _, after = map(re.escape, format.text.partition("{version}"))
    shape = re.compile(rf"{before}{re.escape(str(final))}-?(?P<kind>{kinds})\.?(?P<number>\d+){after}")
    return filter(None, map(shape.fullmatch, tags))


def driver_of(changes: Iterable[ReleaseChange]) -> tuple[Bump, ReleaseChange | None]:
    """Give the bump, and the first change that calls for it. A breaking change is major in 0.x too."""
    driver = max(changes, key=_weight, default=None)
    return (_BUMPS[_weight(driver)] if driver else "none"), driver


def first_version(in_files: str | None) -> Version:
    """Give the version file's version, less any mark that only says it is under way."""
    found = re.fullmatch(r"(\d+)\.(\d+)(?:\.(\d+))?(?:[-.]?((?:a|b|rc)[a-z]*\.?\d+)|.*)", in_files or "")
    if not found:
        return FIRST
    version = Version(int(found[1]), int(found[2]), int(found[3] or 0), found[4])
    return version if Version.is_valid(str(version)) else version.finalize_version()


def first_free(version: Version, bump: Bump, taken: Collection[Version]) -> Version:
    while version in taken:
        version = version.next_version(bump)
    return version


def check_choice(chosen: Version, previous: Version | None, taken: Collection[Version]) -> None:
    if previous and chosen <= previous:
        why = f"{chosen} is not above the last release, {previous}. An older line is released from its own branch."
    elif chosen in taken:
        why = f"A tag holds {chosen} already, and a tag is never moved."
    else:
        return
    raise blocked(catalogue.RELEASE_BAD_VERSION, why, "Choose a higher version, or choose none.")


def _weight(change: ReleaseChange) -> int:
    return _BUMPS.index("major" if change.breaking else COMMIT_TYPES[change.type].bump)
