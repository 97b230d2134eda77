"""Names that users can import, and that a change removes or whose signature it changes."""

import re
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from itertools import product
from typing import NamedTuple

from thin_kernel.languages import layout
from thin_kernel.languages.base import languages
from thin_kernel.languages.sources import read_source
from thin_kernel.profile.kinds import Kind
from thin_kernel.syntax.source import Export
from thin_kernel.syntax.source.parsed import ParsedSource
from thin_kernel.syntax.source.signatures import Forwarded
from thin_kernel.syntax.source.type_parameters import with_numbered_type_parameters
from thin_kernel.tdd.change import Change, parse

_NOT_IMPORTED = ("scripts/", "script/")
_ALL_FROM = "* from "


class _Module(NamedTuple):
    """This is what one file exports. Its syntax tree is dropped, so that only one is in memory."""

    path: str
    namespace: str
    exports: Mapping[str, Export]


class _Offer(NamedTuple):
    path: str
    export: Export


class ExportChange(NamedTuple):
    """An export is gone, and `after` is None, or has another signature. It `breaks` if an old use may now fail."""

    name: str
    old_path: str
    before: Export
    new_path: str
    after: Export | None
    breaks: bool


@dataclass
class _Interface:
    """This holds what the changed files export on one side of a change."""

    by_namespace: dict[str, list[_Module]] = field(default_factory=dict)
    by_name: dict[str, dict[str, list[_Offer]]] = field(default_factory=dict)  # and then by namespace

    def add(self, module: _Module) -> None:
        self.by_namespace.setdefault(module.namespace, []).append(module)
        for name, export in module.exports.items():
            self.by_name.setdefault(name, {}).setdefault(module.namespace, []).append(_Offer(module.path, export))

    def offers(self, namespace: str, name: str) -> list[_Offer]:
        """Find what an import of this name gives, following a re-export or an alias into the other changed files."""
        owner, dot, member = name.partition(".")
        direct, holders = self._own(namespace, name), self._own(namespace, owner)
        for holder in holders:
            origin = holder.export.origin or (owner if isinstance(holder.export, Forwarded) else "")
            if origin and self._defined(origin):
                return [*self._defined(origin + dot + member), *(each for each in direct if _is_defined(each))]
        return direct or ([] if holders else self._through_a_star(namespace, name))

    def _own(self, namespace: str, name: str) -> list[_Offer]:
        """A module may also offer a name that it does not list, as Python does with what it imports."""
        promised = self.by_name.get(name, {}).get(namespace, [])
        modules = () if promised or "." in name else self.by_namespace.get(namespace, ())
        return promised or [_Offer(each.path, each.exports[name]) for each in modules if name in each.exports]

    def _defined(self, name: str) -> list[_Offer]:
        return [offer for offers in self.by_name.get(name, {}).values() for offer in offers if _is_defined(offer)]

    def _through_a_star(self, namespace: str, name: str) -> list[_Offer]:
        elsewhere = self.by_name.get(name, {})
        names = (
            (each for module in self.by_namespace.get(namespace, ()) for each in module.exports) if elsewhere else ()
        )
        words = {word for each in names if each.startswith(_ALL_FROM) for word in re.findall(r"[\w-]+", each)}
        return [
            offer for home in elsewhere if words and re.split(r"[./]", home)[-1] in words for offer in elsewhere[home]
        ]


def changed_exports(change: Change) -> tuple[list[ExportChange], list[str]]:
    """List the exports that changed, and the paths of the files that are too large to compare."""
    too_large = []
    old, new = _Interface(), _Interface()
    for edit in change.read_code(Kind.IMPLEMENTATION):
        had_callers = edit.old_data is not None and not edit.path.startswith(_NOT_IMPORTED)
        if had_callers and edit.is_too_large:
            too_large.append(edit.path)
        elif had_callers:
            old.add(_read(edit.path, edit.old_data))
        new.add(_read(edit.path, edit.new_data))
    modules = (module for modules in old.by_namespace.values() for module in modules)
    found = (_change_of(module, name, each, new, change) for module in modules for name, each in module.exports.items())
    return list(filter(None, found)), too_large


def lost_entry_points(change: Change) -> Iterator[tuple[str, list[str]]]:
    """Yield each manifest that no longer lets users import something, with what they have lost."""
    manifests = (file.path for file in change.of_kind(Kind.SETTING) if file.old and layout.is_manifest(file.path))
    for path, language in product(manifests, languages()):
        old, new = (language.paths.entry_points(tree, path) for tree in (change.base, change.head))
        if old and new is not None and (lost := old - new):
            yield path, sorted(lost)


def exports_in(path: str, data: bytes | None) -> Mapping[str, Export]:
    """Read one version of a file as the comparison does."""
    return _read(path, data).exports


def _change_of(module: _Module, name: str, before: Export, new: _Interface, change: Change) -> ExportChange | None:
    after = new.offers(module.namespace, name)
    owner = name.rpartition(".")[0]
    keeping = [offer for offer in after if offer.export.keeps(before)]
    is_the_same = any(not _is_defined(each) or each.export.signature == before.signature for each in keeping)
    if is_the_same or (after and isinstance(before, Forwarded)):
        return None
    if owner in module.exports and not new.offers(module.namespace, owner):
        return None  # the loss of its owner is reported
    if not layout.conventions_of(module.path).is_importable(change.base, module.path, name):
        return None
    path, export = (keeping or after)[0] if after else (module.path, None)
    return ExportChange(name, module.path, before, path, export, breaks=not keeping)


def _read(path: str, data: bytes | None) -> _Module:
    source = parse(path, data)
    if isinstance(source, ParsedSource) and (numbered := with_numbered_type_parameters(source)) != data:
        source = read_source(path, numbered)
    return _Module(path, source.namespace, source.exports) if source else _Module(path, "", {})


def _is_defined(offer: _Offer) -> bool:
    return not isinstance(offer.export, Forwarded)
