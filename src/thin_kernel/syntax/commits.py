"""Commit messages: the conventional header, and trailers."""

import re
from dataclasses import dataclass

RELEASE_TRAILER = "Kernel-Release"
ANSWER_TRAILER = "Release-Class"
_HEADER = re.compile(r"(?P<type>[A-Za-z]+)(?:\([^()\n]*\))?(?P<breaking>!)?:")
_BREAKING_FOOTER = re.compile(r"^BREAKING[ -]CHANGE:", re.MULTILINE)
_REVERTED = re.compile(r"This reverts commit ([0-9a-f]{7,64})")


@dataclass(frozen=True)
class Message:
    text: str

    @property
    def subject(self) -> str:
        return self.text.strip().partition("\n")[0].strip()

    @property
    def type(self) -> str | None:
        header = _HEADER.match(self.subject)
        return header["type"].lower() if header else None

    @property
    def breaking(self) -> bool:
        header = _HEADER.match(self.subject)
        return bool(header and header["breaking"]) or bool(_BREAKING_FOOTER.search(self.text))

    @property
    def reverted(self) -> list[str]:
        """The commits that it claims to undo."""
        return _REVERTED.findall(self.text)

    def trailers(self, key: str) -> list[str]:
        """The value of each line that starts with the key. Git itself would look in the last paragraph only."""
        values = re.findall(rf"^{re.escape(key)}[ \t]*:(.*)$", self.text, re.MULTILINE | re.IGNORECASE)
        return [value.strip() for value in values if value.strip()]
