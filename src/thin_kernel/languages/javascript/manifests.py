"""Read package.json. A broken one reads as empty: the project's own tools will say what is wrong."""

import json
import posixpath
from collections.abc import Iterator
from contextlib import suppress
from typing import Any

from thin_kernel.git.trees import Tree
from thin_kernel.languages.shared.manifests import commands_in, table

_PACKAGE_MANAGERS = frozenset({"npm", "pnpm", "yarn", "bun", "run-s", "run-p", "npm-run-all"})


def package_json(tree: Tree, folder: str = "") -> dict[str, Any]:
    with suppress(ValueError):
        return table(json.loads(tree.text(posixpath.join(folder, "package.json"))))
    return {}


def exported_subpaths(tree: Tree, folder: str) -> frozenset[str] | None:
    """List the keys of `exports`, such as `.` and `./utils/*`. The result is None for a package with no `exports`."""
    exports = package_json(tree, folder).get("exports")
    if isinstance(exports, dict) and all(key.startswith(".") for key in exports):
        return frozenset(key for key, target in exports.items() if target)
    return None if exports is None else frozenset({"."})


def package_scripts(tree: Tree, command: str) -> dict[str, str]:
    """Find the scripts of the root package.json that a command reaches, directly or through one another."""
    scripts = {name: str(text) for name, text in table(package_json(tree), "scripts").items()}
    reached: dict[str, str] = {}
    pending = [command]
    while pending:
        for words in commands_in(pending.pop()):
            if _PACKAGE_MANAGERS.isdisjoint(words):
                continue
            names = {f"{when}{'test' if word == 't' else word}" for word in words for when in ("pre", "", "post")}
            for name in sorted(names & scripts.keys() - reached.keys()):
                reached[name] = scripts[name]
                pending.append(scripts[name])
    return reached


def strings_in(value: object) -> Iterator[str]:
    if isinstance(value, str):
        yield value
    elif isinstance(value, dict | list):
        for inner in value.values() if isinstance(value, dict) else value:
            yield from strings_in(inner)
