"""Node: each tree gets `node_modules` folders of links to the installed packages.

A link to one of the project's own workspace packages leads to the tree's copy. Caches stay in the tree.
"""

import json
import os
import re
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

from thin_kernel.languages import layout
from thin_kernel.languages.javascript.detect import package_manager, packages
from thin_kernel.languages.javascript.manifests import package_scripts
from thin_kernel.languages.javascript.package_lists import LOCKED, LOCKS
from thin_kernel.languages.javascript.runners.node import PRELOAD, applies
from thin_kernel.languages.shared.environment import TreeContext
from thin_kernel.languages.shared.locks import outdated
from thin_kernel.languages.shared.manifests import table
from thin_kernel.languages.shared.runner import prepend

__all__ = ["applies", "native_build", "outdated_packages", "provide_dependencies"]

_INSTALLS = re.compile(
    r"\b(?:npm|pnpm|yarn|bun)\b[^;&|\n]*\s(?:ci|install|i|add)(?![\w:-])|\byarn\s*(?:$|[;&|)]|--[fi])"
)
_SOURCE = re.compile(r"\.(?:[cm]?[jt]sx?|vue|svelte)\Z")
_BESIDE_SCRIPT = re.compile(rb'(?<=")\$basedir/(\.\./[^"]+)(?=")')
# A task runner would replay another tree's results from its cache, or keep the kernel's variables from the tests.
_VARIABLES = {"TURBO_FORCE": "true", "TURBO_ENV_MODE": "loose", "NX_SKIP_NX_CACHE": "true", "NX_DAEMON": "false"}


def provide_dependencies(context: TreeContext, env: dict[str, str]) -> bool:
    prepend(env, "NODE_OPTIONS", PRELOAD, " ")
    env.update(_VARIABLES)
    env.pop("NODE_TEST_CONTEXT", None)
    tree = context.head
    if package_manager(tree) == "pnpm":
        env.update(npm_config_verify_deps_before_run="false", pnpm_config_verify_deps_before_run="false")
    folders = list(dict.fromkeys(["", *(package.folder for package in packages(tree))]))
    checkout = next(
        (each for each in context.checkouts if any((each / folder / "node_modules").is_dir() for folder in folders)),
        next(iter(context.checkouts), None),
    )
    if _INSTALLS.search(context.stated_setup or "") or (context.can_install and _lacks_a_dependency(context, checkout)):
        return False
    if checkout:
        links = _Links(checkout.resolve(), context.root)
        for folder in folders:
            links.link_packages(Path(folder, "node_modules"))
        if above := next(filter(Path.is_dir, (parent / "node_modules" for parent in checkout.parents)), None):
            (context.root.parent / "node_modules").symlink_to(above)
    return True


def outdated_packages(context: TreeContext) -> list[str]:
    def installed(name: str) -> str | None:
        with suppress(OSError, ValueError):
            return table(json.loads((context.root / "node_modules" / name / "package.json").read_bytes())).get(
                "version"
            )
        return None

    return outdated(context, (path for path in context.changed if path in LOCKS), LOCKED, installed)


def native_build(context: TreeContext) -> str | None:
    return "npm exec --no --call 'node-gyp rebuild'" if "binding.gyp" in context.head else None


def _lacks_a_dependency(context: TreeContext, checkout: Path | None) -> bool:
    """Say whether a declared package is missing. In an installed project, it counts only if something names it."""
    tree = context.head
    declared, missing = set(), set()
    for package in packages(tree):
        places = [checkout / package.folder, *(checkout / package.folder).parents] if checkout else []
        found = {name for name in package.dependencies for at in places if (at / "node_modules" / name).exists()}
        if not (layout.is_setting(f"{package.folder}/") or layout.is_test(f"{package.folder}/")):
            declared |= package.dependencies
            missing |= package.dependencies - found
    if not missing or missing == declared:
        return bool(missing)
    commands = " ".join([context.command, *package_scripts(tree, context.command).values()]).split()
    named = re.compile("|".join(f"['\"]{re.escape(name)}['\"/]" for name in missing).encode())
    sources = [path for path in tree.entries if _SOURCE.search(path) and not layout.is_setting(path)]
    return not missing.isdisjoint(commands) or any(named.search(data) for _, data in tree.read_each(sources))


@dataclass(frozen=True)
class _Links:
    checkout: Path
    root: Path

    def link_packages(self, folder: Path) -> None:
        theirs, ours = self.checkout / folder, self.root / folder
        if not theirs.is_dir() or os.path.lexists(ours) or not ours.parent.is_dir():
            return
        ours.mkdir()
        for entry in theirs.iterdir():
            if entry.name == ".bin" or entry.name.startswith("@"):
                self.link_packages(folder / entry.name)
            elif folder.name == ".bin" and entry.is_file() and not entry.is_symlink():
                self._copy_script(entry, ours / entry.name)
            elif not entry.name.startswith("."):
                (ours / entry.name).symlink_to(self._moved(entry))

    def _moved(self, path: Path) -> Path:
        """Resolve a path, and give its place in the fresh tree if it is the project's own."""
        real = Path(os.path.realpath(path))
        if real.is_relative_to(self.checkout) and "node_modules" not in (own := real.relative_to(self.checkout)).parts:
            return self.root / own
        return real

    def _copy_script(self, script: Path, target: Path) -> None:
        """Copy one of pnpm's programs, which are shell scripts that look for their code beside themselves."""

        def moved(found: re.Match[bytes]) -> bytes:
            return re.sub(rb'["$`\\]', rb"\\\g<0>", os.fsencode(self._moved(script.parent / os.fsdecode(found[1]))))

        target.write_bytes(_BESIDE_SCRIPT.sub(moved, script.read_bytes()))
        target.chmod(0o755)
