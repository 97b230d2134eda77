"""Which version comes next."""

import re
from collections.abc import Collection, Iterable

from semver import Version

from thin_kernel.findings import blocked, cannot_judge, catalogue
from thin_kernel.results.release import Bump, ReleaseChange
from thin_kernel.syntax.commit_types import COMMIT_TYPES

FIRST = Version(0, 1, 0)
_BUMPS: tuple[Bump, ...] = ("patch", "minor", "major")


def parse_version(text: str) -> Version:
    bare = text.strip().removeprefix("v")
    if not (bare.isascii() and Version.is_valid(bare)):
        raise cannot_judge(catalogue.USAGE, f"'{text}' is not a semantic version.", "Write it as 1.2.0, or 1.2.0-rc.1.")
    return Version.parse(bare)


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
        why = f"{chosen} is not above the last release, {previous}. Only the default branch's next version is released."
    elif chosen in taken:
        why = f"A tag holds {chosen} already, and a tag is never moved."
    else:
        return
    raise blocked(catalogue.RELEASE_BAD_VERSION, why, "Choose a higher version, or choose none.")


def _weight(change: ReleaseChange) -> int:
    return _BUMPS.index("major" if change.breaking else COMMIT_TYPES[change.type].bump)
