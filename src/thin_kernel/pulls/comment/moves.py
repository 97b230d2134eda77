"""The packages and the actions that moved, with their versions."""

import re
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace

from thin_kernel.findings import listed
from thin_kernel.gate.moves.actions import moved_actions
from thin_kernel.gate.moves.model import Move
from thin_kernel.gate.moves.packages import moved_packages
from thin_kernel.pulls.comment.layout import MOST_ITEMS, Section, row, shortened
from thin_kernel.pulls.comment.links import Links
from thin_kernel.render.text import code
from thin_kernel.tdd.change import Change

_FILES_SHOWN = 3


def package_sections(change: Change, links: Links) -> Iterator[Section]:
    """Give the direct dependencies, and then the others, the added ones first, folded unless they are few."""
    moves = moved_packages(change)
    direct = _table([each for each in _by_name(moves.found) if each.is_direct], "Package", links)
    others = sorted((each for each in _by_name(moves.found) if not each.is_direct), key=_kind)
    indirect = _table(others, "Indirect package", links)
    if len(indirect.items) > 3:
        counts = Counter(kind for kind, _ in dict.fromkeys((_kind(each), each.name) for each in others))
        summary = ", ".join(f"{count:,} {kind}" for kind, count in counts.items())
        indirect = replace(indirect, shown=0, summary=f"Indirect packages: {summary}")
    return _titled("Packages", direct, indirect, _unread(moves.unread, links))


def action_sections(change: Change, links: Links) -> Iterator[Section]:
    moves = moved_actions(change)
    return _titled("Actions", _table(_by_name(moves.found), "Action", links), _unread(moves.unread, links))


def _by_name(moves: Iterable[Move]) -> list[Move]:
    return sorted(moves, key=lambda move: (move.name.lower(), move.path))


def _kind(move: Move) -> str:
    return ("changed" if move.after else "removed") if move.before else "added"


def _titled(title: str, *sections: Section) -> Iterator[Section]:
    for position, section in enumerate(each for each in sections if each.items):
        yield section if position else replace(section, title=title)


def _table(moves: Iterable[Move], noun: str, links: Links) -> Section:
    """Give a row for each move. The same move in several files is one row."""
    alike: dict[tuple[str, str, str], list[Move]] = {}
    for move in moves:
        locked = move.locked or move
        before, after = _cell(move.before, locked.before, "*added*"), _cell(move.after, locked.after, "*removed*")
        alike.setdefault((move.name, before, after), []).append(move)
    groups = list(alike.items())
    rows = [row(code(shortened(name)), *sides, _files(each, links)) for (name, *sides), each in groups[:MOST_ITEMS]]
    return Section(rows, columns=(noun, "Before", "After", "In"), unlisted=len(groups[MOST_ITEMS:]))


def _cell(stated: Sequence[str], locked: Sequence[str], absent: str) -> str:
    if not stated:
        return absent
    versions = listed(map(_version, stated))
    says_more = locked and locked not in (stated, tuple(each.lstrip("^~=") for each in stated))
    return f"{versions}, locked at {listed(map(_version, locked))}" if says_more else versions


def _version(version: str) -> str:
    """Shorten a commit, and leave out any password in a URL."""
    shown = re.sub(r"(?<=://)[^/@\s]*:[^/@\s]*@", "…@", version[:1000])
    return code(shortened(re.sub(r"\b([0-9a-f]{12})[0-9a-f]{28}\b", r"\1", shown), 100)) if version else "any version"


def _files(moves: Sequence[Move], links: Links) -> str:
    shown = ", ".join(
        links.to(move.path.removeprefix(".github/workflows/"), move.path, move.line, at_base=not move.after)
        for move in moves[:_FILES_SHOWN]
    )
    return shown + (f" and {len(moves) - _FILES_SHOWN:,} more" if len(moves) > _FILES_SHOWN else "")


def _unread(paths: Sequence[str], links: Links) -> Section:
    lead = "These files changed too, and are broken, too large or too many to compare:"
    items = [f"- {links.to_place(path)}" for path in paths[:MOST_ITEMS]]
    return Section(items, lead=lead, shown=3, unlisted=len(paths[MOST_ITEMS:]))
