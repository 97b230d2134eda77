"""Tell from the syntax trees alone that a change leaves the program as it was.

Both sides are rewritten into one standard form: lint fixes are applied, local variables are numbered, the base's
private names become head's, and private definitions are sorted. What is left must be equal.
"""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, replace
from typing import Self

from tree_sitter import Node

from thin_kernel.git.trees import Tree
from thin_kernel.languages.base import Lacks, language_of
from thin_kernel.languages.shared.equivalence import private_names
from thin_kernel.languages.shared.equivalence.conventions import Equivalence, Rewrite
from thin_kernel.languages.shared.equivalence.local_names import numbered_locals
from thin_kernel.languages.shared.mutation.splicing import encoded
from thin_kernel.languages.sources import read_source, source_suffixes
from thin_kernel.syntax.source.nodes import walk
from thin_kernel.syntax.source.parsed import ParsedSource
from thin_kernel.tdd.change import Change, Edit, parse
from thin_kernel.tdd.exemptions import added_exports, is_inert

MOST_BYTES = 2**19  # of head's versions of the files together
_MOST_NESTED_FIXES = 6

Definitions = dict[str, tuple[ParsedSource, Node | None]]


def is_same_program(edits: Sequence[Edit], change: Change) -> bool:
    differing = [edit for edit in edits if not is_inert(edit)]
    if sum(len(edit.new_data or b"") for edit in differing) > MOST_BYTES or added_exports(differing, change.head):
        return False
    by_language: dict[Equivalence, list[Edit]] = {}
    for edit in differing:
        language = language_of(edit.path)
        equivalence = language.equivalence() if language else None
        if equivalence is None or isinstance(equivalence, Lacks) or not _is_comparable(edit):
            return False
        by_language.setdefault(equivalence, []).append(edit)
    return all(_are_the_same(files, language, change) for language, files in by_language.items())


def _is_comparable(edit: Edit) -> bool:
    sides = [(entry, source) for entry, source in ((edit.file.old, edit.old), (edit.file.new, edit.new)) if entry]
    return len({entry.mode for entry, _ in sides}) == 1 and all(source and source.readable for _, source in sides)


def _are_the_same(edits: Sequence[Edit], language: Equivalence, change: Change) -> bool:
    old = _Side.of((edit.old for edit in edits), language, change.base)
    new = _Side.of((edit.new for edit in edits), language, change.head)
    lost, gained = new.lacking(old), old.lacking(new)
    names = private_names.pair_names(lost, gained)
    old = old.rewritten(lambda source: private_names.deleted(source, language, lost.keys() - names.keys()))
    old = old.rewritten(lambda source: private_names.renamed(source, language, names))
    forms = old.standard_forms()
    return forms is not None and forms == new.standard_forms()


@dataclass(frozen=True)
class _Side:
    """These are the base's or head's versions of the changed files in one language."""

    sources: Sequence[ParsedSource]
    language: Equivalence
    tree: Tree

    @classmethod
    def of(cls, sources: Iterable[object], language: Equivalence, tree: Tree) -> Self:
        side = cls([each for each in sources if isinstance(each, ParsedSource)], language, tree)
        for _ in range(_MOST_NESTED_FIXES):
            earlier = side
            side = side.rewritten(
                lambda source: (fix for node in walk(source.root) for fix in language.lint_fixes(node))
            )
            if side.sources == earlier.sources:
                break
        return side.rewritten(lambda source: numbered_locals(source, language))

    def rewritten(self, rewrites: Callable[[ParsedSource], Iterable[Rewrite]]) -> Self:
        return replace(self, sources=[_rewritten(source, rewrites(source)) for source in self.sources])

    def lacking(self, other: Self) -> Definitions:
        """Find the other side's private definitions whose names no file on this side uses."""
        defined: Definitions = {}
        for source in other.sources:
            for each in private_names.private_definitions(source, self.language):
                defined.setdefault(each.name, (source, each.node))
        for source in self.sources:
            defined = self._unused_by(source, defined)
        changed = {source.path for source in self.sources}
        readers = [
            path
            for path in (self.tree.may_hold(defined, source_suffixes()) if defined else ())
            if path not in changed
            and any(self.language.sees_private_names(path, owner.path) for owner, _ in defined.values())
        ]
        for path, data in self.tree.read_each(readers):
            reader = parse(path, data)
            defined = self._unused_by(reader, defined) if isinstance(reader, ParsedSource) else {}
        return defined

    def _unused_by(self, reader: ParsedSource, defined: Definitions) -> Definitions:
        used = private_names.used_names(reader, self.language) if defined else set()
        return {name: definition for name, definition in defined.items() if name not in used}

    def standard_forms(self) -> dict[str, str] | None:
        """Digest each unit. The result is None if the files of a unit cannot be joined."""
        language = self.language
        units: dict[str, list[ParsedSource]] = {}
        for source in self.rewritten(language.spare_imports).sources:
            units.setdefault(language.unit_of(source), []).append(source)
        forms = {}
        for name, sources in units.items():
            if (data := language.joined(sources)) is None:
                return None
            unit = _parsed(sources[0].path, data)
            unit = _rewritten(unit, private_names.ordered(unit, language, lambda holder: holder.parent is not None))
            unit = _rewritten(unit, private_names.ordered(unit, language, lambda holder: holder.parent is None))
            forms[name] = unit.behaviour
        return forms


def _rewritten(source: ParsedSource, rewrites: Iterable[Rewrite]) -> ParsedSource:
    """Apply rewrites to a file. One that lies inside another is left out."""
    pieces, done = [], 0
    for span, written in sorted(rewrites, key=lambda each: (each[0].start, -each[0].end)):
        if span.start >= done:
            pieces += [source.data[done : span.start], encoded(written)]
            done = span.end
    data = b"".join([*pieces, source.data[done:]])
    return source if data == source.data else _parsed(source.path, data)


def _parsed(path: str, data: bytes) -> ParsedSource:
    source = read_source(path, data)
    assert isinstance(source, ParsedSource)
    return source
