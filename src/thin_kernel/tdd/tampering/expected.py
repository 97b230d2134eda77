"""Expected values that were edited by a change which says that behaviour stays the same."""

from collections.abc import Iterator

from thin_kernel.findings import Finding, catalogue, listed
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
            message = f"{quoted(edit[0])} expects something else than before, in {claim}."
            yield suspicion(catalogue.TAMPER_EXPECTED_EDITED, message, _UNDO, new.path, edit[1])
    broken = [each for each in inspection.old.having("failed") if each.cause == "assertion"] if inspection.old else []
    data = [
        edit for edit in inspection.of_kind(Kind.TEST) if not has_grammar(edit.path) and edit.old_data and edit.new_data
    ]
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


def _edits(old: WrittenTest, new: WrittenTest) -> Iterator[tuple[str, int]]:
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
                yield text(after.node), line(after.node)
    asked = [literals([row]) for row in lost_rows(old, new)]
    for row in lost_rows(new, old):
        values = literals([row])
        if any(_has_another_answer(was, values) for was in asked):
            yield text(row), line(row)
    for name, given in new.locals.items():
        if name.startswith(("want", "expect")) and literals(old.locals.get(name, given)) != literals(given):
            yield text(given[0].parent), line(given[0])
