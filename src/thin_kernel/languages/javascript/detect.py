"""Node projects: the package manager, the workspaces, and the script that tests them."""

import posixpath
import re
from dataclasses import dataclass
from functools import lru_cache
from typing import Any

from thin_kernel.git.trees import Tree
from thin_kernel.languages import layout
from thin_kernel.languages.javascript.manifests import package_json, package_scripts, strings_in
from thin_kernel.languages.shared.detection import TestCommands, WithoutManifest
from thin_kernel.languages.shared.manifests import files_named, table

_LOCKS = {"pnpm-lock.yaml": "pnpm", "pnpm-workspace.yaml": "pnpm", "yarn.lock": "yarn"}
_SCRIPT = re.compile(r"\.[cm]?[jt]sx?\Z")
_BUILT = re.compile(r"\.[cm]?js\Z")

MANIFESTS: tuple[str, ...] = ("package.json", "pnpm-workspace.yaml")
IN_FOLDERS = True
WITHOUT_MANIFEST: WithoutManifest = "last-resort"  # node:test needs none


@dataclass(frozen=True)
class Package:
    folder: str
    manifest: dict[str, Any]

    @property
    def dependencies(self) -> set[str]:
        return {*table(self.manifest, "dependencies"), *table(self.manifest, "devDependencies")}

    def has_script(self, name: str) -> bool:
        script = table(self.manifest, "scripts").get(name)
        return bool(script) and "no test specified" not in str(script)


@lru_cache(maxsize=4)
def packages(tree: Tree) -> list[Package]:
    """List every package but those that are fixtures or committed dependencies, the outermost first."""
    paths = files_named(tree, "package.json")
    own = [path for path in paths if not layout.is_leftover(path) and not re.search("fixtures?_*/", path)]
    return [Package(folder, package_json(tree, folder)) for folder in map(posixpath.dirname, sorted(own, key=len))]


def package_manager(tree: Tree, folder: str = "") -> str:
    declared = str(package_json(tree, folder).get("packageManager")).partition("@")[0]
    locked = (manager for name, manager in _LOCKS.items() if posixpath.join(folder, name) in tree)
    return declared if declared in ("npm", "pnpm", "yarn") else next(locked, "npm")


def detect(tree: Tree, folder: str) -> TestCommands | None:
    prefix = posixpath.join(folder, "")
    root = Package(folder, package_json(tree, folder))
    has_workspaces = "workspaces" in root.manifest or f"{prefix}pnpm-workspace.yaml" in tree
    members = [each for each in packages(tree) if has_workspaces and each.folder.startswith(prefix) and each != root]
    manager = package_manager(tree, folder)
    is_berry = f"{prefix}.yarnrc.yml" in tree
    if root.has_script("test"):
        command: str | None = f"{manager} test"
    elif any(member.has_script("test") for member in members):
        command = _in_each_member(manager, "test", is_berry=is_berry)
    else:
        command = _bare_runner(tree, root)
    if command is None:
        return None
    build = None
    if _needs_building(tree, root, members) and "build" not in package_scripts(tree, command):
        own = root.has_script("build")
        build = f"{manager} run build" if own else _in_each_member(manager, "build", is_berry=is_berry)
    needs_install = bool(members or root.dependencies)
    return TestCommands(command, _install(tree, prefix, manager, is_berry=is_berry) if needs_install else None, build)


def _in_each_member(manager: str, script: str, *, is_berry: bool) -> str:
    if manager == "pnpm":
        return f"pnpm --recursive --if-present run {script}"
    if manager == "yarn" and is_berry:
        return f"yarn workspaces foreach --all --topological-dev run {script}"
    return f"npm run {script} --workspaces --if-present"  # Yarn 1 fails on a member that lacks the script


def _bare_runner(tree: Tree, root: Package) -> str | None:
    if "vitest" in root.dependencies:
        return "npx vitest run"
    if "jest" in root.dependencies:
        return "npx jest"
    if runner := next((name for name in ("mocha", "ava") if name in root.dependencies), None):
        return f"npx {runner}"
    prefix = posixpath.join(root.folder, "")
    tests = [path for path in tree.entries if path.startswith(prefix) and _SCRIPT.search(path) and layout.is_test(path)]
    return "node --test" if any(b"node:test" in data for _, data in tree.read_each(tests)) else None


def _install(tree: Tree, prefix: str, manager: str, *, is_berry: bool) -> str:
    if manager == "npm":
        return "npm ci" if f"{prefix}package-lock.json" in tree else "npm install"
    if f"{prefix}pnpm-lock.yaml" not in tree and f"{prefix}yarn.lock" not in tree:
        return f"{manager} install"
    return "yarn install --immutable" if is_berry else f"{manager} install --frozen-lockfile"


def _needs_building(tree: Tree, root: Package, members: list[Package]) -> bool:
    """Say whether one member imports another through files that only a build makes."""
    wanted = {name for package in (root, *members) for name in package.dependencies}
    for member in members:
        if member.manifest.get("name") in wanted and member.has_script("build"):
            entries = strings_in([member.manifest.get("main"), member.manifest.get("exports")])
            files = [posixpath.normpath(f"{member.folder}/{entry}") for entry in entries if _BUILT.search(entry)]
            if files and not any(posixpath.dirname(file) in tree.folders for file in files):
                return True
    return False
