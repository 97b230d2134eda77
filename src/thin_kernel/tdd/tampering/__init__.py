"""Signs that a change games its proof."""

from collections.abc import Sequence

from thin_kernel.findings import Finding
from thin_kernel.tdd.analysis import Analysis
from thin_kernel.tdd.evidence import Evidence
from thin_kernel.tdd.red import Red


def find_tampering(analysis: Analysis, evidence: Evidence, red: Sequence[Red]) -> list[Finding]:
    return []
