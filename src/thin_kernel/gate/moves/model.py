"""A move: one package or action in one file, before and after."""

from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, field

from thin_kernel.languages.shared.package_lists import ListedPackage

MOST_FILES = 200


@dataclass(frozen=True)
class Move:
    """`before` is empty for what was added. `after` is empty for what was removed, and `line` is then the base's.

    `locked` is the move of the same package in a lock file, where this one is a manifest's.
    """

    name: str
    before: tuple[str, ...]
    after: tuple[str, ...]
    path: str
    line: int
    is_direct: bool = True
    locked: "Move | None" = None


@dataclass
class Moves:
    """`unread` holds the files that are broken, too large, or past the first `MOST_FILES`."""

    found: list[Move] = field(default_factory=list)
    unread: list[str] = field(default_factory=list)


def moves_between(
    path: str, old: Iterable[ListedPackage], new: Iterable[ListedPackage], identity: Callable[[str], str] = str
) -> Iterator[Move]:
    """Compare the two sides of a file. Where it lists several versions of a package, all of them are given."""
    sides: dict[str, tuple[list[ListedPackage], list[ListedPackage]]] = {}
    for side, packages in enumerate((old, new)):
        for package in packages:
            sides.setdefault(identity(package.name), ([], []))[side].append(package)
    for was, now in sides.values():
        before, after = (tuple(sorted({each.version for each in side})) for side in (was, now))
        if before != after:
            shown = next((each for each in now if each.version not in before), (now or was)[0])
            yield Move(shown.name, before, after, path, shown.line, any(each.is_direct for each in (*was, *now)))
