"""The names of Go's files and tools."""

from __future__ import annotations

import posixpath
from collections.abc import Callable, Collection, Iterator
from typing import TYPE_CHECKING

from thin_kernel.languages.shared.paths import PathConventions
from thin_kernel.languages.shared.tools import FailureMessages, Skill, ToolConventions

if TYPE_CHECKING:
    from semver import Version

    from thin_kernel.findings import Finding
    from thin_kernel.git.trees import Tree

_SET_UP_GO = """\
- uses: actions/setup-go@b7ad1dad31e06c5925ef5d2fc7ad053ef454303e # v7.0.0
  with:
    go-version: $version
    cache: false
"""


class GoPaths(PathConventions):
    source_suffixes = (".go",)
    test_names = (r"[^/]*_tests?\.go",)
    test_folders = ("testdata",)
    manifests = (r"go\.(?:mod|sum|work|work\.sum)",)
    dependency_lists = (r"go\.(?:work\.)?sum",)
    embed_directives = ("go:embed",)

    def overrules_test(self, path: str, in_test_folder: Callable[[str], bool]) -> bool | None:
        """The compiler takes any other Go file for implementation, whatever its name suggests."""
        return (path.endswith("_test.go") or in_test_folder(path)) if path.endswith(".go") else None

    def test_argument(self, path: str) -> str:
        return f"./{posixpath.dirname(path)}"

    def is_imported_by_folder(self, path: str) -> bool:
        return True


class GoTools(ToolConventions):
    runtimes = ("go",)
    failures = FailureMessages(
        network=(
            r"\bdial (?:tcp|udp)\b.{0,500}: (?:no such host|connection refused|network is unreachable|i/o timeout)",
        )
    )
    skills = (Skill("go", r"\.go|go\.mod"),)

    def release_doubts(self, tree: Tree, folder: str, version: Version) -> Iterator[Finding]:
        from thin_kernel.languages.go.module_path import wrong_module_path

        return wrong_module_path(tree, folder, version)

    def ci_steps(self, tree: Tree, words: Collection[str]) -> Iterator[str]:
        from thin_kernel.languages.go.toolchain import TOOLCHAIN
        from thin_kernel.languages.shared.toolchain.steps import set_up_step

        if "go" in words or "go.mod" in tree:
            yield from set_up_step(tree, TOOLCHAIN, _SET_UP_GO)
