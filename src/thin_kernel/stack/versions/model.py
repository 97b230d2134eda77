"""Where a project's version is written, and the files in which to look for it."""

import posixpath
import re
from collections.abc import Callable, Collection, Iterator
from dataclasses import dataclass, field
from typing import Literal

from thin_kernel.findings import Finding, Outcome, Refusal
from thin_kernel.syntax.data import Key, Scalar, scalars

MAX_BYTES = 32 * 2**20
NAME_IT = "Name the right files in the Profile, as `version file: <path> $.key.path`, or write `version file: none`."
_VERSION = re.compile(r"v?(?P<version>\d+(?:\.\d+)+[\w.+-]*)")
_PIN = re.compile(r"(?:workspace:)?(?:[=^~]|>=)? *(?P<version>\d+(?:\.\d+)*(?:[-+][\w.+-]+)?)")

Spelling = Literal["semver", "python", "python-normalised"]


@dataclass(frozen=True)
class Spot:
    """The bytes of one version. A lock's copy and a sibling's pin only `repeat` it."""

    path: str
    text: str
    start: int
    end: int
    repeats: bool = False
    spelling: Spelling = "semver"

    @property
    def is_placeholder(self) -> bool:
        return self.text.startswith("0.0.0")


@dataclass(frozen=True)
class Files:
    """A tree or a working tree. `load` follows symbolic links, and `target` says where they lead."""

    paths: Collection[str]
    load: Callable[[str], bytes]
    target: Callable[[str], str]
    _parsed: dict[str, dict[Key, Scalar]] = field(default_factory=dict)

    def read(self, path: str) -> bytes:
        data = self.load(path) if path in self.paths else b""
        if len(data) > MAX_BYTES:
            raise unusable(path, f"it is larger than the limit of {MAX_BYTES // 2**20} MiB")
        return data

    def scalars(self, path: str) -> dict[Key, Scalar]:
        if path not in self._parsed:
            try:
                self._parsed[path] = scalars(path, self.read(path))
            except ValueError as error:
                raise unusable(path, str(error), "Correct it, or save it as UTF-8.") from None
        return self._parsed[path]

    def text(self, path: str, *key: str) -> str:
        scalar = self.scalars(path).get(key)
        return scalar.text if scalar else ""

    def listed(self, path: str, *key: str) -> list[str]:
        return [scalar.text for each, scalar in self.scalars(path).items() if each[:-1] == key]

    def version(self, path: str, *key: str) -> list[Spot]:
        """Empty unless a version is written there."""
        return self._spot(path, self.scalars(path).get(key), _VERSION, repeats=False)

    def pin(self, path: str, *key: str) -> list[Spot]:
        """A copy of the version, or a requirement on it. A range or a wildcard is left alone."""
        return self._spot(path, self.scalars(path).get(key), _PIN, repeats=True)

    def bare(self, path: str) -> list[Spot]:
        """Of a file that holds a version and nothing else."""
        found = re.fullmatch(rb"(?:\xef\xbb\xbf)?\s*([!-~]+)\s*", self.read(path))
        return self._spot(path, found and Scalar(found[1].decode(), *found.span(1)), _VERSION, repeats=False)

    def locked(self, path: str, names: Collection[str], is_own: Callable[[Key], bool]) -> Iterator[Spot]:
        """In a lock file that is a list of `[[package]]`."""
        for key, scalar in self.scalars(path).items():
            if key[::2] == ("package", "name") and len(key) == 3 and scalar.text in names and is_own(key[:2]):
                for spot in self.version(path, *key[:2], "version"):
                    yield Spot(spot.path, spot.text, spot.start, spot.end, repeats=True)

    def nearest(self, folder: str, name: str) -> Iterator[str]:
        """The files of this name in a folder and in those above it."""
        parts = folder.split("/") if folder else []
        paths = (posixpath.join(*parts[:depth], name) for depth in range(len(parts), -1, -1))
        return (path for path in paths if path in self.paths)

    def _spot(self, path: str, scalar: Scalar | None, shape: re.Pattern[str], *, repeats: bool) -> list[Spot]:
        found = scalar and shape.fullmatch(scalar.text)
        if not (scalar and found):
            return []
        return [Spot(self.target(path), found["version"], scalar.start + found.start("version"), scalar.end, repeats)]


def beside(path: str, relative: str) -> str:
    return posixpath.normpath(posixpath.join(posixpath.dirname(path), relative))


def unusable(path: str, why: str, next: str = NAME_IT) -> Refusal:
    return Refusal(Finding("version-file-unusable", Outcome.ERROR, f"{path} cannot be used: {why}.", next, path))
