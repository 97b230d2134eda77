"""What one line of a spec-kit file says about the order of its phases."""

import re
from collections.abc import Collection, Iterator
from dataclasses import dataclass, field
from itertools import pairwise

from thin_kernel.openspec.references import PhaseFinder, Reference

_FIRM = (
    r"depend(?:s|ent|ing)?(?: \w+ly| only)? (?:up)?on|(?:un)?blocked by|(?:dependencies|prerequisites?|depends|deps) ?:"
)
_WAITS = r"after|once|requires?|needs?|waits? for|follows"
_USES = r"builds? (?:up)?on|extends|enhances|(?:re)?uses|integrates? with|adds to|modifies"
_PRECEDES = r"before|(?:un)?blocks?|precedes|(?:needed|required|prerequisite) (?:by|for)"
_VERB = re.compile(rf"(?i)\b(?:(?P<precedes>{_PRECEDES})|(?P<firm>{_FIRM})|{_WAITS}|(?P<uses>{_USES}))(?![a-z])")
# Whatever follows one of these words in its clause is denied, optional or said to run side by side.
_HEDGE = re.compile(
    r"(?i)\b(?:no|not|none|nothing|without|may|might|could|optional(?:ly)?|or(?= sequential)|independent(?:ly)?|"
    r"parallel\w*|concurrent(?:ly)?|alongside|immediately|any order|already|standalone|can(?= integrate| use| reuse))\b"
    r"|n't\b"
)
_CLAUSE_END = re.compile(r"(?i);|\.(?:\s|\Z)|\s[-\u2013\u2014\u2190]\s|\b(?:but|so|because|since|although)\b")
_ARROW = re.compile(r"\u2192|\u21d2|[-=]+>|\bthen\b(?= (?:US|Phase |T)\d)")
_LABEL = re.compile(r"([^:\uff1a]{1,120})[:\uff1a](.*)")
_FILLER = re.compile(r"(?i)(?:\W|\b(?:the|both|all|completion|of|completing|tasks?|only|in)\b)*")


@dataclass
class Statement:
    """This is what a line says. Each of `edges` is a group and one that it waits for, by position.

    `subjects` are the groups that the line is about, and `named` all that it names, except to deny a dependency.
    """

    subjects: set[int]
    named: set[int] = field(default_factory=set)
    edges: set[tuple[int, int]] = field(default_factory=set)
    is_understood: bool = True


def in_dependencies(text: str, finder: PhaseFinder, subjects: Collection[int]) -> Statement:
    """Read a line of the Dependencies section. `subjects` are those of the heading or the item above it."""
    statement = Statement({*subjects})
    statement.named = {at for clause in _CLAUSE_END.split(text) for at in finder.positions(_up_to_hedge(clause))}
    label = _LABEL.match(text)
    is_labelled = bool(label and not _VERB.search(f"{label[1]}:") and not _ARROW.search(label[1]))
    if label and is_labelled:
        statement.subjects, text = finder.positions(label[1]) or statement.subjects, label[2]
    elif label and _ARROW.search(label[1]):
        text = f"{label[1]}; {label[2]}"
    elif not _VERB.search(text) and [each.start for each in finder.find(text)] == [0]:
        statement.subjects = {*statement.named}
    clauses = _CLAUSE_END.split(_without_remarks(text))
    meaningful = [clause for clause in clauses if _read_clause(clause, finder, statement)]
    describes_a_phase = bool(label and is_labelled and text.strip() and not re.match(r"T\d", label[1]))
    if not meaningful and (
        len(statement.named) > 1 or (statement.subjects and (describes_a_phase or _VERB.search(text)))
    ):
        statement.is_understood = len(finder.find(text)) == 1 and not is_labelled and not _VERB.search(text)
    return statement


def in_phase(text: str, finder: PhaseFinder, position: int) -> Statement:
    """Read a line inside a phase. Most of that is other prose, so a name must come straight after its verb."""
    statement = Statement({position})
    for verb in _VERB.finditer(text):
        before, rest = _CLAUSE_END.split(text[: verb.start()])[-1], _up_to_hedge(text[verb.end() :])
        if verb["precedes"] or verb["uses"] or _HEDGE.search(before[-20:]):
            continue
        rest = re.split(r"(?<=\))", _CLAUSE_END.split(rest)[0])[0]
        named = [each for each in finder.find(rest) if not each.is_relative]
        if not named or not _FILLER.fullmatch(rest[: named[0].start]):
            continue
        others = {at for each in named for at in each.positions if at < position or (verb["firm"] and at > position)}
        statement.edges |= {(position, other) for other in others}
        statement.is_understood &= not verb["firm"] or all(each.positions for each in named)
    return statement


def _without_remarks(text: str) -> str:
    """Make a clause of any brackets that state a dependency, and drop those that would cut a clause short."""

    def rewrite(brackets: re.Match[str]) -> str:
        if (verb := _VERB.match(brackets[1])) and not verb["uses"] and re.search(r"\d|stor", brackets[1]):
            return f" {brackets[1]};"
        return "" if any(each.search(brackets[1]) for each in (_VERB, _HEDGE, _CLAUSE_END, _ARROW)) else brackets[0]

    return re.sub(r"\(([^()]*)\)", rewrite, text)


def _up_to_hedge(text: str) -> str:
    return _HEDGE.split(text, maxsplit=1)[0]


def _read_clause(clause: str, finder: PhaseFinder, statement: Statement) -> bool:
    """Add a clause's edges to the statement, and say whether the clause told anything about order."""
    verbs = list(_VERB.finditer(clause))
    if not verbs:
        plain = _up_to_hedge(clause)
        if _ARROW.search(plain):
            return _read_chain(plain, finder, statement)
        if plain == clause and len(finder.positions(clause) | statement.subjects) > max(len(statement.subjects), 1):
            statement.is_understood &= all(each.is_relative for each in finder.find(clause))
        return plain != clause
    lead = clause[: verbs[0].start()]
    if (hedge := _HEDGE.search(lead)) and not re.match(r"(?i)parallel|independent|immediate|concurrent", hedge[0]):
        return True
    subjects, has_meaning = finder.positions(_up_to_hedge(lead)) or statement.subjects, False
    if not statement.subjects and not re.search(r"\bT\d", lead):  # one task's needs are not all of its phase's
        statement.subjects = subjects
    for verb, end in zip(verbs, [*(each.start() for each in verbs[1:]), len(clause)], strict=True):
        rest = clause[verb.end() : end]
        named = finder.find(_up_to_hedge(rest))
        if not subjects and "," in rest:  # After Phase 2, the stories can start.
            rest, _, main = rest.rpartition(",")
            subjects, named = finder.positions(main), finder.find(rest)
        statement.edges |= set(_edges(subjects, named, is_reversed=bool(verb["precedes"])))
        is_hedged = bool(_HEDGE.search(rest))
        if named or (verb["firm"] and not is_hedged):
            statement.is_understood &= bool(subjects and named and all(each.positions for each in named))
        has_meaning |= bool(named) or is_hedged
        if is_hedged:
            break
    return has_meaning


def _read_chain(text: str, finder: PhaseFinder, statement: Statement) -> bool:
    """Read `US1 -> US2 -> US3`. People draw an arrow either way, so one that points up the file is not understood."""
    links = [positions for part in _ARROW.split(text) if (positions := finder.positions(part))]
    for earlier, later in pairwise(links):
        edges = {(one, other) for one in later - earlier for other in earlier - later}
        statement.edges |= {(one, other) for one, other in edges if one > other}
        statement.is_understood &= all(one > other for one, other in edges)
    return len(links) > 1


def _edges(subjects: set[int], named: list[Reference], *, is_reversed: bool) -> Iterator[tuple[int, int]]:
    for reference in named:
        for subject in subjects:
            for other in reference.positions - subjects:
                waiting, first = (other, subject) if is_reversed else (subject, other)
                if waiting > first or not reference.is_relative:
                    yield waiting, first
