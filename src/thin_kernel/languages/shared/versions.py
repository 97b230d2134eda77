"""Where a project's version is written, and the files in which to look for it."""

import posixpath
import re
from collections.abc import Callable, Collection, Iterable, Iterator, Sequence
from dataclasses import dataclass, field, replace
from typing import ClassVar

from packaging.version import InvalidVersion, Version

from thin_kernel.findings import Finding, Outcome, Refusal, catalogue
from thin_kernel.languages.base import Lacks, language_of
from thin_kernel.syntax.data import Key, Scalar, ScalarReader, scalars

MAX_BYTES = 32 * 2**20
NAME_IT = "Name the right files in the Profile, as `version file: <path> $.key.path`, or write `version file: none`."
_VERSION = re.compile(r"v?(?P<version>\d+(?:\.\d+)+[\w.+-]*)")
_PIN = re.compile(r"(?:workspace:)?(?:[=^~]|>=)? *(?P<version>\d+(?:\.\d+)*(?:[-+][\w.+-]+)?)")

Spelling = Callable[[str, str], str]
"""Gives a semantic version as it must be written in the file at a path, or refuses it."""


@dataclass(frozen=True)
class VersionLocation:
    """These are the bytes of one version. A lock's copy and a sibling's pin only `repeat` the version."""

    path: str
    text: str
    start: int
    end: int
    repeats: bool = False
    spelling: Spelling | None = None

    @property
    def is_placeholder(self) -> bool:
        return self.text.startswith("0.0.0")


@dataclass(frozen=True)
class PackageManifest:
    """This manifest declares a package. `locations` hold the package's own version, and none of its copies."""

    path: str
    name: str
    locations: Sequence[VersionLocation]
    tag_prefix: str | None = None  # set when the language dictates the tags

    @property
    def version(self) -> str | None:
        return self.locations[0].text if self.locations else None


Copies = Iterator[tuple[str, VersionLocation]]
"""Each place that repeats a package's version, after the path of that package's manifest."""


@dataclass(frozen=True)
class ProjectFiles:
    """These files are a tree's or a working tree's. `load` follows symbolic links, and `target` says where to."""

    paths: Collection[str]
    load: Callable[[str], bytes]
    target: Callable[[str], str]
    load_each: Callable[[Sequence[str]], Iterable[tuple[str, bytes]]] | None = None
    _loaded: dict[str, bytes] = field(default_factory=dict)
    _parsed: dict[str, dict[Key, Scalar]] = field(default_factory=dict)

    def preload(self, paths: Iterable[str]) -> None:
        """Load these files in one batch, where that is cheaper than loading them one by one."""
        if self.load_each:
            wanted = [path for path in dict.fromkeys(paths) if path in self.paths and path not in self._loaded]
            self._loaded.update(self.load_each(wanted))

    def each(self, paths: Sequence[str]) -> Iterable[tuple[str, bytes]]:
        """Give the content of many files in turn, and keep none of it."""
        return self.load_each(paths) if self.load_each else ((path, self.load(path)) for path in paths)

    def named(self, *names: str) -> list[str]:
        """List and preload the files with one of these names, in any folder but those of installed packages."""
        endings = tuple(f"/{name}" for name in names)
        paths = [
            path for path in self.paths if (path in names or path.endswith(endings)) and "node_modules/" not in path
        ]
        self.preload(paths)
        return paths

    def is_readable(self, path: str, holding: bytes = b"") -> bool:
        """Say whether a file holds these bytes and parses. A broken fixture or a template must not stop a release."""
        try:
            return holding in self.read(path) and bool(self.scalars(path))
        except Refusal:
            return False

    def read(self, path: str) -> bytes:
        if path not in self._loaded:
            self._loaded[path] = self.load(path) if path in self.paths else b""
        data = self._loaded[path]
        if len(data) > MAX_BYTES:
            raise unusable(path, f"it is larger than the limit of {MAX_BYTES // 2**20} MiB")
        return data

    def scalars(self, path: str) -> dict[Key, Scalar]:
        if path not in self._parsed:
            try:
                self._parsed[path] = scalars(path, self.read(path), _source_reader(path))
            except ValueError as error:
                raise unusable(path, str(error), "Correct it, or save it as UTF-8.") from None
        return self._parsed[path]

    def text(self, path: str, *key: str) -> str:
        scalar = self.scalars(path).get(key)
        return scalar.text if scalar else ""

    def listed(self, path: str, *key: str) -> list[str]:
        return [scalar.text for each, scalar in self.scalars(path).items() if each[:-1] == key]

    def version(self, path: str, *key: str) -> list[VersionLocation]:
        """Locate the version at a key. The result is empty unless a version is written there."""
        return self._location(path, self.scalars(path).get(key), _VERSION, repeats=False)

    def pin(self, path: str, *key: str) -> list[VersionLocation]:
        """Locate a copy of the version, or a requirement on it. A range or a wildcard is left alone."""
        return self._location(path, self.scalars(path).get(key), _PIN, repeats=True)

    def bare(self, path: str) -> list[VersionLocation]:
        """Locate the version in a file that holds nothing else."""
        found = re.fullmatch(rb"(?:\xef\xbb\xbf)?\s*([!-~]+)\s*", self.read(path))
        return self._location(path, found and Scalar(found[1].decode(), *found.span(1)), _VERSION, repeats=False)

    def locked(self, path: str) -> Iterator[tuple[Key, str, VersionLocation]]:
        """List the key, the name and the version of each entry in a lock file that is a list of `[[package]]`."""
        for key, scalar in self.scalars(path).items():
            if key[::2] == ("package", "name") and len(key) == 3:
                for location in self.version(path, *key[:2], "version"):
                    yield key[:2], scalar.text, replace(location, repeats=True)

    def nearest(self, folder: str, name: str) -> Iterator[str]:
        """List the files of this name in a folder and in those above it."""
        parts = folder.split("/") if folder else []
        paths = (posixpath.join(*parts[:depth], name) for depth in range(len(parts), -1, -1))
        return (path for path in paths if path in self.paths)

    def _location(
        self, path: str, scalar: Scalar | None, shape: re.Pattern[str], *, repeats: bool
    ) -> list[VersionLocation]:
        found = scalar and shape.fullmatch(scalar.text)
        if not (scalar and found):
            return []
        return [
            VersionLocation(
                self.target(path), found["version"], scalar.start + found.start("version"), scalar.end, repeats
            )
        ]


class VersionConventions:
    """This says where a language's projects write their version. A language overrides what applies to it."""

    manifests: tuple[str, ...] = ()  # the names of the files in which detection looks for a version
    followers: tuple[str, ...] = ()  # files at the root that move too, when they state the same version
    followers_that_can_lead: tuple[str, ...] = ()  # those of them that count when no manifest has a version
    package_manifests: tuple[str, ...] = ()  # the names of the files that can declare one of several packages
    source_reader: ClassVar[ScalarReader | None] = None  # finds the strings that its source files assign

    def is_manifest(self, name: str) -> bool:
        return name in self.manifests

    def locations(self, files: ProjectFiles, path: str) -> list[VersionLocation] | None:
        """List every place that moves with this file's version. The result is None for another language's file."""
        return None

    def manifest_of_lock(self, name: str) -> str | None:
        """Name the manifest that lies beside a lock file of this name."""
        return None

    def may_use_tags(self, name: str) -> bool:
        """Say whether a file of this name may rightly hold no version, because its build takes one from the tags."""
        return False

    def takes_version_from_tags(self, files: ProjectFiles) -> bool:
        """Say whether the project at the root does so, if it states no version."""
        return False

    def follows_tags(self, files: ProjectFiles, path: str) -> bool:
        """Say whether a manifest repeats the version of a project that takes its own from the tags."""
        return False

    def parts_of_the_root_project(self, files: ProjectFiles) -> Iterable[str]:
        """List the manifests in folders that count as if they lay at the root."""
        return ()

    def modules_with_a_version(self, files: ProjectFiles) -> Iterable[str]:
        """List the source files that may repeat the version."""
        return ()

    def followers_in_folders(self, files: ProjectFiles) -> Iterable[str]:
        """List the files below the root that move too, when they state the same version."""
        return ()

    def computes_version(self, files: ProjectFiles, path: str) -> bool:
        """Say whether a manifest that states no version has its build compute one, from something other than tags."""
        return False

    def is_private(self, files: ProjectFiles, path: str) -> bool:
        """Say whether a manifest says that its project is never published."""
        return False

    def package(self, files: ProjectFiles, path: str) -> PackageManifest | None:
        """Read the package that a manifest declares, if it declares one. No lock file is read."""
        return None

    def read_with_packages(self, files: ProjectFiles, manifests: Sequence[str]) -> Iterable[str]:
        """List the other files that `package` and `pinned_siblings` are likely to read, to load them in one batch."""
        return ()

    def pinned_siblings(self, files: ProjectFiles, packages: Sequence[PackageManifest]) -> Iterable[tuple[str, str]]:
        """Pair each package's manifest with that of each sibling that it ships a pin on. No lock file is read."""
        return ()

    def copies(self, files: ProjectFiles, packages: Sequence[PackageManifest]) -> Copies:
        """Locate every pin on these packages, and every lock file's copies of their versions and of those pins."""
        return iter(())


def _source_reader(path: str) -> ScalarReader | None:
    language = language_of(path)
    if language is None or isinstance(conventions := language.versions(), Lacks):
        return None
    return type(conventions).source_reader


def beside(path: str, relative: str) -> str:
    return posixpath.normpath(posixpath.join(posixpath.dirname(path), relative))


def unusable(path: str, why: str, next: str = NAME_IT) -> Refusal:
    return Refusal(
        Finding(catalogue.VERSION_FILE_UNUSABLE, Outcome.ERROR, f"{path} cannot be used: {why}.", next, path)
    )


def normalised(version: str) -> str | None:
    """Spell a version one way, so that `1.0.0-rc.1` and `1.0.0rc1` compare equal. None means that it is no version."""
    try:
        return str(Version(version))
    except InvalidVersion:
        return None
