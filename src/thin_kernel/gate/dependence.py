"""Whether two changes to different files depend on each other, so that neither was tested with the other.

It follows names, and knows no types. What it misses is left to the suite that runs after the merge.
"""

import posixpath
import re
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from functools import partial
from pathlib import PurePosixPath
from typing import NamedTuple

from tree_sitter import Node

from thin_kernel.git.trees import Tree
from thin_kernel.languages import layout
from thin_kernel.languages.base import Lacks, language_of
from thin_kernel.languages.shared.mutation.names import bound_names
from thin_kernel.languages.shared.mutation.outline import outline
from thin_kernel.languages.sources import source_suffixes
from thin_kernel.profile.kinds import Kind
from thin_kernel.syntax.source import Source
from thin_kernel.syntax.source.nodes import identifiers, line, text, walk
from thin_kernel.syntax.source.parsed import ParsedSource
from thin_kernel.tdd.change import Change, parse

MOST_GO_BETWEENS = 2  # unchanged functions on the way from the one change to the other
MOST_FILES = 500  # that are read on each side, and again in search of go-betweens
_RUN_UNNAMED = re.compile(r"__\w+__|constructor")  # these methods run where only their class is named

_MEMBER_OR_CALL = re.compile(r"(?:\.|::)(\w+)|\b(\w+)\(")


class Dependence(NamedTuple):
    """Changed code in the file `user` uses `name`, which the other change has altered in the file `home`."""

    user: str
    name: str
    home: str


@dataclass(frozen=True)
class _Piece:
    """A piece is a function, a value, a declaration or a test.

    `imported` holds the words of its file's imports, and `file` that file's content.
    """

    path: str
    name: str  # with the classes around it, as in `Cart.total`
    digest: str
    uses: frozenset[str]
    imported: frozenset[str]
    file: bytes = field(compare=False)

    @property
    def called_as(self) -> str:
        *owners, last = self.name.split(".")
        return owners[-1] if owners and _RUN_UNNAMED.fullmatch(last) else last

    def can_see(self, other: "_Piece") -> bool:
        """Tell whether a name in this piece may mean the other piece, and not a namesake."""
        language, (owner, is_member, _) = language_of(self.path), other.name.partition(".")
        if language is None or language is not language_of(other.path):
            return False
        if is_member:  # methods share their names most often, so the file must name the class or its module
            return owner.encode() in self.file or PurePosixPath(other.path).stem in self.imported
        own_folder, its_folder = (PurePosixPath(each.path).parent for each in (self, other))
        is_a_fixture = layout.is_test(other.path) and own_folder.is_relative_to(its_folder)
        if language.paths.names_without_imports or own_folder == its_folder or is_a_fixture:
            return True
        return not self.imported.isdisjoint({owner, *re.findall(r"\w+", posixpath.splitext(other.path)[0])})


class _Side(NamedTuple):
    """`altered` is the earlier form of each piece that a change edits or removes, and `written` is each new form."""

    altered: list[_Piece]
    written: list[_Piece]


def dependence(ours: Change, theirs: Change) -> Dependence | None:
    """Find a place where either change uses what the other alters. Both start from the same commit."""
    first = _side(ours)
    if not (first.altered or first.written):
        return None
    second = _side(theirs)
    return (
        _reaches(first.written, second.altered, ours.base)
        or _reaches(second.written, first.altered, ours.base)
        or next(_defined_twice(ours, theirs), None)
    )


def _side(change: Change) -> _Side:
    side = _Side([], [])
    files = [file for file in change.of_kind(Kind.IMPLEMENTATION, Kind.TEST) if language_of(file.path)]
    for edit in change.read(files[:MOST_FILES]):
        old, new = ({(each.name, each.digest): each for each in _pieces(source)} for source in (edit.old, edit.new))
        side.altered.extend(piece for key, piece in old.items() if key not in new)
        side.written.extend(piece for key, piece in new.items() if key not in old)
    return side


def _pieces(source: Source | None) -> Iterator[_Piece]:
    language = language_of(source.path) if source else None
    if not (language and isinstance(source, ParsedSource)) or isinstance(dialect := language.mutation(), Lacks):
        return
    imports = [node for node in walk(source.root) if node != source.root and source.is_import(node)]
    imported = frozenset(word for node in imports for word in re.findall(r"\w+", text(node)))
    piece = partial(_Piece, source.path, imported=imported, file=source.data)
    functions = outline(source, dialect)
    for function in functions:
        called = {word for pair in _MEMBER_OR_CALL.findall(text(function.node)) for word in pair}
        # Its parameters and variables are its own, except that a test's parameters name its fixtures.
        own = set() if layout.is_test(source.path) else bound_names(function.node, dialect) - called
        digest, uses = source.normaliser.digest([function.node]), identifiers([function.node]) - own
        yield piece(function.name, digest, uses - {function.name})
    yield from (piece(*each) for each in _declarations(source, [function.name for function in functions], imports))
    for case in source.cases if source.inline_tests else ():
        yield piece(case.name, case.digest, case.uses)
    # An import names what it needs, even if nothing calls that.
    yield from (piece("", name, frozenset([name])) for name in identifiers(imports))


def _declarations(
    source: ParsedSource, functions: Sequence[str], imports: Sequence[Node]
) -> Iterator[tuple[str, str, frozenset[str]]]:
    """Give the name, the digest and the uses of each type, each field, each re-export and each renaming import."""
    outlined = {name.rpartition(".")[2] for name in functions}
    with_methods = {owner for name in functions for owner in name.split(".")[:-1]}
    import_lines, offered = {line(node) for node in imports}, set(source.exports)
    for each in source.definitions:
        if each.line in import_lines:
            if each.name in offered or each.name not in each.uses:
                yield each.name, " ".join(sorted(each.uses)), each.uses
        elif each.name not in outlined and (each.signature or each.name in offered):
            members = () if each.name in with_methods else sorted(each.uses)
            yield each.name, " ".join([each.signature, *members]), frozenset()


def _reaches(written: Sequence[_Piece], altered: Iterable[_Piece], tree: Tree) -> Dependence | None:
    """Follow the altered pieces up through their users, until one of those is newly written."""
    affected = {piece: piece for piece in altered if piece.name}  # each with the altered piece that it leads to
    seen, read = set(affected), dict[str, list[_Piece]]()
    for steps_left in range(MOST_GO_BETWEENS, -1, -1):
        if found := next(_uses_of(written, affected), None):
            return Dependence(found[0].path, found[1].name, found[1].path)
        if not (steps_left and affected and written):
            break
        holding = tree.may_hold({piece.called_as for piece in affected}, source_suffixes())
        unread = [path for path in holding if path not in read][: MOST_FILES - len(read)]
        read |= {path: list(_pieces(parse(path, data))) for path, data in tree.read_each(unread)}
        between = (piece for path in holding for piece in read.get(path, ()) if piece.name and piece not in seen)
        affected = dict(_uses_of(between, affected))
        seen |= affected.keys()
    return None


def _uses_of(users: Iterable[_Piece], affected: dict[_Piece, _Piece]) -> Iterator[tuple[_Piece, _Piece]]:
    by_name = defaultdict(list)
    for piece in affected:
        by_name[piece.called_as].append(piece)
    for user in users:
        used = (piece for name in sorted(user.uses & by_name.keys()) for piece in by_name[name])
        if seen := next(filter(user.can_see, used), None):
            yield user, affected[seen]


def _defined_twice(ours: Change, theirs: Change) -> Iterator[Dependence]:
    """Find a name that both changes add to one namespace, as two files of a Go package can."""
    added = dict(_added_names(ours))
    for key, path in _added_names(theirs) if added else ():
        if key in added:
            yield Dependence(added[key], key[1], path)


def _added_names(change: Change) -> Iterator[tuple[tuple[str, str], str]]:
    for edit in change.read([file for file in change.files if language_of(file.path)][:MOST_FILES]):
        if edit.new and edit.new.namespace.endswith("/"):
            old, new = ({each.name for each in _pieces(source)} for source in (edit.old, edit.new))
            yield from (((edit.new.namespace, name), edit.path) for name in sorted(new - old - {"", "init", "_"}))
