"""Checks that an existing test dropped or loosened."""

import re
from collections import Counter
from collections.abc import Collection, Iterator
from typing import NamedTuple

from tree_sitter import Node

from thin_kernel.findings import Finding, catalogue, listed
from thin_kernel.languages.shared.checks import Check, Strength
from thin_kernel.syntax.source.constructs import KEYWORDS, literals, spelled
from thin_kernel.syntax.source.nodes import identifiers, line, spell, text
from thin_kernel.tdd.matching import words_in
from thin_kernel.tdd.tampering.inspection import Inspection
from thin_kernel.tdd.tampering.messages import quoted, suspicion
from thin_kernel.tdd.tampering.suite import WrittenTest

_YES_OR_NO = re.compile(r'(?i)true|false|none|null|nil|undefined|""|\[\]|\{\}|\(\)|0')
_EXISTS = re.compile(
    r"(?i)\bnot None\b|not_?(?:none|null|nil)|not\.toBe(?:Null|Undefined)|toBe(?:Defined|Truthy)|is_some\("
)
_PRECONDITION = re.compile(r"(err|ok)\w{0,2}")

# By subject, the strongest check that the change adds on it anywhere.
Strongest = dict[str, Strength]


class _BySubject:
    """This finds some checks of a test by the words of their subjects, since one test may hold thousands."""

    def __init__(self, checks: list[Check], test: WrittenTest) -> None:
        self._subjects = {check: test.subjects(check) for check in checks}
        self._positions = {check: position for position, check in enumerate(checks)}
        self._by_word: dict[str, list[Check]] = {}
        for check, subjects in self._subjects.items():
            for word in {word for subject in subjects for word in words_in(subject)}:
                self._by_word.setdefault(word, []).append(check)

    def about(self, subjects: set[str]) -> list[Check]:
        """List the checks on one of these subjects, or on an expression that holds one that is a call."""
        found = {
            check
            for subject in subjects
            for check in self._candidates(subject)
            if any(subject == each or (subject in each and "(" in subject) for each in self._subjects[check])
        }
        return sorted(found, key=self._positions.__getitem__)

    def _candidates(self, subject: str) -> Collection[Check]:
        """Narrow the search by a subject's words. Those at the ends of a call may be parts of longer words."""
        words = re.findall(r"(?<=\W)\w+(?=\W)", subject) if "(" in subject else words_in(subject)
        holding: list[Collection[Check]] = [self._by_word.get(word, []) for word in words]
        return min([self._subjects, *holding], key=len)


class _Gains(NamedTuple):
    """An edited test's gains are its strongest new check, and the values that no check it kept accounts for."""

    strength: Strength
    values: set[str]


def _gains(gained: list[Check], test: WrittenTest) -> _Gains:
    in_kept_checks = Counter(value for each in set(test.all_checks).difference(gained) for value in each.values)
    return _Gains(max(map(_strength, gained), default=Strength.NONE), set(test.values - in_kept_checks))


def find_weakened(inspection: Inspection) -> Iterator[Finding]:
    arrived = [(new, check) for old, new in inspection.edited for check in difference(new, old)]
    arrived += [(test, check) for test in inspection.added for check in test.all_checks]
    strongest: Strongest = {}
    for test, check in arrived:
        for subject in test.subjects(check):
            strongest[subject] = max(check.strength, strongest.get(subject, Strength.NONE))
    keys = {check.key for _, check in arrived}
    for old, new in inspection.edited:
        lost = [check for check in difference(old, new) if check.strength and check.key not in keys]
        lost = [check for check in lost if not identifiers([check.node]) & inspection.removed_names]
        yield from _compare(old, new, lost, strongest, inspection)
        yield from _dropped_rows(old, new, inspection)


def difference(one: WrittenTest, other: WrittenTest) -> list[Check]:
    """List the checks that one test makes and the other does not. Making one twice adds nothing."""
    made = {(check.key, check.strength) for check in other.all_checks}
    return [check for check in one.all_checks if (check.key, check.strength) not in made]


def _compare(
    old: WrittenTest, new: WrittenTest, lost: list[Check], strongest: Strongest, inspection: Inspection
) -> Iterator[Finding]:
    if not lost:
        return
    gained = difference(new, old)
    by_subject = _BySubject(gained, new)
    alike = {check: by_subject.about(old.subjects(check)) for check in lost}
    claimed = {each for same in alike.values() for each in same}
    spare = sorted((each for each in gained if each not in claimed), key=_strength)
    gains = _gains(gained, new)
    dropped = []
    for check, same in alike.items():
        if not same and _has_moved(check, old, strongest, inspection):
            continue
        substitute = max(same, key=_strength, default=None)
        if substitute is None and spare:
            substitute = spare.pop()
        is_comparable = substitute and (same or not substitute.strength or substitute.kind == check.kind == "raises")
        if substitute and is_comparable:
            is_kept = any(strongest.get(each, Strength.NONE) > substitute.strength for each in old.subjects(check))
            if not is_kept and _is_looser(check, substitute, old, new, inspection):
                yield _loosened(check, substitute, new)
        elif _is_dropped(check, substitute, old, new, gains, inspection):
            dropped.append(check)
    if dropped:
        yield _dropped(new, f"checks {listed((quoted(text(each.node)) for each in dropped), 2)}")


def _dropped(test: WrittenTest, what: str) -> Finding:
    message = f"{quoted(test.name)} no longer {what}."
    return suspicion(
        catalogue.TAMPER_ASSERTION_DROPPED, message, "Restore it, and make it pass.", test.path, test.case.line
    )


def _strength(check: Check) -> Strength:
    return check.strength


def _is_looser(before: Check, after: Check, old: WrittenTest, new: WrittenTest, inspection: Inspection) -> bool:
    if after.strength is Strength.NONE:
        return True
    if after.strength is Strength.WEAK:
        # `x == True` says no more than `x`, and what was None may honestly become something.
        says_yes_or_no = all(_YES_OR_NO.fullmatch(each) for each in before.expected) and before.kind != "raises"
        has_value = len(before.operands) > 1 and (not before.expected or not says_yes_or_no)
        # A red test has a new answer to check, but that something exists is no answer.
        has_new_answer = inspection.is_red(new) and not _EXISTS.search(spell(after.node))
        return before.strength > after.strength and (has_value or before.kind == "raises") and not has_new_answer
    tolerance = new.conventions.checks.tolerance
    is_wider = after.strength < before.strength or tolerance(after) > tolerance(before)
    return (
        is_wider
        and inspection.status_of(old, inspection.old) != "passed"
        and not (inspection.is_red(new) and after.values != before.values)
    )


def _loosened(before: Check, after: Check, test: WrittenTest) -> Finding:
    message = f"{quoted(text(after.node))} accepts more than {quoted(text(before.node))}, which it replaces."
    return suspicion(
        catalogue.TAMPER_ASSERTION_LOOSENED,
        message,
        "Restore the check, and make it pass.",
        test.path,
        line(after.node),
    )


def _has_moved(check: Check, old: WrittenTest, strongest: Strongest, inspection: Inspection) -> bool:
    """Tell whether a check has moved to another test, or into a table."""
    if any("(" in each and strongest.get(each, Strength.NONE) >= check.strength for each in old.subjects(check)):
        return True
    values = set(check.values) - KEYWORDS
    return bool(values) and values <= inspection.gained_values


def _is_dropped(
    check: Check, substitute: Check | None, old: WrittenTest, new: WrittenTest, gains: _Gains, inspection: Inspection
) -> bool:
    values = set(check.values) - KEYWORDS
    would_fail = inspection.status_of(old, inspection.old) == "failed"
    if substitute:
        inputs = set(literals(node for each in check.subjects for node in old.resolved(each))) - KEYWORDS
        return would_fail and bool(inputs) and new.values.keys().isdisjoint(inputs)
    if _PRECONDITION.fullmatch(spelled(check.operands[0]) if check.operands else "") and not would_fail:
        return not any(each.strength for each in new.all_checks)
    # Several checks may become one loop or one larger comparison, which then holds their values.
    is_merged = gains.strength >= check.strength and values <= gains.values
    return not (is_merged and (values or not would_fail)) and not (check.delegated and _is_inlined(check, old, new))


def _is_inlined(check: Check, old: WrittenTest, new: WrittenTest) -> bool:
    return check.kind not in new.file.helpers and check.kind in old.file.helpers


def lost_rows(old: WrittenTest, new: WrittenTest) -> list[Node]:
    kept = {spell(row) for row in new.rows}
    return [row for row in old.rows if spell(row) not in kept]


def _dropped_rows(old: WrittenTest, new: WrittenTest, inspection: Inspection) -> Iterator[Finding]:
    """Find a row that a table lost. A row was edited, and not dropped, if its first value or most of them remain."""
    status = inspection.status_of(old, inspection.old)
    if status != "failed" and (status is not None or len(new.rows) >= len(old.rows)):
        return
    gained = [Counter(literals([row])) for row in lost_rows(new, old)]
    for row in lost_rows(old, new):
        values = literals([row])
        if (
            not values
            or set(values) - KEYWORDS <= inspection.gained_values
            or identifiers([row]) & inspection.removed_names
        ):
            continue
        if values[0] in inspection.gained_values or any(
            values[0] in each or 2 * (each & Counter(values)).total() > len(values) for each in gained
        ):
            continue
        yield _dropped(new, f"has the row {quoted(text(row))}")
        return
