"""Commit messages: the conventional header, and trailers."""

import re
import sys

RELEASE_TRAILER = "Kernel-Release"
ANSWER_TRAILER = "Release-Class"
_HEADER = re.compile(r"([A-Za-z]+)(?:\([^()\n]*\))?(!)?:")
_BREAKING_FOOTER = re.compile(r"^BREAKING[ -]CHANGES?:", re.MULTILINE)
_REVERTED = re.compile(r"This reverts commit ([0-9a-f]{7,64})")


class Message:
    """A commit message is parsed once and kept small, since a release may hold a hundred thousand."""

    __slots__ = ("breaking", "subject", "text", "type")

    def __init__(self, text: str) -> None:
        self.text = text
        self.subject = text.lstrip().partition("\n")[0].rstrip()
        header = _HEADER.match(self.subject)
        self.type = sys.intern(header[1].lower()) if header else None
        self.breaking = bool((header and header[2]) or ("BREAKING" in text and _BREAKING_FOOTER.search(text)))

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Message) and self.text == other.text

    def __hash__(self) -> int:
        return hash(self.text)

    @property
    def reverted(self) -> list[str]:
        """List the commits that the message claims to undo."""
        return _REVERTED.findall(self.text)

    def trailers(self, key: str) -> list[str]:
        """List the value of each line that starts with the key. Git itself would look in the last paragraph only."""
        values = re.findall(rf"^{re.escape(key)}[ \t]*:(.*)$", self.text, re.MULTILINE | re.IGNORECASE)
        return [value.strip() for value in values if value.strip()]
