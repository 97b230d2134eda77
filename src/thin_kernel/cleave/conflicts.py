"""What stands between a child's work and the work that was joined while it ran."""

import re
from collections.abc import Iterator, Mapping
from itertools import permutations

from thin_kernel.cleave.record import ChildReport
from thin_kernel.cleave.words import likeness, words_of
from thin_kernel.findings import Finding, Outcome, catalogue, listed
from thin_kernel.git.merges import changed_on_both_sides, trial_merge
from thin_kernel.git.repository import Repository
from thin_kernel.profile.kinds import Kind, Kinds
from thin_kernel.tdd.change import Change, Edit

RESUME = "Run `kernel cleave --resume`"
_MEND = f"{RESUME}: its agent gets the joined work, and mends that."
_LINE = re.compile(r"(?im)^\W*(decision|assumption)\W*:[*\s]*([^=<\n]{1,100}?)\s*=\s*(\S.{0,200})")
_BEHAVIOUR_KEPT = re.compile(r"(?im)^[^\w\n]*behaviou?r\W{0,4}:[*` ]*(?:kept|unchanged|preserved|same)\b")


def with_joined(repo: Repository, id: str, start: str, head: str, joined: str, kinds: Kinds) -> Iterator[Finding]:
    if paths := trial_merge(repo, joined, head)[1]:
        yield Finding(
            catalogue.CLEAVE_CONFLICT, Outcome.BLOCKED, f"{id} conflicts with the others in {listed(paths)}.", _MEND
        )
    elif paths := changed_on_both_sides(repo, start, joined, head):
        message = f"{id} and another child both changed {listed(paths)}, which merged cleanly."
        yield Finding(catalogue.CLEAVE_OVERLAP, Outcome.NOTE, message, "Read the result.")
    ours, theirs = (list(Change.between(repo, start, end, kinds).read_code(*Kind)) for end in (head, joined))
    for seen, path in dict.fromkeys(
        [*_defined_twice(ours, theirs), *_outdated(ours, theirs), *_outdated(theirs, ours)]
    ):
        yield Finding(
            catalogue.CLEAVE_INTERFACE, Outcome.BLOCKED, f"{id} does not fit the others: {seen}.", _MEND, path
        )


def read_report(text: str) -> ChildReport:
    report = ChildReport(keeps_behaviour=bool(_BEHAVIOUR_KEPT.search(text)))
    for kind, topic, value in _LINE.findall(text)[:100]:
        (report.decisions if kind.lower() == "decision" else report.assumptions)[topic] = value.strip()
    return report


def between_reports(reports: Mapping[str, ChildReport]) -> Iterator[Finding]:
    """Note where the children's reports disagree. This is advice, since a report is only what an agent says."""
    for (one, first), (other, second) in permutations(reports.items(), 2):
        for topic, chosen, decided in _disagreements(first.decisions, second.decisions) if one < other else ():
            message = f"On {topic}, {one} chose {chosen} and {other} chose {decided}."
            yield Finding(
                catalogue.CLEAVE_DECISIONS, Outcome.NOTE, message, "Check that the joined work agrees with itself."
            )
        for topic, assumed, decided in _disagreements(first.assumptions, second.decisions):
            message = f"On {topic}, {one} assumed {assumed} and {other} chose {decided}."
            yield Finding(catalogue.CLEAVE_ASSUMPTION, Outcome.NOTE, message, f"Check what {one} built on that.")


def _disagreements(ours: Mapping[str, str], theirs: Mapping[str, str]) -> Iterator[tuple[str, str, str]]:
    for topic, value in ours.items():
        for other_topic, other in theirs.items():
            one, two = (words_of(text) | {*re.findall(r"\d+|\bnot?\b", text.lower())} for text in (value, other))
            if likeness(topic, other_topic) > 0.6 and not (one <= two or two <= one):
                yield topic, value, other


def _defined_twice(ours: list[Edit], theirs: list[Edit]) -> Iterator[tuple[str, str]]:
    known = {
        (edit.new.namespace, name): edit.new.exports[name]
        for edit in theirs
        if edit.new
        for name in _changed(edit)
        if name in edit.new.exports
    }
    for edit in ours:
        for name in _changed(edit):
            own = edit.new and edit.new.exports.get(name)
            other = edit.new and known.get((edit.new.namespace, name))
            if own and other and own.signature != other.signature:
                yield f"{name} is {own.signature} on one side and {other.signature} on the other", edit.path


def _outdated(changing: list[Edit], using: list[Edit]) -> Iterator[tuple[str, str]]:
    """Find new uses, on one side, of a name that the other has removed or given a signature that breaks its callers."""
    for edit in changing:
        if not (edit.old and edit.kind is Kind.IMPLEMENTATION):
            continue
        for name, before in edit.old.exports.items():
            after = edit.new.exports.get(name) if edit.new else None
            use = re.compile(rb"\b%s\b" % re.escape(name.rpartition(".")[2].encode()))
            for user in using if not (after and after.keeps(before)) else ():
                is_near = user.new and (user.new.namespace == edit.old.namespace or user.new.loads(edit.path))
                if is_near and len(use.findall(user.new_data or b"")) > len(use.findall(user.old_data or b"")):
                    now = f"is now {after.signature}" if after else "is gone"
                    yield f"{user.path} uses {name} as {before.signature}, and it {now}", user.path


def _changed(edit: Edit) -> list[str]:
    if not edit.new or edit.kind is not Kind.IMPLEMENTATION:
        return []
    old = {name: export.signature for name, export in edit.old.exports.items()} if edit.old else {}
    return [name for name, export in edit.new.exports.items() if old.get(name) != export.signature]
