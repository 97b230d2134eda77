"""Python, with pytest and unittest."""

from __future__ import annotations

from collections.abc import Sequence
from typing import TYPE_CHECKING

from thin_kernel.languages.base import Language
from thin_kernel.languages.python.conventions import PythonPaths, PythonTools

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


class Python(Language):
    name = "python"
    paths = PythonPaths()
    tools = PythonTools()

    def syntax(self) -> SourceReader:
        from thin_kernel.languages.python import syntax

        return syntax

    def detector(self) -> Detector:
        from thin_kernel.languages.python import detect

        return detect

    def environment(self) -> Environment:
        from thin_kernel.languages.python import environment

        return environment

    def runners(self) -> Sequence[Runner]:
        from thin_kernel.languages.python.runners import pytest, unittest

        return pytest, unittest

    def tampering(self) -> TamperingConventions:
        from thin_kernel.languages.python.tampering import PythonTampering

        return PythonTampering()

    def mutation(self) -> Dialect:
        from thin_kernel.languages.python.mutation import DIALECT

        return DIALECT

    def equivalence(self) -> Equivalence:
        from thin_kernel.languages.python.equivalence import EQUIVALENCE

        return EQUIVALENCE

    def versions(self) -> VersionConventions:
        from thin_kernel.languages.python.versions import PythonVersions

        return PythonVersions()

    def toolchain(self) -> ToolchainConventions:
        from thin_kernel.languages.python.toolchain import TOOLCHAIN

        return TOOLCHAIN

    def package_lists(self) -> PackageReaders:
        from thin_kernel.languages.python.package_lists import READERS

        return READERS


LANGUAGE: Language = Python()
