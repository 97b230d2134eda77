"""Exported names that a change removes, or whose signature it changes."""

import posixpath
import re
from collections.abc import Iterator, Mapping
from functools import lru_cache

from thin_kernel.gate.risk.model import Hazard
from thin_kernel.git.trees import Tree
from thin_kernel.profile.kinds import Kind
from thin_kernel.syntax.source import Export
from thin_kernel.tdd.change import MAX_PARSED_BYTES, Change, parse
from thin_kernel.tdd.exemptions import is_private_module

_NOT_IMPORTED = ("scripts/", "script/")


def broken_exports(change: Change) -> Iterator[Hazard]:
    old: dict[tuple[str, str], tuple[str, Export]] = {}
    new: dict[tuple[str, str], list[tuple[str, Export]]] = {}
    for edit in change.read_code(Kind.IMPLEMENTATION):
        had_callers = edit.old_data is not None and not edit.path.startswith(_NOT_IMPORTED)
        if had_callers and edit.is_too_large:
            seen = f"It is larger than the limit of {MAX_PARSED_BYTES // 2**20} MiB, so its exports cannot be compared."
            yield Hazard("public-api", seen, edit.path)
        elif had_callers:
            old |= {key: (edit.path, export) for key, export in _exports(edit.path, edit.old_data).items()}
        for key, export in _exports(edit.path, edit.new_data).items():
            new.setdefault(key, []).append((edit.path, export))
    for (namespace, name), (path, before) in old.items():
        after = new.get((namespace, name), [])
        owner = (namespace, name.rpartition(".")[0])
        if any(export.keeps(before) for _, export in after) or (owner in old and owner not in new):
            continue
        if is_private_module(path) and not _is_republished(change, path, name):
            continue
        if after:
            yield Hazard("public-api", f"The signature of the exported {name} changed.", after[0][0], after[0][1].line)
        else:
            yield Hazard("public-api", f"The exported {name} is gone.", path)


def _exports(path: str, data: bytes | None) -> Mapping[tuple[str, str], Export]:
    """A file's exports by namespace and name. Its syntax tree is dropped, so that one is in memory at a time."""
    source = parse(path, data)
    if source is None:
        return {}
    namespace = source.namespace
    return {(namespace, name): export for name, export in source.exports.items()}


def _is_republished(change: Change, path: str, name: str) -> bool:
    """Whether a package above a private Python module offers this name."""
    module = posixpath.splitext(posixpath.basename(path))[0]
    offers = {name.partition(".")[0], f"{module} import *"}
    while path := posixpath.dirname(path):
        init = f"{path}/__init__.py"
        if not is_private_module(init) and not offers.isdisjoint(_words_and_star_imports(change.base, init)):
            return True
    return False


@lru_cache(maxsize=32)
def _words_and_star_imports(tree: Tree, path: str) -> frozenset[str]:
    return frozenset(re.findall(r"\w+(?: import \*)?", tree.text(path)))
