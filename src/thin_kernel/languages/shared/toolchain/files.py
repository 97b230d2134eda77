"""Read the files in which a project pins its toolchain."""

import codecs
import posixpath
import re
import tomllib
from collections.abc import Iterator
from contextlib import suppress
from typing import Any

from thin_kernel.git.trees import Tree
from thin_kernel.languages import layout
from thin_kernel.languages.shared.manifests import files_named, table
from thin_kernel.languages.shared.toolchain.conventions import Statement, ToolchainConventions

_MOST_FOLDERS = 50


def project_folders(tree: Tree, toolchain: ToolchainConventions) -> list[str]:
    """List the folders that have a manifest, the outermost first. Fixtures, examples and dependencies are left out."""
    folders = {posixpath.dirname(path) for path in files_named(tree, *toolchain.manifests)}
    own = (
        folder
        for folder in folders
        if not any(is_one(f"{folder}/") for is_one in (layout.is_test, layout.is_setting, layout.is_leftover))
    )
    return sorted(own, key=lambda folder: (len(folder), folder))[:_MOST_FOLDERS]


def pins_in(tree: Tree, folder: str, toolchain: ToolchainConventions) -> Iterator[Statement]:
    """Give the exact versions that a folder's files name, the one that counts most first."""
    for path in (posixpath.join(folder, name) for name in toolchain.version_files):
        yield from (Statement(line, path) for line in lines_of(tree, path) if not re.match(r"[\w-]+ *=", line))
    path = posixpath.join(folder, ".tool-versions")
    for tool, *versions in map(str.split, lines_of(tree, path)):
        if tool in toolchain.version_manager_names:
            yield from (Statement(version, path) for version in versions)
    for path in (posixpath.join(folder, name) for name in ("mise.toml", ".mise.toml")):
        for pinned in map(table(toml_of(tree, path), "tools").get, toolchain.version_manager_names):
            first = pinned[0] if pinned and isinstance(pinned, list) else pinned
            yield from stated(table(first).get("version", first), path)
    yield from toolchain.pins(tree, folder)


def stated(value: object, path: str) -> list[Statement]:
    """Take a manifest's value for a statement, if it is text."""
    return [Statement(value.strip(), path)] if isinstance(value, str) and value.strip() else []


def lines_of(tree: Tree, path: str) -> list[str]:
    """Read a file without its comments and blank lines. PowerShell saves `node -v > .nvmrc` as UTF-16."""
    data = tree.read(path)
    is_wide = data.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE))
    lines = data.decode("utf-16" if is_wide else "utf-8-sig", errors="replace").splitlines()
    return [text for line in lines if (text := line.partition("#")[0].strip())]


def toml_of(tree: Tree, path: str) -> dict[str, Any]:
    with suppress(tomllib.TOMLDecodeError):
        return tomllib.loads(tree.text(path))
    return {}
