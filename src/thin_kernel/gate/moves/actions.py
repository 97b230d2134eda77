"""The actions and reusable workflows that moved in a change."""

import re
from collections.abc import Collection, Iterator

from thin_kernel.gate.moves.model import MOST_FILES, Moves, moves_between
from thin_kernel.gate.risk.workflows import may_use_actions, refs_on_both_sides
from thin_kernel.gate.risk.workflows.routine import ActionRef
from thin_kernel.languages.shared.package_lists import ListedPackage, numbered
from thin_kernel.tdd.change import Change

_WRITTEN = re.compile(
    r"""^[^#\n]*?\buses:\s*["']?([\w.-]++/[\w.-]++)[\w./-]*+@([\w./+-]+)["']?"""
    r"[ \t]*(?:#[ \t]*(?:tag=)?(v?\d[\w.+-]*))?",
    re.MULTILINE,
)


def moved_actions(change: Change) -> Moves:
    files = [file for file in change.files if may_use_actions(file.path)]
    moves = Moves(unread=[file.path for file in files[MOST_FILES:]])
    for edit in change.read(files[:MOST_FILES]):
        if sides := refs_on_both_sides(edit):
            old, new = _as_written(sides[0], edit.old_data), _as_written(sides[1], edit.new_data)
            moves.found += moves_between(edit.path, old, new, str.lower)
        else:
            moves.unread.append(edit.path)
    return moves


def _as_written(refs: Collection[ActionRef], data: bytes | None) -> Iterator[ListedPackage]:
    """Find each ref's line. A commit is given with the version in the comment beside it, which nothing checks."""
    places: dict[ActionRef, tuple[int, str | None]] = {}
    for line, found in numbered(_WRITTEN, (data or b"").decode(errors="replace")):
        places.setdefault(ActionRef(found[1], found[2]), (line, found[3]))
    for each in sorted(refs):
        line, comment = places.get(each, (1, None))
        is_a_commit = re.fullmatch(r"[0-9a-f]{40}", each.ref)
        yield ListedPackage(each.repository, f"{each.ref} # {comment}" if is_a_commit and comment else each.ref, line)
