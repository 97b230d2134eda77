"""Go, with `go test`."""

from __future__ import annotations

from collections.abc import Sequence
from typing import TYPE_CHECKING

from thin_kernel.languages.base import Lacks, Language
from thin_kernel.languages.go.conventions import GoPaths, GoTools

if TYPE_CHECKING:
    from thin_kernel.languages.shared.detection import Detector
    from thin_kernel.languages.shared.equivalence.conventions import Equivalence
    from thin_kernel.languages.shared.mutation.dialect import Dialect
    from thin_kernel.languages.shared.package_lists import PackageReaders
    from thin_kernel.languages.shared.runner import Runner
    from thin_kernel.languages.shared.tampering import TamperingConventions
    from thin_kernel.languages.shared.toolchain.conventions import ToolchainConventions
    from thin_kernel.languages.shared.versions import VersionConventions
    from thin_kernel.syntax.source.parsed import SourceReader


class Go(Language):
    name = "go"
    paths = GoPaths()
    tools = GoTools()

    def syntax(self) -> SourceReader:
        from thin_kernel.languages.go import syntax

        return syntax

    def detector(self) -> Detector:
        from thin_kernel.languages.go import detect

        return detect

    def environment(self) -> Lacks:
        return Lacks("Go's module and build caches are shared safely, so a fresh tree needs nothing.")

    def runners(self) -> Sequence[Runner]:
        from thin_kernel.languages.go.runners import gotest

        return (gotest,)

    def tampering(self) -> TamperingConventions:
        from thin_kernel.languages.go.tampering import GoTampering

        return GoTampering()

    def mutation(self) -> Dialect:
        from thin_kernel.languages.go.mutation import DIALECT

        return DIALECT

    def equivalence(self) -> Equivalence:
        from thin_kernel.languages.go.equivalence import EQUIVALENCE

        return EQUIVALENCE

    def versions(self) -> VersionConventions:
        from thin_kernel.languages.go.versions import GoVersions

        return GoVersions()

    def toolchain(self) -> ToolchainConventions:
        from thin_kernel.languages.go.toolchain import TOOLCHAIN

        return TOOLCHAIN

    def package_lists(self) -> PackageReaders:
        from thin_kernel.languages.go.package_lists import READERS

        return READERS


LANGUAGE: Language = Go()
