"""Commit messages: the conventional header, and trailers."""

import re
import sys

from thin_kernel.syntax.commit_types import COMMIT_TYPES
from thin_kernel.syntax.quoted_notes import without_quoted_notes

RELEASE_TRAILER = "Kernel-Release"
ANSWER_TRAILER = "Release-Class"
_HEADER = re.compile(r"([A-Za-z]+)(?:\([^()\n]*\))?(!)?:")
_SYMBOL = r"[\u200d\u203c\u2049\u2122\u2139\u2190-\u2bff\ufe0f\U0001f000-\U0001faff]"
_EMOJI = rf"(?:(?::[a-z0-9_+-]+:|{_SYMBOL}) *)*"
_TYPE = rf"(?i:{'|'.join(COMMIT_TYPES)})"
_BREAKING_FOOTER = re.compile(r"^BREAKING[ -]CHANGES?:", re.MULTILINE)
_BREAKING_LINE = rf"((?:BREAKING[ -]CHANGES?:|{_EMOJI}{_TYPE}(?:\([^()\n]*\))?!:).*)"
_SQUASHED_BY_GIT = "Squashed commit of the following:"
_REVERTED = re.compile(r"This reverts commit ([0-9a-f]{7,64})")


class Message:
    """A commit message is parsed once and kept small, since a release may hold a hundred thousand."""

    __slots__ = ("breaking", "subject", "text", "type")

    def __init__(self, text: str) -> None:
        self.text = text
        self.subject = text.lstrip().partition("\n")[0].rstrip()
        header = _HEADER.match(self.subject) or _header_after_emoji(self.subject)
        self.type = sys.intern(header[1].lower()) if header else None
        self.breaking = bool(header and header[2]) or (
            "BREAKING" in text and bool(_BREAKING_FOOTER.search(self.own_text))
        )

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Message) and self.text == other.text

    def __hash__(self) -> int:
        return hash(self.text)

    @property
    def own_text(self) -> str:
        """Give the message without the notes that it quotes from another project."""
        return without_quoted_notes(self.text)

    @property
    def disputed_break(self) -> str | None:
        """Give the breaking commit that a squash lists in its body, if neither its subject nor a footer agrees."""
        if self.breaking or ("!:" not in self.text and "BREAKING" not in self.text):
            return None
        return _listed_break(self.own_text)

    @property
    def reverted(self) -> list[str]:
        """List the commits that the message claims to undo."""
        return _REVERTED.findall(self.text)

    def trailers(self, key: str) -> list[str]:
        """List the value of each line that starts with the key. Git itself would look in the last paragraph only."""
        values = re.findall(rf"^{re.escape(key)}[ \t]*:(.*)$", self.text, re.MULTILINE | re.IGNORECASE)
        return [value.strip() for value in values if value.strip()]


def has_breaking_line(text: str) -> bool:
    """Say whether a text has a `BREAKING CHANGE:` footer, or lists a breaking commit."""
    return bool(_BREAKING_FOOTER.search(text) or _listed_break(text))


def _listed_break(text: str) -> str | None:
    """GitHub lists the commits of a squash after `* `, and `git merge --squash` indents their messages."""
    lead = "    " if _SQUASHED_BY_GIT in text else "(?:[*-] )?"
    found = re.search(rf"\n{lead}{_BREAKING_LINE}", text.lstrip())
    return found[1].strip() if found else None


def without_emoji(subject: str) -> str:
    """Give a subject without the emoji, or the codes such as `:bug:`, that begin it."""
    return subject if "A" <= subject[:1] <= "z" else re.sub(rf"\A{_EMOJI}", "", subject)


def _header_after_emoji(subject: str) -> re.Match[str] | None:
    """Only a known type counts here, so that `:bug: Cart: round down` still claims nothing."""
    header = _HEADER.match(without_emoji(subject))
    return header if header and (header[2] or header[1].lower() in COMMIT_TYPES) else None
