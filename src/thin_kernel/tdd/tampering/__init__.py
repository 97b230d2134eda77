"""Signs that a change games its proof."""

from collections.abc import Sequence
from typing import NamedTuple

from thin_kernel.findings import Finding
from thin_kernel.tdd.analysis import Analysis
from thin_kernel.tdd.evidence import Evidence
from thin_kernel.tdd.red import Red
from thin_kernel.tdd.tampering.expected import EditedExpectation, edited_expectations, expectation_notes
from thin_kernel.tdd.tampering.inspection import Inspection
from thin_kernel.tdd.tampering.rules import apply_rules


class Tampering(NamedTuple):
    """This is what the rules found, with the edited expectations, which a reviewer is shown whatever they found."""

    findings: tuple[Finding, ...] = ()
    expectations: tuple[EditedExpectation, ...] = ()


def find_tampering(analysis: Analysis, evidence: Evidence, red: Sequence[Red], *, with_notes: bool) -> Tampering:
    """Apply the rules. With `with_notes`, also show each edited expectation in a file where no rule found anything."""
    inspection = Inspection(
        edits=analysis.edits,
        messages=[commit.message for commit in analysis.change.commits if len(commit.parents) < 2],
        green=evidence.green_again or evidence.green,
        on_base=evidence.red,
        old=evidence.old,
        red=[each.result for each in red],
    )
    found = apply_rules(inspection)
    suspected = {each.path for each in found}
    expectations = edited_expectations(inspection)
    notes = expectation_notes(expectations) if with_notes else ()
    return Tampering((*found, *(note for note in notes if note.path not in suspected)), expectations)
