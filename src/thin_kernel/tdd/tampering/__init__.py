"""Signs that a change games its proof."""

from collections.abc import Sequence

from thin_kernel.findings import Finding
from thin_kernel.tdd.analysis import Analysis
from thin_kernel.tdd.evidence import Evidence
from thin_kernel.tdd.red import Red
from thin_kernel.tdd.tampering.expected import show_expected_edited
from thin_kernel.tdd.tampering.inspection import Inspection
from thin_kernel.tdd.tampering.rules import apply_rules


def find_tampering(analysis: Analysis, evidence: Evidence, red: Sequence[Red], *, with_notes: bool) -> list[Finding]:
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
    notes = show_expected_edited(inspection) if with_notes else ()
    return [*found, *(note for note in notes if note.path not in suspected)]
