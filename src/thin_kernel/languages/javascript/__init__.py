"""JavaScript and TypeScript on Node, with vitest, jest, node:test and tape."""

from __future__ import annotations

from collections.abc import Sequence
from typing import TYPE_CHECKING

from thin_kernel.languages.base import Language
from thin_kernel.languages.javascript.conventions import JavaScriptPaths, JavaScriptTools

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


class JavaScript(Language):
    name = "javascript"
    paths = JavaScriptPaths()
    tools = JavaScriptTools()

    def syntax(self) -> SourceReader:
        from thin_kernel.languages.javascript import syntax

        return syntax

    def detector(self) -> Detector:
        from thin_kernel.languages.javascript import detect

        return detect

    def environment(self) -> Environment:
        from thin_kernel.languages.javascript import environment

        return environment

    def runners(self) -> Sequence[Runner]:
        from thin_kernel.languages.javascript.runners import node

        return (node,)

    def tampering(self) -> TamperingConventions:
        from thin_kernel.languages.javascript.tampering import JavaScriptTampering

        return JavaScriptTampering()

    def mutation(self) -> Dialect:
        from thin_kernel.languages.javascript.mutation import DIALECT

        return DIALECT

    def equivalence(self) -> Equivalence:
        from thin_kernel.languages.javascript.equivalence import EQUIVALENCE

        return EQUIVALENCE

    def versions(self) -> VersionConventions:
        from thin_kernel.languages.javascript.versions import JavaScriptVersions

        return JavaScriptVersions()

    def toolchain(self) -> ToolchainConventions:
        from thin_kernel.languages.javascript.toolchain import TOOLCHAIN

        return TOOLCHAIN

    def package_lists(self) -> PackageReaders:
        from thin_kernel.languages.javascript.package_lists import READERS

        return READERS


LANGUAGE: Language = JavaScript()
