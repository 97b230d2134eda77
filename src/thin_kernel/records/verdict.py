"""The record that opens the judge's comment. It marks the comment as ours; the judge never trusts what it says."""

from typing import Literal

from pydantic import BaseModel

from thin_kernel.records.marker import Record


class Waiver(BaseModel):
    """`approver` is null until a person has accepted it."""

    reason: str
    approver: str | None


class VerdictRecord(Record):
    kind = "verdict"
    version: Literal[1] = 1
    head: str
    outcome: str
    approver: str | None
    waiver: Waiver | None
