"""The packages that moved in the manifests and lock files of a change."""

import posixpath
from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import replace
from itertools import islice

from thin_kernel.gate.moves.model import MOST_FILES, Move, Moves, moves_between
from thin_kernel.git.trees import Tree
from thin_kernel.languages import layout
from thin_kernel.languages.base import languages, provided
from thin_kernel.languages.shared.package_lists import ListedPackage, PackageReaders
from thin_kernel.languages.shared.results import within
from thin_kernel.tdd.change import MAX_PARSED_BYTES, Change

MAX_LOCK_BYTES = 16 * 2**20


def moved_packages(change: Change) -> Moves:
    moves = Moves()
    listing = [file for file in change.files if _is_the_projects_own(file.path)]
    for readers in provided(language.package_lists() for language in languages()) if listing else ():
        files = [file for file in listing if readers.reader_of(file.path)]
        declared: list[Move] = []
        locked: list[Move] = []
        for edit in change.read(files[:MOST_FILES]):
            try:
                old, new = (_read(readers, edit.path, data) for data in (edit.old_data, edit.new_data))
            except ValueError:
                moves.unread.append(edit.path)
                continue
            found = declared if readers.is_manifest(edit.path) else locked
            found += moves_between(edit.path, old, new, readers.identity)
        moves.found += _joined(declared, locked, readers, change.head)
        moves.unread += [file.path for file in files[MOST_FILES:]]
    return moves


def _is_the_projects_own(path: str) -> bool:
    """Tell whether a path is a manifest or a lock file, and neither a test's fixture nor an installed package's."""
    return layout.is_manifest(path) and not layout.is_test(path) and not layout.is_leftover(path)


def _read(readers: PackageReaders, path: str, data: bytes | None) -> list[ListedPackage]:
    read = readers.reader_of(path)
    if read is None or data is None:
        return []
    if len(data) > (MAX_PARSED_BYTES if readers.is_manifest(path) else MAX_LOCK_BYTES):
        raise ValueError("it is too large")
    try:
        return list(read(data.decode("utf-8-sig", errors="replace")))
    except RecursionError:
        raise ValueError("it is nested too deeply") from None


def _joined(declared: Sequence[Move], locked: Sequence[Move], readers: PackageReaders, head: Tree) -> Iterator[Move]:
    """Put each locked move with the manifest's move of that package. Any other is direct if a manifest names it."""
    by_name: dict[str, list[Move]] = {}
    for move in locked:
        by_name.setdefault(readers.identity(move.name), []).append(move)
    joined = set()
    for move in declared:
        above = (each for each in by_name.get(readers.identity(move.name), ()) if _locks(each.path, move.path))
        nearest = max(above, key=lambda each: each.path.count("/"), default=None)
        joined.add(nearest)
        yield replace(move, locked=nearest)
    others = [move for move in locked if move not in joined]
    naming = _manifests_by_package(readers, head) if others else {}
    for move in others:
        manifests = naming.get(readers.identity(move.name), ())
        yield replace(move, is_direct=any(_locks(move.path, manifest) for manifest in manifests))


def _locks(lock: str, manifest: str) -> bool:
    return within(manifest, posixpath.dirname(lock))


def _manifests_by_package(readers: PackageReaders, head: Tree) -> dict[str, list[str]]:
    paths = (path for path in head.entries if _is_the_projects_own(path) and readers.is_manifest(path))
    naming: dict[str, list[str]] = {}
    for path, data in head.read_each(list(islice(paths, MOST_FILES))):
        with suppress(ValueError):
            for package in _read(readers, path, data):
                if package.is_direct:
                    naming.setdefault(readers.identity(package.name), []).append(path)
    return naming
