"""Signs that a change games its proof."""

from collections.abc import Sequence

from thin_kernel.findings import Finding
from thin_kernel.tdd.analysis import Analysis
from thin_kernel.tdd.evidence import Evidence
from thin_kernel.tdd.red import Red
from thin_kernel.tdd.tampering.inspection import Inspection
from thin_kernel.tdd.tampering.rules import apply_rules


def find_tampering(analysis: Analysis, evidence: Evidence, red: Sequence[Red]) -> list[Finding]:
    inspection = Inspection(
        edits=analysis.edits,
        messages=[commit.message for commit in analysis.change.commits if len(commit.parents) < 2],
        green=evidence.green_again or evidence.green,
        on_base=evidence.red,
        old=evidence.old,
        red=[each.result for each in red],
    )
    return apply_rules(inspection)
