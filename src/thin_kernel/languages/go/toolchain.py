"""Which Go a project is tested with."""

import posixpath
import re
from collections.abc import Iterator, Sequence

from thin_kernel.git.trees import Tree
from thin_kernel.languages.shared.toolchain.conventions import Request, Statement, ToolchainConventions
from thin_kernel.languages.shared.toolchain.files import project_folders
from thin_kernel.languages.shared.toolchain.ranges import ANY, BEFORE_LATEST, LATEST, VersionRange, parse_range

_ALIASES = {"stable": Request("stable", LATEST), "oldstable": Request("oldstable", BEFORE_LATEST)}


class GoToolchain(ToolchainConventions):
    name = "go"
    title = "Go"
    manifests = ("go.work", "go.mod")
    oldest = (1, 16, 0)
    version_files = (".go-version",)
    version_manager_names = ("golang", "go")
    lock_files = ("go.sum", "go.work.sum")

    def pins(self, tree: Tree, folder: str) -> Iterator[Statement]:
        """Like Go itself, pass over a `toolchain` line that is older than some module's `go` line."""
        allowed = ANY
        for each in project_folders(tree, self):
            for statement in self.requirements(tree, each):
                allowed &= self.read_range(statement.text) or ANY
        for pin in self._directives(tree, folder, r"toolchain[ \t]+go"):
            if (parse_range(pin.text) or ANY) & allowed:
                yield pin

    def requirements(self, tree: Tree, folder: str) -> Iterator[Statement]:
        return self._directives(tree, folder, r"go[ \t]+")

    def read_version(self, text: str) -> Request | None:
        return _ALIASES.get(text) or super().read_version(text.removeprefix("go"))

    def read_range(self, text: str) -> VersionRange | None:
        return parse_range(f">={text}")

    def download_caches(self, tree: Tree, folders: Sequence[str]) -> list[str]:
        return ["~/go/pkg/mod/cache/download"]

    def _directives(self, tree: Tree, folder: str, start: str) -> Iterator[Statement]:
        for path in (posixpath.join(folder, name) for name in self.manifests):
            if found := re.search(rf"(?m)^[ \t]*{start}(\d[\w.]*)", tree.text(path)):
                yield Statement(found[1], path)


TOOLCHAIN = GoToolchain()
