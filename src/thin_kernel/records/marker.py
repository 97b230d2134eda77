"""A record as the first line of an issue or a comment: JSON inside an HTML comment."""

import json
from typing import ClassVar, Self, TypeVar

from pydantic import BaseModel, ValidationError

from thin_kernel.findings import Refusal, cannot_judge, catalogue


class Record(BaseModel):
    kind: ClassVar[str]

    @classmethod
    def marker(cls) -> str:
        return f"<!-- thin-kernel:{cls.kind} "

    @classmethod
    def read(cls, text: str) -> Self | None:
        """Read the record in a text, or give None when it has none that can be read."""
        _, marker, rest = text.partition(cls.marker())
        try:
            return cls.model_validate_json(rest.partition("-->")[0]) if marker else None
        except ValidationError:
            return None

    @classmethod
    def unreadable(cls, number: int) -> Refusal:
        remedy = "If a later kernel wrote it, upgrade. If it was edited, have a person undo the edit."
        return cannot_judge(catalogue.RECORD_UNREADABLE, f"The {cls.kind} record on #{number} cannot be read.", remedy)

    def as_comment(self) -> str:
        """Write the record as an HTML comment. Angle brackets are escaped, so that no text can end the HTML comment."""
        data = json.dumps(self.model_dump(mode="json"))
        return self.marker() + data.replace("<", "\\u003c").replace(">", "\\u003e") + " -->"


Kept = TypeVar("Kept", bound=Record)
