"""Every language that has no folder of its own: JUnit XML and TAP, and version files that belong to no language."""

from __future__ import annotations

from collections.abc import Sequence
from typing import TYPE_CHECKING

from thin_kernel.languages.base import Lacks, Language
from thin_kernel.languages.other.conventions import OtherPaths, OtherTools

if TYPE_CHECKING:
    from thin_kernel.languages.shared.runner import Runner
    from thin_kernel.languages.shared.tampering import TamperingConventions
    from thin_kernel.languages.shared.versions import VersionConventions


class Other(Language):
    name = "other"
    paths = OtherPaths()
    tools = OtherTools()

    def syntax(self) -> Lacks:
        return Lacks("There is no grammar, so no change is exempt from the proof.")

    def detector(self) -> Lacks:
        return Lacks("The Profile must give a `test command`.")

    def environment(self) -> Lacks:
        return Lacks("The Profile must give a `setup command`, if the tests need one.")

    def runners(self) -> Sequence[Runner]:
        from thin_kernel.languages.other import reports

        return (reports,)

    def tampering(self) -> TamperingConventions:
        from thin_kernel.languages.other.tampering import OtherTampering

        return OtherTampering()

    def mutation(self) -> Lacks:
        return Lacks("There is no grammar, so changed code is not measured.")

    def equivalence(self) -> Lacks:
        return Lacks("There is no grammar, so every edit may change behaviour.")

    def versions(self) -> VersionConventions:
        from thin_kernel.languages.other.versions import OtherVersions

        return OtherVersions()

    def toolchain(self) -> Lacks:
        return Lacks("The runner must have the tools, or a job of the project's own must install them.")

    def package_lists(self) -> Lacks:
        return Lacks("Its manifests and lock files have no format in common.")


LANGUAGE: Language = Other()
