"""The notes of another project, as a bot quotes them in the message of a dependency update."""

import re

_TAG = re.compile(r"<(?P<closing>/?)(?:details|blockquote)\b[^<>]{0,200}>", re.IGNORECASE)
_UPDATE = re.compile(r"\bdeps\b|\bdependenc(?:y|ies)\b|\b(?:bump|update|upgrade) \S+ (?:from|to) v?\d", re.IGNORECASE)
_NOTES_HEADING = re.compile(r"^#{1,6} +(?:release notes|change ?log)\b", re.IGNORECASE | re.MULTILINE)
_RULE = re.compile(r"^---+\s*$", re.MULTILINE)


def without_quoted_notes(message: str) -> str:
    """Leave out each `<details>` or `<blockquote>` block, and a dependency update's `Release notes` section."""
    subject, newline, body = message.lstrip().partition("\n")
    body = _without_blocks(body.replace("\r\n", "\n"))
    if _UPDATE.search(subject) and (heading := _NOTES_HEADING.search(body)):
        rule = _RULE.search(body, heading.end())
        body = body[: heading.start()] + (body[rule.start() :] if rule else _last_paragraph(body[heading.start() :]))
    return subject + newline + body


def _without_blocks(body: str) -> str:
    """A block begins a line, so a sentence that mentions the tag opens none."""
    kept, position, depth = [], 0, 0
    for tag in _TAG.finditer(body):
        if depth:
            depth += -1 if tag["closing"] else 1
            position = position if depth else tag.end()
        elif not tag["closing"] and _begins_a_line(body, tag.start(), position):
            kept.append(body[position : tag.start()])
            position, depth = tag.start(), 1
    return "".join(kept) + (_last_paragraph(body[position:]) if depth else body[position:])


def _begins_a_line(body: str, at: int, end_of_last_block: int) -> bool:
    return not body[max(end_of_last_block, at - 20) : at].rpartition("\n")[2].strip()


def _last_paragraph(endless_quote: str) -> str:
    """Give the place for footers, which is the author's own even after a quote that was cut short."""
    _, gap, last = endless_quote.rstrip().rpartition("\n\n")
    return gap + last if gap else ""
