"""How a language reads the packages that its manifests and lock files name. Nothing is resolved or run."""

import re
from bisect import bisect_left
from collections.abc import Callable, Iterable, Iterator, Mapping
from dataclasses import dataclass, field
from typing import NamedTuple

from thin_kernel.syntax.data import Key, scalars

_LONGEST_KEY = 1000  # A longer one names no package, and readers would copy it for each string below it.


class ListedPackage(NamedTuple):
    """A file names this package at this line. `version` is as written: a range, or empty when any will do."""

    name: str
    version: str
    line: int
    is_direct: bool = True


Reader = Callable[[str], Iterable[ListedPackage]]
"""Reads a file's text, or raises ValueError."""


@dataclass(frozen=True)
class PackageReaders:
    """Each reader is listed under a pattern for the end of a path. `identity` is equal for two spellings of a name."""

    manifests: Mapping[str, Reader]
    locks: Mapping[str, Reader] = field(default_factory=dict)
    identity: Callable[[str], str] = str

    def reader_of(self, path: str) -> Reader | None:
        return _matching(self.manifests, path) or _matching(self.locks, path)

    def is_manifest(self, path: str) -> bool:
        return _matching(self.manifests, path) is not None


def _matching(readers: Mapping[str, Reader], path: str) -> Reader | None:
    return next((read for pattern, read in readers.items() if re.search(rf"(?:^|/)(?:{pattern})\Z", path)), None)


def numbered(pattern: re.Pattern[str], text: str) -> Iterator[tuple[int, re.Match[str]]]:
    """Yield each match with the line on which it starts."""
    line, position = 1, 0
    for found in pattern.finditer(text):
        line, position = line + text.count("\n", position, found.start()), found.start()
        yield line, found


def strings_with_lines(format: str, text: str) -> Iterator[tuple[Key, str, int]]:
    """Yield the key, the text and the line of each string in a document. `format` is a suffix, such as `toml`."""
    data = text.encode()
    breaks = [found.start() for found in re.finditer(b"\n", data)]
    for key, scalar in scalars(f".{format}", data).items():
        if sum(map(len, key)) <= _LONGEST_KEY:
            yield key, scalar.text, bisect_left(breaks, scalar.start) + 1


def in_tables(text: str, is_a_table_of_packages: Callable[[Key], bool]) -> Iterator[ListedPackage]:
    """Read TOML in which a package is `name = "1.0"`, or `name = { version = "1.0" }` with perhaps a source."""
    stated: dict[Key, list[tuple[str, int]]] = {}
    for key, value, line in strings_with_lines("toml", text):
        if is_a_table_of_packages(key[:-1]):
            stated[key] = [(value, line)]
        elif is_a_table_of_packages(key[:-2]) and key[-1] in ("version", "git", "rev", "tag", "branch", "path", "url"):
            stated.setdefault(key[:-1], []).append((value, line))
    for key, parts in stated.items():
        yield ListedPackage(key[-1], " ".join(value for value, _ in parts), parts[0][1])
