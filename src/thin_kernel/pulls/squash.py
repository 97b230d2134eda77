"""The message of a squash. Releases read it, so it keeps the change's type and its breaking mark."""

import re
from collections.abc import Sequence

from thin_kernel.syntax.commit_types import COMMIT_TYPES
from thin_kernel.syntax.commits import ANSWER_TRAILER, RELEASE_TRAILER, Message

_TITLE = re.compile(rf"(?:{'|'.join(COMMIT_TYPES)})(?P<scope>\([^()]*\))?!?:\s*", re.IGNORECASE)
_KEPT = ("BREAKING CHANGE", "BREAKING-CHANGE", "Co-authored-by", "Signed-off-by")
_LONGEST_EXPLANATION = 50_000


def squash_subject(title: str, branch: str, messages: Sequence[Message]) -> str:
    """Give a squash's subject. Its type is the strongest of the title and the commits, or else the branch's."""
    title = " ".join(title.split())
    everything = [Message(title), *messages]
    stated = {message.type for message in everything}
    if Message(title).type is None and stated <= {"test", "docs", None} and not all(each.type for each in messages):
        stated.add(branch.partition("/")[0])  # the commits with no type are the change itself
    type = next(
        (name for types in (stated, {branch.partition("/")[0]}) for name in COMMIT_TYPES if name in types), None
    )
    breaking = any(message.breaking for message in everything)
    if type is None and not breaking:
        return title
    header = _TITLE.match(title)
    scope, words = (header["scope"] or "", title[header.end() :]) if header else ("", title)
    return f"{type or 'feat'}{scope}{'!' if breaking else ''}: {words}"


def squash_body(messages: Sequence[Message], trailers: dict[str, str | None]) -> str:
    """Keep each commit's explanation, and end with the trailers. A commit's own word on the kernel's is left out."""
    kept = [f"{key}: {value}" for key in _KEPT for message in messages for value in message.trailers(key)]
    footer = "\n".join(dict.fromkeys([*kept, *(f"{key}: {value}" for key, value in trailers.items() if value)]))
    keys = "|".join(map(re.escape, (*_KEPT, *trailers, RELEASE_TRAILER, ANSWER_TRAILER)))
    parts = []
    for message in messages:
        explanation = re.sub(rf"(?im)^(?:{keys})[ \t]*:.*\n?", "", message.text.strip().partition("\n")[2]).strip()
        parts += [explanation] if len(messages) == 1 else [f"* {message.subject}", explanation]
    return "\n\n".join(filter(None, ["\n\n".join(filter(None, parts))[:_LONGEST_EXPLANATION], footer]))
