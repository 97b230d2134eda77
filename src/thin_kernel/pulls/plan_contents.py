"""What a Flow's plan should hold: a PRD with a section on what is out of scope, and a design."""

import re
from collections.abc import Iterator

from thin_kernel.findings import Finding, Outcome, catalogue
from thin_kernel.syntax.markdown import written_sections
from thin_kernel.tdd.change import Change

_PRD = re.compile(r"\b(prds?|requirements|proposal|spec)\b")
_DESIGN = re.compile(r"\b(designs?|architecture|plan$)\b")
_OUT_OF_SCOPE = re.compile(r"\b(out of scope|not in scope|non ?goals?|exclusions)\b")
_MOST_BYTES = 2**20


def missing_parts(change: Change) -> Iterator[Finding]:
    """Note each part that the changed documents lack.

    A part is known by a heading that has text under it, or by the name of a file or its folder. So a template that
    nobody filled in is not there.
    """
    names = list(_names_in(change))
    parts = {"PRD": _PRD, "section on what is out of scope": _OUT_OF_SCOPE, "design": _DESIGN}
    for part, pattern in parts.items():
        if not any(map(pattern.search, names)):
            remedy = "Write it and commit, then run `kernel flow plan submit`. `kernel flow plan start` has templates."
            yield Finding(catalogue.PLAN_INCOMPLETE, Outcome.NOTE, f"The plan has no {part}.", remedy)


def _names_in(change: Change) -> Iterator[str]:
    for edit in change.read([file for file in change.files if file.new]):
        if titles := written_sections((edit.new_data or b"")[:_MOST_BYTES].decode("utf-8-sig", errors="replace")):
            names = [*edit.path.rpartition(".")[0].split("/")[-2:], *titles]
            yield from (" ".join(re.findall("[a-z]+", name.lower())) for name in names)
