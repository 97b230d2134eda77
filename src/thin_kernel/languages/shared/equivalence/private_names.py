"""Private definitions that a change renames, deletes unused or moves."""

import re
from collections import Counter
from collections.abc import Callable, Collection, Iterator, Mapping, Sequence

from tree_sitter import Node

from thin_kernel.languages.shared.equivalence.conventions import Equivalence, PrivateDefinition, Rewrite, Span
from thin_kernel.languages.shared.mutation.exemptions import marks_of
from thin_kernel.syntax.source.constructs import is_prose
from thin_kernel.syntax.source.nodes import STRINGS, identifiers, is_identifier, items, text, unquoted, walk
from thin_kernel.syntax.source.normaliser import digest
from thin_kernel.syntax.source.parsed import ParsedSource

_DOTTED_NAME = re.compile(r"[\w$#.:]+")


def private_definitions(source: ParsedSource, language: Equivalence) -> list[PrivateDefinition]:
    if language.reads_private_names.search(text(source.root)):
        return []
    return list(language.private_definitions(source))


def used_names(source: ParsedSource, language: Equivalence) -> set[str]:
    """Collect the names by which a file may reach a private definition, in code or in a string such as `"a._b"`."""
    found = set()
    for node in walk(source.root, skip=is_prose):
        if is_identifier(node) and language.may_be_private(node):
            found.add(text(node))
        elif node.type in STRINGS and _DOTTED_NAME.fullmatch(unquoted(node)):
            found.update(re.split(r"[.:]", unquoted(node)))
    return found


def pair_names(
    lost: Mapping[str, tuple[ParsedSource, Node | None]], gained: Mapping[str, tuple[ParsedSource, Node | None]]
) -> dict[str, str]:
    """Guess what each lost name became, by the shape of its definition. A wrong guess only fails the comparison."""

    def shape(source: ParsedSource, node: Node | None) -> str:
        tokens = source.normaliser.tokens([node] if node else [])
        return digest("" if token.strip(".=") in lost or token.strip(".=") in gained else token for token in tokens)

    by_shape: dict[str, list[str]] = {}
    for name, definition in gained.items():
        by_shape.setdefault(shape(*definition), []).append(name)
    return {name: alike.pop(0) for name, definition in lost.items() if (alike := by_shape.get(shape(*definition)))}


def renamed(source: ParsedSource, language: Equivalence, names: Mapping[str, str]) -> Iterator[Rewrite]:
    for node in walk(source.root) if names else ():
        if is_identifier(node) and text(node) in names and language.may_be_private(node):
            yield Span.of(node), names[text(node)]


def deleted(source: ParsedSource, language: Equivalence, names: Collection[str]) -> Iterator[Rewrite]:
    """Take definitions out. If the base used one, that use remains and fails the comparison."""
    for each in private_definitions(source, language) if names else ():
        if each.node and each.name in names:
            yield _with_marks(each.node), ""


def ordered(source: ParsedSource, language: Equivalence, is_wanted: Callable[[Node], bool]) -> Iterator[Rewrite]:
    """Sort the private definitions of each wanted module or class behind its other members."""
    definitions = private_definitions(source, language)
    counts = Counter((each.node.parent, each.name) for each in definitions if each.node)
    movable = {each.node: each.name for each in definitions if each.node and counts[each.node.parent, each.name] == 1}
    defined = {each.name for each in source.definitions if each.signature} | {each.name for each in definitions}
    for holder in {node.parent for node in movable if node.parent and is_wanted(node.parent)}:
        marks = {mark for member in holder.named_children for mark in marks_of(member)}
        run: list[Node] = []
        for member in (each for each in items(holder) if each not in marks):
            if language.runs_top_down and _uses_on_loading(member, movable.get(member), defined, language):
                yield from _sorted(run, movable, source)
                run = []
            else:
                run.append(member)
        yield from _sorted(run, movable, source)


def _uses_on_loading(member: Node, own_name: str | None, defined: Collection[str], language: Equivalence) -> bool:
    """Tell whether a statement uses one of the file's definitions as the file loads, so that their order matters."""

    def is_put_off(node: Node) -> bool:
        return node.parent is not None and node.parent.type in language.functions and node == _body(node.parent)

    uses = (node for node in walk(member, skip=is_put_off) if language.is_variable(node) and not _is_declared(node))
    return any(name in defined for name in identifiers(uses) - {own_name})


def _body(function: Node) -> Node | None:
    return function.child_by_field_name("body")


def _is_declared(name: Node) -> bool:
    return name.parent is not None and name.parent.child_by_field_name("name") == name


def _sorted(members: Sequence[Node], movable: Mapping[Node, str], source: ParsedSource) -> Iterator[Rewrite]:
    for place, member in zip(members, sorted(members, key=lambda each: movable.get(each, "")), strict=True):
        if place != member:
            start, end = _with_marks(member)
            yield _with_marks(place), source.data[start:end].decode(errors="surrogateescape")


def _with_marks(node: Node) -> Span:
    return Span(min(each.start_byte for each in (node, *marks_of(node))), node.end_byte)
