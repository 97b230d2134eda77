"""The Language protocol, and the one registry of languages."""

from __future__ import annotations

import posixpath
from abc import abstractmethod
from collections.abc import Iterable, Sequence
from functools import cache
from importlib import import_module
from typing import TYPE_CHECKING, NamedTuple, Protocol, TypeVar

from thin_kernel.languages.shared.paths import PathConventions
from thin_kernel.languages.shared.tools import ToolConventions

if TYPE_CHECKING:
    from thin_kernel.languages.shared.detection import Detector
    from thin_kernel.languages.shared.environment import Environment
    from thin_kernel.languages.shared.equivalence.conventions import Equivalence
    from thin_kernel.languages.shared.mutation.dialect import Dialect
    from thin_kernel.languages.shared.package_lists import PackageReaders
    from thin_kernel.languages.shared.runner import Runner
    from thin_kernel.languages.shared.tampering import TamperingConventions
    from thin_kernel.languages.shared.toolchain.conventions import ToolchainConventions
    from thin_kernel.languages.shared.versions import VersionConventions
    from thin_kernel.syntax.source.parsed import SourceReader

Capability = TypeVar("Capability")

# Each is a folder of this package. Where a repository has several, their tests run in this order.
REGISTERED = (
    "python",
    "javascript",
    "go",
    "rust",
    "java",
    "other",
)


class Lacks(NamedTuple):
    """With this, a language declares that it does not have a capability."""

    reason: str


class Language(Protocol):
    """This is what the kernel asks of a language. Each folder's `__init__.py` offers one as `LANGUAGE`.

    Every command reads `paths` and `tools`, so they must be quick to import. Each method imports its capability when
    it is called, and has no default: a language either provides the capability or says why it lacks it.
    """

    name: str
    paths: PathConventions
    tools: ToolConventions

    @abstractmethod
    def syntax(self) -> SourceReader | Lacks:
        """Parse source files, for exemptions, exports and the tests that a change writes."""

    @abstractmethod
    def detector(self) -> Detector | Lacks:
        """Find the commands that test a project which has no Profile."""

    @abstractmethod
    def environment(self) -> Environment | Lacks:
        """Give a fresh tree the project's installed dependencies."""

    @abstractmethod
    def runners(self) -> Sequence[Runner] | Lacks:
        """Listen to test runners, and narrow them to selected tests."""

    @abstractmethod
    def tampering(self) -> TamperingConventions | Lacks:
        """Recognise assertions, skips, harness code and runner settings, for the rules against a gamed proof."""

    @abstractmethod
    def mutation(self) -> Dialect | Lacks:
        """Put probes and mutants into changed code, to learn whether tests run it and check it."""

    @abstractmethod
    def equivalence(self) -> Equivalence | Lacks:
        """Recognise renames, moves and lint fixes that leave the program as it was."""

    @abstractmethod
    def versions(self) -> VersionConventions | Lacks:
        """Find where a project's version is written."""

    @abstractmethod
    def toolchain(self) -> ToolchainConventions | Lacks:
        """Find which version of the language a CI job must set up for a project."""

    @abstractmethod
    def package_lists(self) -> PackageReaders | Lacks:
        """Read the packages that manifests and lock files name, to show a reviewer which ones a change moves."""


@cache
def languages() -> tuple[Language, ...]:
    return tuple(import_module(f"{__package__}.{name}").LANGUAGE for name in REGISTERED)


def language_of(path: str) -> Language | None:
    """Find the language of a source file by its suffix."""
    return _by_suffix().get(posixpath.splitext(path)[1])


def provided(capabilities: Iterable[Capability | Lacks]) -> list[Capability]:
    """Leave out the languages that lack a capability: `provided(each.environment() for each in languages())`."""
    return [capability for capability in capabilities if not isinstance(capability, Lacks)]


@cache
def _by_suffix() -> dict[str, Language]:
    return {suffix: language for language in languages() for suffix in language.paths.source_suffixes}
