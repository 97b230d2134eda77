"""The record that opens the judge's comment. It marks the comment as ours; the judge never trusts what it says."""

import json
from typing import Literal

from pydantic import BaseModel

MARKER = "<!-- thin-kernel:verdict "


class Waiver(BaseModel):
    """`approver` is null until a person has accepted it."""

    reason: str
    approver: str | None


class VerdictRecord(BaseModel):
    version: Literal[1] = 1
    head: str
    outcome: str
    approver: str | None
    waiver: Waiver | None

    def as_comment(self) -> str:
        """Angle brackets are escaped, so that no text can end the HTML comment."""
        return MARKER + json.dumps(self.model_dump()).replace("<", "\\u003c").replace(">", "\\u003e") + " -->"
