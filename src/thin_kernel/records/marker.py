"""A record as the first line of an issue or a comment: JSON inside an HTML comment."""

import json
from typing import ClassVar, Self

from pydantic import BaseModel, ValidationError


class Record(BaseModel):
    kind: ClassVar[str]

    @classmethod
    def marker(cls) -> str:
        return f"<!-- thin-kernel:{cls.kind} "

    @classmethod
    def read(cls, text: str) -> Self | None:
        """None when the text has none that can be read."""
        _, marker, rest = text.partition(cls.marker())
        try:
            return cls.model_validate_json(rest.partition("-->")[0]) if marker else None
        except ValidationError:
            return None

    def as_comment(self) -> str:
        """Angle brackets are escaped, so that no text can end the HTML comment."""
        data = json.dumps(self.model_dump(mode="json"))
        return self.marker() + data.replace("<", "\\u003c").replace(">", "\\u003e") + " -->"
