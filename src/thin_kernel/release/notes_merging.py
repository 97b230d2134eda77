"""Generated entries and people's own words in one section. What people wrote stays, and nothing is said twice."""

import re
from collections.abc import Callable, Iterable, Sequence
from dataclasses import replace

from thin_kernel.release.notes import BREAKING_LABEL, MAINTENANCE_LINE
from thin_kernel.syntax.changelog_groups import BREAKING, DEPENDENCIES, KINDS, MAINTENANCE, Block, Group
from thin_kernel.syntax.commit_types import COMMIT_TYPES

# A generated entry ends with its commit: as a link in Markdown or reStructuredText, or as a bare id.
_OWN_COMMIT = re.compile(r"(?:/commit/([0-9a-f]{7})[0-9a-f]{33,}(?:\)|>`__)|(?:\(|, )([0-9a-f]{7}))\)$")
_OWN_PULL = re.compile(r"/pull/(\d+)(?:\)|>`__), \S+(?: <\S+)?$|\(#(\d+), [0-9a-f]{7}\)$")
_ANY_COMMIT = re.compile(r"\b([0-9a-f]{7})[0-9a-f]*\b")
_ANY_PULL = re.compile(r"(?:(?<![\w/])#|/pull/|:(?:pr|pull):`)(\d+)")
_TYPE_OR_LINKS = re.compile(rf"^\W+(?:{'|'.join(COMMIT_TYPES)}): | \([\[`]?(?:#\d+|[0-9a-f]{{7}})\b.*")
_PIN = re.compile(r"\W+take \S+ \d\S*")


def only(groups: Sequence[Group], keeps: Callable[[Group, Block], bool]) -> list[Group]:
    return [replace(group, blocks=[block for block in group.blocks if keeps(group, block)]) for group in groups]


def handwritten(groups: Sequence[Group]) -> list[Group]:
    """Take the generated entries out of a section."""

    def is_generated(group: Group, block: Block) -> bool:
        return bool(_source(block) or (group.kind in ("", DEPENDENCIES) and _PIN.fullmatch(block.lines[0])))

    return only(groups, lambda group, block: not is_generated(group, block))


def joined(groups: Sequence[Group], more: Sequence[Group]) -> list[Group]:
    """Add the blocks of `more` that are not there yet, each to the group of its kind."""
    result = [replace(group, blocks=list(group.blocks)) for group in groups]
    there = set(_blocks(groups))
    for group in more:
        blocks = [block for block in group.blocks if block not in there]
        if home := next((each for each in result if each.kind == group.kind), None):
            _add(home, blocks)
        elif blocks or not (group.blocks or group.kind in KINDS):
            result.insert(_place(result, group.kind), replace(group, blocks=blocks))
    return result


def with_entries(kept: Sequence[Group], generated: Sequence[Group]) -> list[Group]:
    """Add generated entries to what people wrote, less those whose commit, pull request or words are there."""
    commits = set(_ANY_COMMIT.findall(_text(kept)))
    peoples = handwritten(kept)
    pulls, said = set(_ANY_PULL.findall(_text(peoples))), set(map(_words, _blocks(peoples)))

    def is_new(group: Group, block: Block) -> bool:
        pull = _OWN_PULL.search(block.lines[0])
        is_breaking = group.kind == BREAKING or _is_marked_breaking(block)
        is_said = (pull and (pull[1] or pull[2]) in pulls) or (said and _words(block) in said)
        return _source(block) not in commits and (is_breaking or not is_said)

    return joined(kept, only(generated, is_new))


def with_edits(drafted: Sequence[Group], edited: Sequence[Group], fresh: Sequence[Group]) -> list[Group]:
    """Bring a section that a person edited up to date. Their lines stay, and what they took out stays out."""
    now = {(group.heading, block) for group in fresh for block in group.blocks}
    outdated = {block for group in drafted for block in group.blocks if (group.heading, block) not in now}
    touched = {_source(block) or block for block in set(_blocks(drafted)) - set(_blocks(edited))}
    kept = only(edited, lambda _, block: block not in outdated)
    kept = [kept[0], *(group for group in kept[1:] if group.blocks or group.kind not in KINDS)]
    named = touched | set(_ANY_COMMIT.findall(_text(kept)))
    return joined(kept, only(fresh, lambda _, block: (_source(block) or block) not in named))


def _source(block: Block) -> str | None:
    """Name what an entry was generated from: its commit's short id, or all of the maintenance."""
    if found := _OWN_COMMIT.search(block.lines[0]):
        return found[1] or found[2]
    return MAINTENANCE if MAINTENANCE_LINE in block.lines[0] else None


def _words(block: Block) -> tuple[str, ...]:
    """Give the words of an entry's first line, without its links, its commit type and its punctuation."""
    return tuple(re.findall(r"\w+", _TYPE_OR_LINKS.sub("", block.lines[0]).lower()))


def _blocks(groups: Iterable[Group]) -> list[Block]:
    return [block for group in groups for block in group.blocks]


def _text(groups: Iterable[Group]) -> str:
    return "\n".join(line for block in _blocks(groups) for line in block.lines)


def _is_marked_breaking(block: Block) -> bool:
    return block.is_entry and block.lines[0].lstrip("-*+ ").startswith(BREAKING_LABEL)


def _add(group: Group, blocks: Sequence[Block]) -> None:
    """Add blocks to a group's list, which paragraphs may precede and follow. Breaking entries go to its top."""
    listed = [at for at, each in enumerate(group.blocks) if each.is_entry and _source(each) != MAINTENANCE]
    start, end = (listed[0], listed[-1] + 1) if listed else (len(group.blocks),) * 2
    group.blocks[end:end] = [block for block in blocks if not _is_marked_breaking(block)]
    group.blocks[start:start] = filter(_is_marked_breaking, blocks)


def _place(groups: Sequence[Group], kind: str) -> int:
    if kind == BREAKING:
        return 1
    order = list(KINDS)
    later = order[order.index(kind) + 1 :] if kind in KINDS else [MAINTENANCE]
    return next((at for at, group in enumerate(groups) if group.kind in later), len(groups))
