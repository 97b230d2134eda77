"""Git-ignored files that a build left beside the source, such as a version module: a fresh tree lacks them."""

import os
import posixpath
import re
import shutil
from collections.abc import Iterator
from pathlib import Path

from thin_kernel.git.checkout import ignored
from thin_kernel.git.repository import Repository
from thin_kernel.git.trees import Tree
from thin_kernel.languages import layout
from thin_kernel.languages.base import languages

_MAX_BYTES = 64 * 2**20
_VERSION_FILE = re.compile(r"(?:^|/)_*(?:\w+_)?version_*\.\w+\Z")
_NOT_SOURCE = re.compile(r"(?:^|/)\.[^/]*/?\Z|\.(?:log|xml|tap|orig|swp|tmp|bak|db|sqlite3?)\Z|~\Z")


def find_generated(checkout: Repository, head: Tree, *, has_setup: bool) -> list[str]:
    """List the checkout's git-ignored files that a fresh tree needs.

    With a set-up command, only version files are listed: that command builds the rest from each tree's source.
    """
    found = []
    for path in ignored(checkout):
        parent = posixpath.dirname(path.rstrip("/"))
        if layout.is_leftover(path) or _NOT_SOURCE.search(path) or parent not in head.folders:
            continue
        if not path.endswith("/"):
            found += [] if layout.is_build_cache(path) else [path]
        elif any(language.paths.is_package(head, parent) for language in languages()):
            inside = (file.relative_to(checkout.root).as_posix() for file in (checkout.root / path).rglob("*"))
            found += [file for file in inside if not layout.is_leftover(file)]
    return [
        path
        for path in sorted(found)
        if (_VERSION_FILE.search(path) or not has_setup)
        and (checkout.root / path).is_file()
        and (checkout.root / path).stat().st_size <= _MAX_BYTES
    ]


def copy_generated(paths: list[str], checkout: Path, root: Path) -> None:
    """Copy generated files from the checkout into a fresh tree.

    Every tree gets the same bytes, so these files cannot be why a test is red.
    """
    for path in paths:
        target = root / path
        if not target.exists() and target.resolve().is_relative_to(root):
            target.parent.mkdir(parents=True, exist_ok=True)
            shutil.copy(checkout / path, target)


def built_in(root: Path) -> Iterator[str]:
    """Name every file of a fresh tree, less its installed dependencies."""
    for _, folders, files in os.walk(root):
        folders[:] = [name for name in folders if name != ".git" and not layout.is_leftover(name)]
        yield from files
