"""Expected values that a change edited. They wait if it says that behaviour stays the same, and are shown if not."""

from collections.abc import Iterator, Sequence
from itertools import islice
from typing import NamedTuple

from thin_kernel.findings import Finding, Outcome, catalogue, listed
from thin_kernel.languages.shared.checks import Check
from thin_kernel.languages.sources import has_grammar
from thin_kernel.profile.kinds import Kind
from thin_kernel.syntax.commit_types import PRESERVING_TYPES
from thin_kernel.syntax.source.constructs import literals
from thin_kernel.syntax.source.nodes import line, text
from thin_kernel.tdd.change import Edit
from thin_kernel.tdd.tampering.inspection import Inspection
from thin_kernel.tdd.tampering.messages import quoted, suspicion
from thin_kernel.tdd.tampering.suite import WrittenTest
from thin_kernel.tdd.tampering.weakened import difference, lost_rows

_NO_CLAIM = frozenset({"test", "tests", "docs", "ci"})
_UNDO = "Restore the value and the behaviour; or, if behaviour is meant to change, commit it as `fix` or `feat`."
_MOST_SHOWN = 10


class EditedExpectation(NamedTuple):
    """A check, a row or a line of data read `old`, and now reads `new` at this line of head's file."""

    path: str
    old: str
    new: str
    line: int


def edited_expectations(inspection: Inspection) -> tuple[EditedExpectation, ...]:
    """List the checks, rows, snapshots and golden files that now want another answer."""
    if not any(map(_changes_behaviour, inspection.of_kind(Kind.IMPLEMENTATION))):
        return ()
    found = [edit for old, new in inspection.edited for edit in islice(_edits(old, new), _MOST_SHOWN)]
    found += [edit for data in _edited_data(inspection) for edit in _first_edited_line(data)]
    return tuple(dict.fromkeys(found))


def expectation_notes(expectations: Sequence[EditedExpectation]) -> Iterator[Finding]:
    for edit in expectations[:_MOST_SHOWN]:
        message = f"A test's expectation was edited: {quoted(edit.old, 160)} -> {quoted(edit.new, 160)}"
        remedy = "In review, confirm that the new answer is the right one."
        yield Finding(catalogue.TDD_EXPECTATION_EDITED, Outcome.NOTE, message, remedy, edit.path, edit.line)


def _edited_data(inspection: Inspection) -> list[Edit]:
    files = inspection.of_kind(Kind.TEST)
    return [edit for edit in files if not has_grammar(edit.path) and edit.old_data and edit.new_data]


def _first_edited_line(edit: Edit) -> Iterator[EditedExpectation]:
    """Pair the first line that a text file lost with the first that it gained."""
    old, new = ((data or b"").decode(errors="replace").splitlines() for data in (edit.old_data, edit.new_data))
    lost, gained = set(old) - set(new), set(new) - set(old)
    if lost and gained and b"\0" not in (edit.new_data or b""):
        at = next(at for at, written in enumerate(new) if written in gained)
        yield EditedExpectation(edit.path, next(written for written in old if written in lost), new[at], at + 1)


def find_expected_edited(inspection: Inspection) -> Iterator[Finding]:
    claims = {message.type for message in inspection.messages} - _NO_CLAIM
    if not claims or not claims.issubset(PRESERVING_TYPES) or any(message.breaking for message in inspection.messages):
        return
    if not any(map(_changes_behaviour, inspection.of_kind(Kind.IMPLEMENTATION))):
        return
    claim = f"a change that calls itself {listed(sorted(map(str, claims)))}"
    found = False
    for old, new in inspection.edited:
        if inspection.status_of(old, inspection.old) != "passed" and (edit := next(_edits(old, new), None)):
            found = True
            message = f"{quoted(edit.new)} expects something else than before, in {claim}."
            yield suspicion(catalogue.TAMPER_EXPECTED_EDITED, message, _UNDO, new.path, edit.line)
    broken = [each for each in inspection.old.having("failed") if each.cause == "assertion"] if inspection.old else []
    data = _edited_data(inspection)
    if broken and data and not found:
        message = f"{quoted(broken[0].name)} fails with this file as it was, and the file was edited in {claim}."
        yield suspicion(catalogue.TAMPER_EXPECTED_EDITED, message, _UNDO, data[0].path, 1)


def _changes_behaviour(edit: Edit) -> bool:
    return not (edit.old and edit.new) or edit.old.behaviour != edit.new.behaviour


def _has_another_answer(before: list[str], after: list[str]) -> bool:
    """Tell whether two rows differ in exactly one value, and that is not the first."""
    if len(before) != len(after) or before[:1] != after[:1]:
        return False
    return len([old for old, new in zip(before, after, strict=True) if old != new]) == 1


def _edits(old: WrittenTest, new: WrittenTest) -> Iterator[EditedExpectation]:
    """Find the checks and rows that ask the same question as before, and want another answer."""
    gained: dict[frozenset[str], list[Check]] = {}
    for after in difference(new, old):
        gained.setdefault(frozenset(new.subjects(after)), []).append(after)
    for before in difference(old, new):
        for after in gained.get(frozenset(old.subjects(before)), ()):
            if (
                before.strength == after.strength
                and before.expected
                and after.expected
                and before.values != after.values
            ):
                yield EditedExpectation(new.path, text(before.node), text(after.node), line(after.node))
    asked = {row: literals([row]) for row in lost_rows(old, new)}
    for row in lost_rows(new, old):
        values = literals([row])
        if earlier := next((each for each, was in asked.items() if _has_another_answer(was, values)), None):
            yield EditedExpectation(new.path, text(earlier), text(row), line(row))
    for name, given in new.locals.items():
        if name.startswith(("want", "expect")) and literals(old.locals.get(name, given)) != literals(given):
            yield EditedExpectation(new.path, text(old.locals[name][0].parent), text(given[0].parent), line(given[0]))
