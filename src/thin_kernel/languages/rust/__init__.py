"""Rust, with `cargo test`."""

from __future__ import annotations

from collections.abc import Sequence
from typing import TYPE_CHECKING

from thin_kernel.languages.base import Language
from thin_kernel.languages.rust.conventions import RustPaths, RustTools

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


class Rust(Language):
    name = "rust"
    paths = RustPaths()
    tools = RustTools()

    def syntax(self) -> SourceReader:
        from thin_kernel.languages.rust import syntax

        return syntax

    def detector(self) -> Detector:
        from thin_kernel.languages.rust import detect

        return detect

    def environment(self) -> Environment:
        from thin_kernel.languages.rust import environment

        return environment

    def runners(self) -> Sequence[Runner]:
        from thin_kernel.languages.rust.runners import cargo

        return (cargo,)

    def tampering(self) -> TamperingConventions:
        from thin_kernel.languages.rust.tampering import RustTampering

        return RustTampering()

    def mutation(self) -> Dialect:
        from thin_kernel.languages.rust.mutation import DIALECT

        return DIALECT

    def equivalence(self) -> Equivalence:
        from thin_kernel.languages.rust.equivalence import EQUIVALENCE

        return EQUIVALENCE

    def versions(self) -> VersionConventions:
        from thin_kernel.languages.rust.versions import RustVersions

        return RustVersions()

    def toolchain(self) -> ToolchainConventions:
        from thin_kernel.languages.rust.toolchain import TOOLCHAIN

        return TOOLCHAIN

    def package_lists(self) -> PackageReaders:
        from thin_kernel.languages.rust.package_lists import READERS

        return READERS


LANGUAGE: Language = Rust()
