"""Findings, grouped by id. What a group has in common is said once, and each finding links to its line."""

from collections.abc import Iterator, Sequence

from thin_kernel.findings import Finding, Outcome, catalogue
from thin_kernel.pulls.approvals import is_approvable
from thin_kernel.pulls.comment.layout import MOST_ITEMS, Section, indented, shortened
from thin_kernel.pulls.comment.links import Links
from thin_kernel.pulls.comment.opening import remedy_of
from thin_kernel.render.markdown import folded
from thin_kernel.render.text import block, code, prose

_TITLES = {
    Outcome.ERROR: "What kept it from being judged",
    Outcome.BLOCKED: "What blocks it",
    Outcome.WAITING: "What needs approval",
    Outcome.NOTE: "Notes",
}
_IN_OTHER_SECTIONS = (catalogue.TDD_EXPECTATION_EDITED, catalogue.TDD_NOT_MEASURED)
_LONGEST_MESSAGE, _LONGEST_OUTPUT = 1500, 4000
_PLACES_AN_ITEM = 5


def deciding_sections(findings: Sequence[Finding], first: Finding | None, links: Links) -> Iterator[Section]:
    """Give the findings that stop the change, the worst first. The opening has given the remedy of `first`."""
    opening_remedy = remedy_of(first, links.head) if first else ""
    for outcome in (Outcome.ERROR, Outcome.BLOCKED, Outcome.WAITING):
        yield from _sections([each for each in findings if each.outcome is outcome], opening_remedy, links)


def note_sections(findings: Sequence[Finding], links: Links) -> Iterator[Section]:
    notes = [each for each in findings if each.outcome is Outcome.NOTE and each.id not in _IN_OTHER_SECTIONS]
    return _sections(notes, "", links)


def _sections(findings: Sequence[Finding], opening_remedy: str, links: Links) -> Iterator[Section]:
    """Give a section for each id among findings that have one outcome. The first section has the title."""
    by_id: dict[str, list[Finding]] = {}
    for finding in dict.fromkeys(findings):
        by_id.setdefault(finding.id, []).append(finding)
    for position, (id, alike) in enumerate(by_id.items()):
        remedies = {each: "" if is_approvable(each) else remedy_of(each, links.head) for each in alike}
        shared = remedies[alike[0]] if len(set(remedies.values())) == 1 else None
        start = _shared_sentence(alike)
        entries = _entries(alike)
        items = [
            _item(entry, start, remedies[entry[0]] if shared is None else "", links) for entry in entries[:MOST_ITEMS]
        ]
        yield Section(
            items,
            title="" if position else _TITLES[alike[0].outcome],
            lead=f"**{code(id)}**{f' ({len(alike):,})' if len(alike) > 1 else ''} {prose(start)}".rstrip(),
            close="" if shared in (None, opening_remedy) else shared or "",
            shown=3 if alike[0].outcome is Outcome.NOTE else 5,
            unlisted=sum(map(len, entries[MOST_ITEMS:])),
        )


def _shared_sentence(alike: Sequence[Finding]) -> str:
    """Find a short first sentence with which every message begins, such as "High risk (auth)."."""
    sentence, stop, _ = alike[0].message.partition(". ")
    is_shared = stop and len(sentence) <= 100 and "`" not in sentence
    return f"{sentence}." if is_shared and all(each.message.startswith(sentence + stop) for each in alike) else ""


def _entries(alike: Sequence[Finding]) -> list[list[Finding]]:
    """Put together the findings that differ only in their place, a few to an entry."""
    same: dict[tuple[str, str, str | None], list[Finding]] = {}
    for each in alike:
        same.setdefault((each.message, each.next, each.output), []).append(each)
    return [each[at : at + _PLACES_AN_ITEM] for each in same.values() for at in range(0, len(each), _PLACES_AN_ITEM)]


def _item(entry: Sequence[Finding], start: str, remedy: str, links: Links) -> str:
    finding = entry[0]
    places = ", ".join(filter(None, map(links.to_finding, entry)))
    message = prose(shortened(finding.message.removeprefix(start).strip(), _LONGEST_MESSAGE))
    item = f"- {places}{': ' if places else ''}{message} {remedy}".rstrip()
    if finding.output:
        item += "\n\n" + indented(folded("End of the output", block(finding.output[-_LONGEST_OUTPUT:])).rstrip()) + "\n"
    return item
