"""Exported names that a change removes, or whose signature it changes."""

from collections.abc import Iterator, Mapping

from thin_kernel.gate.risk.model import Hazard
from thin_kernel.languages import layout
from thin_kernel.profile.kinds import Kind
from thin_kernel.syntax.source import Export
from thin_kernel.tdd.change import MAX_PARSED_BYTES, Change, parse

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
        conventions = layout.conventions_of(path)
        if conventions.is_private_module(path) and not conventions.republishes(change.base, path, name):
            continue
        if after:
            yield Hazard("public-api", f"The signature of the exported {name} changed.", after[0][0], after[0][1].line)
        else:
            yield Hazard("public-api", f"The exported {name} is gone.", path)


def _exports(path: str, data: bytes | None) -> Mapping[tuple[str, str], Export]:
    """Give a file's exports by namespace and name. The syntax tree is dropped, so that only one is in memory."""
    source = parse(path, data)
    if source is None:
        return {}
    namespace = source.namespace
    return {(namespace, name): export for name, export in source.exports.items()}
