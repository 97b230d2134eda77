"""Users' text stays text: in a terminal, in a workflow's log, and in Markdown."""

import re

_CONTROL = re.compile("[\x00-\x08\x0a-\x1f\x7f-\x9f\u2028\u2029\u202a-\u202e\u2066-\u2069\ud800-\udfff]")
_MARKUP = re.compile(r"[\\`*\[\]<&~$]|\b_|_\b|\A[#>+-]|(?<=\d)[.)](?= )")
_PUNCTUATION = re.compile(r"[!-/:-@\[-`{-~]")


def one_line(text: str) -> str:
    """Put text on one line. Control characters are spelled out, and no runner can take it for a workflow command."""
    shown = _CONTROL.sub(lambda found: found[0].encode("unicode_escape").decode(), text)
    return re.sub(r"\A(\s*):(?=:)", r"\1\\:", shown).replace("##[", "##\\[")


def lines(text: str) -> list[str]:
    return [one_line(line) for line in text.rstrip().replace("\r\n", "\n").split("\n")]


def code(text: str) -> str:
    """Put text in a Markdown code span, in which nothing links, mentions or renders."""
    shown = one_line(text)
    fence = _longer_than_any_in(shown, 1)
    return f"{fence} {shown} {fence}" if "`" in shown else f"`{shown or ' '}`"


def prose(text: str) -> str:
    """Give one line of Markdown that reads as the text does. Backticked parts stay code."""
    parts = re.split(r"`([^`]+)`", one_line(text))
    return "".join(code(part) if position % 2 else _escaped(part) for position, part in enumerate(parts))


def plain(text: str) -> str:
    """Do as `prose` does, with only the escapes that a file needs. People read and edit a file as it is written."""
    parts = re.split(r"`([^`]+)`", one_line(text))
    return "".join(code(part) if at % 2 else _MARKUP.sub(r"\\\g<0>", part) for at, part in enumerate(parts))


def block(text: str, language: str = "text") -> str:
    shown = "\n".join(lines(text))
    fence = _longer_than_any_in(shown, 3)
    return f"{fence}{language}\n{shown}\n{fence}"


def _escaped(text: str) -> str:
    # GitHub finds mentions and issue references after it has undone the escapes, so those get a word joiner too.
    return re.sub(r"(?<=[@#])(?=\w)", "\u2060", _PUNCTUATION.sub(r"\\\g<0>", text))


def _longer_than_any_in(text: str, least: int) -> str:
    return "`" * max([least, *(len(run) + 1 for run in re.findall("`+", text))])
