"""Shell text as a syntax tree, and the text that its literals stand for."""

import re
from collections.abc import Iterator
from itertools import accumulate, pairwise
from typing import NamedTuple

import tree_sitter_bash
from tree_sitter import Language, Node, Parser

UNKNOWN = "\0"
"""This stands in a word for text that only running the script would give."""

_SOFT_BREAK = b"\n\x02"  # the second byte keeps what follows from being read as the heredoc's delimiter
_WRAP_COLUMN = 200


class _Heredoc(NamedTuple):
    """These are the offsets of a heredoc's `<<`, of its body, and of the end of its closing delimiter."""

    start: int
    body: int
    end: int
    is_quoted: bool


def parse(text: str) -> Node:
    """Parse a script, in time that is linear in the length of its heredocs.

    At each `$` of an unquoted heredoc the grammar reads the line again from its start, which takes minutes on minified
    code. Such lines are therefore wrapped. A break is kept only where the tree shows that it fell in a heredoc's text.
    """
    source = _encode(text.replace("\\\n", "").replace(UNKNOWN, "${_}"))
    parser = Parser(Language(tree_sitter_bash.language()))
    breaks = [] if _SOFT_BREAK in source else list(_wrap_points(source))
    while True:
        pieces = [source[start:end] for start, end in pairwise([0, *breaks, len(source)])]
        root = parser.parse(_SOFT_BREAK.join(pieces)).root_node
        ends = accumulate(len(piece) + len(_SOFT_BREAK) for piece in pieces)
        harmless = [at for at, end in zip(breaks, ends, strict=False) if _is_break_in_heredoc(root, end)]
        if harmless == breaks:
            return root
        breaks = harmless


def text_of(node: Node) -> str:
    return (node.text or b"").decode(errors="replace")


def heredoc_text(body: Node) -> str:
    """Give a heredoc's body without the breaks that `parse` put in."""
    return (body.text or b"").replace(_SOFT_BREAK, b"").decode(errors="replace")


def literal_value(node: Node) -> str | None:
    """Give the text of a literal without its quotes and escapes, or None for any other node."""
    if node.type == "word":
        return re.sub(r"\\(.)", r"\1", text_of(node))
    if node.type == "string_content":
        return unescape_quoted(text_of(node))
    if node.type == "raw_string":
        return text_of(node)[1:-1]
    if node.type == "ansi_c_string":
        return decode_escapes(text_of(node)[2:-1])
    return None


def unescape_quoted(text: str) -> str:
    """Take out the backslashes that are escapes inside double quotes."""
    return re.sub(r'\\([$`"\\])', r"\1", text)


def decode_escapes(text: str) -> str:
    """Replace the backslash escapes that `$'...'`, `echo -e` and `printf` know."""

    def character(escape: re.Match[str]) -> str:
        return _encode(escape[0].encode().decode("unicode_escape")).decode()

    return re.sub(r"\\(?:x[0-9a-fA-F]{2}|u[0-9a-fA-F]{4}|[0-3]?[0-7]{1,2}|[nt\\'])", character, text)


def without_heredocs(text: str) -> str:
    """Leave out whatever looks like a heredoc. This is for text that the grammar cannot parse."""
    source = _encode(text)
    kept, at = [], 0
    for heredoc in _apparent_heredocs(source):
        kept.append(source[at : heredoc.start])
        at = heredoc.end
    return b"".join([*kept, source[at:]]).decode(errors="replace")


def _apparent_heredocs(source: bytes) -> Iterator[_Heredoc]:
    """Find each `<<WORD` that a later line closes. Without a parse, one inside a string is found too."""
    if b"<<" not in source:
        return
    closers: dict[bytes, list[int]] = {}
    for line in reversed(list(re.finditer(rb"\n[ \t]*(\w+)", source))):
        closers.setdefault(line[1], []).append(line.end())
    at = 0
    for opener in re.finditer(rb"<<-?[ \t]*(['\"\\]?)(\w+)", source):
        ends = closers.get(opener[2], [])
        while ends and ends[-1] <= opener.end():
            ends.pop()
        if ends and opener.start() >= at:
            at = ends[-1]
            yield _Heredoc(opener.start(), source.index(b"\n", opener.end()) + 1, at, is_quoted=bool(opener[1]))


def _wrap_points(source: bytes) -> Iterator[int]:
    """Give the offsets at which to break the long lines of unquoted heredocs. Each is that of a `$`."""
    for heredoc in _apparent_heredocs(source):
        if heredoc.is_quoted:
            continue
        line_start = heredoc.body
        for mark in re.compile(rb"\n|(?<![\\$])\$").finditer(source, heredoc.body, heredoc.end):
            if mark[0] == b"\n":
                line_start = mark.end()
            elif mark.start() - line_start > _WRAP_COLUMN:
                line_start = mark.start()
                yield line_start


def _is_break_in_heredoc(root: Node, end: int) -> bool:
    node = root.descendant_for_byte_range(end - len(_SOFT_BREAK), end)
    return node is not None and node.type in ("heredoc_body", "heredoc_content")


def _encode(text: str) -> bytes:
    """Encode as UTF-8, with a question mark for half a surrogate pair."""
    return text.encode(errors="replace")
