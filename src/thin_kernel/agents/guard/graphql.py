"""Whether a request to GitHub's GraphQL API only reads."""

import json
import re
from collections.abc import Iterator

from thin_kernel.syntax.shell import UNKNOWN

_TOKEN = rf'(?s)"""(?:\\"""|(?!""").)*+"""|"(?:\\.|[^"\\])*+"?|#[^\r\n]*|\w+|[{{}}(){UNKNOWN}]'
_READING = ("query", "fragment", "{")
_FIELD = r"(?s)(?:-i?[fF]=?|--(?:raw-)?field=)?query=(.*)"
_BODY_OPTION = r"-[a-zA-Z]*d|--(?:data(?:-raw|-binary)?|json|input|post-data|body-data)"
_FROM_STDIN = ("-", "@-")


def documents_in(words: list[str], stdin: str | None) -> Iterator[str]:
    """Give each document that gh, curl or a similar program is told to send. One in a file is unknown."""
    for before, word in zip(["", *words], words, strict=False):
        if field := re.fullmatch(_FIELD, word):
            is_in_file = field[1].startswith("@")
            yield (stdin or UNKNOWN) if field[1] == "@-" else UNKNOWN if is_in_file else field[1]
        elif re.fullmatch(_BODY_OPTION, before):
            yield _document_of((stdin or UNKNOWN) if word in _FROM_STDIN else word)
        elif joined := re.fullmatch(rf"(?s)(?:-d|(?:{_BODY_OPTION})=)(.+)", word):
            yield _document_of((stdin or UNKNOWN) if joined[1] in _FROM_STDIN else joined[1])


def kinds_of_operation(document: str) -> set[str]:
    """Give the first token of each definition that is no read: `mutation`, or what is unknown.

    Strings, comments and the names of fields or operations do not count, whatever words they hold.
    """
    kinds, depth, is_at_start = set(), 0, True
    for token in (found[0] for found in re.finditer(_TOKEN, document)):
        if token[0] in '"#':
            continue
        if is_at_start and token not in _READING:
            kinds.add(token)
        depth += (token in "{(") - (token in "})")
        is_at_start = depth <= 0 and token == "}"
    return kinds


def _document_of(body: str) -> str:
    try:
        document = json.loads(body, strict=False)["query"]
    except (ValueError, KeyError, TypeError):
        # A shell variable may stand where JSON wants a value, as the number in `"variables": {"pr": $PR}`.
        found = re.search(r'(?s)"query"\s*:\s*"((?:\\.|[^"\\])*+)"', body)
        return (
            re.sub(r"\\(.)", lambda escape: "\n" if escape[1] in "nrt" else escape[1], found[1]) if found else UNKNOWN
        )
    return document if isinstance(document, str) else UNKNOWN
