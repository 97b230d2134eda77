"""Java, with Maven."""

from __future__ import annotations

from collections.abc import Sequence
from typing import TYPE_CHECKING

from thin_kernel.languages.base import Lacks, Language
from thin_kernel.languages.java.conventions import JavaPaths, JavaTools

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


class Java(Language):
    name = "java"
    paths = JavaPaths()
    tools = JavaTools()

    def syntax(self) -> SourceReader:
        from thin_kernel.languages.java import syntax

        return syntax

    def detector(self) -> Detector:
        from thin_kernel.languages.java import detect

        return detect

    def environment(self) -> Lacks:
        return Lacks("Maven finds dependencies in the user's local repository, so a fresh tree needs nothing.")

    def runners(self) -> Sequence[Runner]:
        from thin_kernel.languages.java.runners import maven

        return (maven,)

    def tampering(self) -> TamperingConventions:
        from thin_kernel.languages.java.tampering import JavaTampering

        return JavaTampering()

    def mutation(self) -> Dialect:
        from thin_kernel.languages.java.mutation import DIALECT

        return DIALECT

    def equivalence(self) -> Equivalence:
        from thin_kernel.languages.java.equivalence import EQUIVALENCE

        return EQUIVALENCE

    def versions(self) -> VersionConventions:
        from thin_kernel.languages.java.versions import JavaVersions

        return JavaVersions()

    def toolchain(self) -> ToolchainConventions:
        from thin_kernel.languages.java.toolchain import TOOLCHAIN

        return TOOLCHAIN

    def package_lists(self) -> PackageReaders:
        from thin_kernel.languages.java.package_lists import READERS

        return READERS


LANGUAGE: Language = Java()
