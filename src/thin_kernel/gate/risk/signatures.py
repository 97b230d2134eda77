"""Exported names that a change removes, or whose signature it changes."""

import posixpath
import re
from collections.abc import Iterator

from thin_kernel.gate.risk.model import Hazard
from thin_kernel.profile.kinds import Kind
from thin_kernel.syntax.source import Export
from thin_kernel.tdd.change import Change
from thin_kernel.tdd.exemptions import is_private_module

_NOT_IMPORTED = ("scripts/", "script/")


def broken_exports(change: Change) -> Iterator[Hazard]:
    old: dict[tuple[str, str], tuple[str, Export]] = {}
    new: dict[tuple[str, str], list[tuple[str, Export]]] = {}
    for edit in change.read_code(Kind.IMPLEMENTATION):
        if edit.old and not edit.path.startswith(_NOT_IMPORTED):
            old |= {(edit.old.namespace, name): (edit.path, export) for name, export in edit.old.exports.items()}
        if edit.new:
            for name, export in edit.new.exports.items():
                new.setdefault((edit.new.namespace, name), []).append((edit.path, export))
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


def _is_republished(change: Change, path: str, name: str) -> bool:
    """Whether a package above a private Python module offers this name."""
    module = re.escape(posixpath.splitext(posixpath.basename(path))[0])
    offer = re.compile(rf"\b{re.escape(name.partition('.')[0])}\b|\b{module} import \*")
    while path := posixpath.dirname(path):
        init = f"{path}/__init__.py"
        if not is_private_module(init) and offer.search(change.base.text(init)):
            return True
    return False
