"""Which statements a change wrote. Those that it only moved, or in which it only renamed something, do not count."""

from collections import Counter
from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass
from difflib import SequenceMatcher

from thin_kernel.languages.shared.mutation.dialect import Dialect
from thin_kernel.languages.shared.mutation.model import Function, Statement
from thin_kernel.languages.shared.mutation.mutants import ChangedStatement
from thin_kernel.languages.shared.mutation.names import bound_names
from thin_kernel.languages.shared.mutation.outline import outline
from thin_kernel.syntax.source.nodes import identifiers
from thin_kernel.syntax.source.parsed import ParsedSource

Tokens = tuple[str, ...]

_RENAMED = "<renamed>"
_FEWEST_TOKENS_MOVED_ALONE = 8  # `return 0` that leaves one function and enters another has not moved
_LEAST_LIKENESS = 0.6
_MOST_COMPARED = 50
_LONGEST_COMPARED = 400


@dataclass(frozen=True)
class SourcePair:
    """These are the two sides of one changed source file. A side is None where the file is absent."""

    path: str
    dialect: Dialect
    old: ParsedSource | None
    new: ParsedSource | None


@dataclass(frozen=True)
class FunctionEdit:
    """`before` is the base's version of the function, under whatever name."""

    pair: SourcePair
    function: Function
    before: Function | None
    changed: list[ChangedStatement]


def edited_functions(pairs: Sequence[SourcePair]) -> Iterator[FunctionEdit]:
    """Yield each function that has a statement which the base lacks."""
    versions = [(pair, _Renaming(pair), *_matched(pair)) for pair in pairs]
    removed: Counter[Tokens] = Counter()
    for _, renaming, matches, dropped in versions:
        for new, old in matches:
            removed += renaming.counted(old) - renaming.counted(new)
        for old in dropped:
            removed += renaming.counted(old)
    moved_whole = Counter(_content(old) for *_, dropped in versions for old in dropped)
    for pair, renaming, matches, _ in versions:
        for new, old in matches:
            if old is None and moved_whole[_content(new)] > 0:
                moved_whole[_content(new)] -= 1
                continue
            written = _unmoved(renaming.lacking(new, old), renaming, removed, new)
            gone = renaming.lacking(old, new) if old else []
            if changed := [ChangedStatement(each, _most_like(each, gone)) for each in written]:
                yield FunctionEdit(pair, new, old, changed)


class _Renaming:
    """This spells statements so that the names which one side binds, and the other never uses, are all alike."""

    def __init__(self, pair: SourcePair) -> None:
        self._names: Collection[str] = ()
        if pair.old and pair.new:
            lost = bound_names(pair.old.root, pair.dialect) - identifiers([pair.new.root])
            gained = bound_names(pair.new.root, pair.dialect) - identifiers([pair.old.root])
            self._names = lost | gained if lost and gained else ()

    def tokens(self, statement: Statement) -> Tokens:
        """Number the renamed names in their order of appearance, so that `a - b` still differs from `a - a`."""
        order: dict[str, int] = {}
        return tuple(
            f"{_RENAMED}{order.setdefault(token, len(order))}" if token in self._names else token
            for token in statement.tokens
        )

    def counted(self, function: Function | None) -> Counter[Tokens]:
        return Counter(map(self.tokens, function.statements if function else ()))

    def lacking(self, function: Function, other: Function | None) -> list[Statement]:
        """List the statements of one version of a function that the other version lacks.

        Of several equal statements, the old one is the one that still stands among its old neighbours.
        """
        ours, theirs = ([self.tokens(each) for each in side.statements] if side else [] for side in (function, other))
        blocks = SequenceMatcher(None, ours, theirs).get_matching_blocks() if ours != theirs else []
        in_place = {at for block in blocks for at in range(block.a, block.a + block.size)}
        known, found = Counter(theirs), []
        for at in sorted(range(len(ours)), key=lambda at: at not in in_place):
            known[ours[at]] -= 1
            if known[ours[at]] < 0:
                found.append(function.statements[at])
        return found


def _matched(pair: SourcePair) -> tuple[list[tuple[Function, Function | None]], list[Function]]:
    """Pair each of head's functions with the base's, by name or else by likeness. Also list the base's other ones."""
    olds, news = (outline(source, pair.dialect) if source else [] for source in (pair.old, pair.new))
    by_name: dict[str, list[Function]] = {}
    by_content: dict[tuple[str, tuple[Tokens, ...]], list[Function]] = {}
    for old in olds:
        by_name.setdefault(old.name, []).append(old)
        by_content.setdefault(_content(old), []).append(old)
    matches = {new: same.pop(0) for new in news if (same := by_content.get(_content(new)))}
    unmatched = dict.fromkeys(set(olds) - set(matches.values()))
    for new in news:
        namesakes = [old for old in by_name.get(new.name, ()) if old in unmatched] if new not in matches else []
        if namesakes:
            matches[new] = max(namesakes[:_MOST_COMPARED], key=lambda old: _likeness(_words(old), _words(new)))
            del unmatched[matches[new]]
    for new in news:
        others = [old for old in olds if old in unmatched and not old.is_value] if new not in matches else []
        alike = (old for old in others[:_MOST_COMPARED] if _likeness(_words(old), _words(new)) >= 0.8)
        if not new.is_value and (renamed := next(alike, None)):
            matches[new] = renamed
            del unmatched[renamed]
    return [(new, matches.get(new)) for new in news], list(unmatched)


def _content(function: Function) -> tuple[str, tuple[Tokens, ...]]:
    return function.name, tuple(statement.tokens for statement in function.statements)


def _words(function: Function) -> Tokens:
    return tuple(token for statement in function.statements for token in statement.tokens)


def _likeness(one: Tokens, other: Tokens) -> float:
    matcher = SequenceMatcher(None, one, other, autojunk=False)
    return matcher.quick_ratio() if len(one) + len(other) > _LONGEST_COMPARED else matcher.ratio()


def _most_like(statement: Statement, gone: Sequence[Statement]) -> Statement | None:
    scored = [(_likeness(statement.tokens, old.tokens), old) for old in gone[:_MOST_COMPARED]]
    likeness, best = max(scored, key=lambda each: each[0], default=(0.0, None))
    return best if likeness >= _LEAST_LIKENESS else None


def _unmoved(
    written: list[Statement], renaming: _Renaming, removed: Counter[Tokens], function: Function
) -> list[Statement]:
    """Leave out the statements that the change removed elsewhere. A short one must have moved with a neighbour."""
    candidates = {each for each in written if removed[renaming.tokens(each)] > 0}
    steps = function.statements
    moved = {
        each
        for at, each in enumerate(steps)
        if each in candidates
        and (
            len(each.tokens) >= _FEWEST_TOKENS_MOVED_ALONE
            or len(candidates.intersection(steps[max(at - 1, 0) : at + 2])) > 1
        )
    }
    return [each for each in written if each not in moved]
