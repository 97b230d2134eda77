"""The record that opens the judge's comment. It marks the comment as ours; the judge never trusts what it says."""

from typing import Literal

from thin_kernel.records.marker import Record
from thin_kernel.results.pulls import Waiver


class VerdictRecord(Record):
    kind = "verdict"
    version: Literal[1] = 1
    head: str
    outcome: str
    approver: str | None
    waiver: Waiver | None
