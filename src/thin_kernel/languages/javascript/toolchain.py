"""Which Node a project is tested with."""

import posixpath
from collections.abc import Iterator, Sequence

from thin_kernel.git.trees import Tree
from thin_kernel.languages.javascript.detect import package_manager
from thin_kernel.languages.javascript.manifests import package_json
from thin_kernel.languages.shared.manifests import files_named, table
from thin_kernel.languages.shared.toolchain.conventions import Request, Statement, ToolchainConventions
from thin_kernel.languages.shared.toolchain.files import project_folders, stated
from thin_kernel.languages.shared.toolchain.ranges import BEFORE_LATEST, LATEST

_LTS_NAMES = (
    "argon",
    "boron",
    "carbon",
    "dubnium",
    "erbium",
    "fermium",
    "gallium",
    "hydrogen",
    "iron",
    "jod",
    "krypton",
)
_LTS_MAJORS = {f"lts/{name}": str(4 + 2 * position) for position, name in enumerate(_LTS_NAMES)}
_ALIASES = {
    **dict.fromkeys(("lts/*", "lts"), Request("lts/*", LATEST)),
    "lts/-1": Request("lts/-1", BEFORE_LATEST),
    **dict.fromkeys(("node", "latest", "current", "stable"), Request("latest", LATEST, usual=False)),
}


class NodeToolchain(ToolchainConventions):
    name = "node"
    title = "Node"
    manifests = ("package.json",)
    oldest = (16, 0, 0)
    default = "lts/*"
    version_files = (".nvmrc", ".node-version")
    version_manager_names = ("nodejs", "node")
    lock_files = ("package-lock.json", "npm-shrinkwrap.json", "yarn.lock")

    def is_used(self, tree: Tree, folders: Sequence[str]) -> bool:
        return bool(files_named(tree, *self.manifests, *self.version_files))

    def pins(self, tree: Tree, folder: str) -> list[Statement]:
        return stated(table(package_json(tree, folder), "volta").get("node"), posixpath.join(folder, "package.json"))

    def requirements(self, tree: Tree, folder: str) -> Iterator[Statement]:
        path, manifest = posixpath.join(folder, "package.json"), package_json(tree, folder)
        runtimes = table(manifest, "devEngines").get("runtime")
        for runtime in map(table, runtimes if isinstance(runtimes, list) else [runtimes]):
            if runtime.get("name") == "node":
                yield from stated(runtime.get("version"), path)
        yield from stated(table(manifest, "engines").get("node"), path)

    def read_version(self, text: str) -> Request | None:
        return _ALIASES.get(text.lower()) or super().read_version(_LTS_MAJORS.get(text.lower(), text))

    def package_managers(self, tree: Tree) -> list[str]:
        locks = files_named(tree, "pnpm-lock.yaml", "pnpm-workspace.yaml", "yarn.lock")
        folders = {*project_folders(tree, self), *map(posixpath.dirname, locks)}
        return sorted({package_manager(tree, folder) for folder in folders} - {"npm"})

    def download_caches(self, tree: Tree, folders: Sequence[str]) -> Iterator[str]:
        """pnpm and Yarn 1 keep packages unpacked, so theirs are left out."""
        for folder in folders[:1]:
            if package_manager(tree, folder) == "npm":
                yield "~/.npm/_cacache"
            elif posixpath.join(folder, ".yarnrc.yml") in tree:
                yield "~/.yarn/berry/cache"


TOOLCHAIN = NodeToolchain()
