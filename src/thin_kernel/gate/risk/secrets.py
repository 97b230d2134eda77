"""Keys in the lines that a change adds. A finding names the kind of key and never shows it."""

import re
from collections import Counter
from collections.abc import Iterator

from thin_kernel.gate.risk.model import Hazard
from thin_kernel.tdd.change import Edit

# What may lie between a PEM header and its key: line ends, quotes, escapes and the headers of an encrypted key.
_TO_THE_KEY = rb"""(?:\\[rn]|(?:Proc-Type|DEK-Info|Version|Comment): [^\n\\]{0,100}|[\s"'`+,#*/\\]|b(?=["'])){0,200}+"""
_BASE64 = rb"((?=MI|[A-Za-z+/]{32}|[A-Za-z+/]{0,31}\d)[A-Za-z0-9+/=]{16,})"
# Each starts with fixed text, which lets the regular expression engine skip through a file. The group is the key.
_KEYS = [
    (kind, re.compile(pattern))
    for kind, pattern in (
        ("a private key", rb"-----BEGIN [A-Z ]*PRIVATE KEY(?: BLOCK)?-----" + _TO_THE_KEY + _BASE64),
        ("an AWS access key", rb"A[KS]IA([A-Z0-9]{16})(?![A-Za-z0-9])"),
        ("a GitHub token", rb"gh[pousr]_([A-Za-z0-9]{30,})"),
        ("a GitHub token", rb"github_pat_(\w{40,})"),
        ("a GitLab token", rb"gl(?:pat|oas|dt|rtr?|cbt|ptt|ft|imt|agent|wt|soat|ffct)-([\w-]{20,})"),
        ("a GitLab token", rb"GR1348941([\w-]{20,})"),
        ("a Slack token", rb"xox[abeprs]-([\w-]{20,})"),
        ("a Stripe key", rb"k_live_(?<=[sr]k_live_)([A-Za-z0-9]{20,})"),
        ("a Google API key", rb"AIza([\w-]{35})"),
        ("a model provider's key", rb"sk-(?<![A-Za-z0-9]sk-)((?:ant|proj)-[\w-]{30,}|[A-Za-z0-9]{40,})"),
        ("an npm token", rb"npm_([A-Za-z0-9]{36})"),
        ("a PyPI token", rb"pypi-AgE([\w-]{50,})"),
    )
]
_NAME = rb"(?:api[_-]?key|secret(?:[_-]?(?:access[_-]?)?key)?|token|password)"
_QUOTED = re.compile(_NAME + rb"""["']?\s*[:=]\s*["']([\w+/=-]{20,200})["']""", re.IGNORECASE)
_UNQUOTED = re.compile(_NAME + rb"[ \t]*[:=][ \t]*([\w+/=-]{20,200})[ \t\r]*(?:$|#)", re.IGNORECASE | re.MULTILINE)
_IN_A_URL = re.compile(rb"://[\w.%-]{1,100}:([\w+=%-]{20,200})@")
# Vendors mark the keys in their manuals with EXAMPLE, and people type a run of x's or a phrase.
_PLACEHOLDER = re.compile(rb"example|placeholder|redacted|your[_-]\w{1,20}[_-]|x{8}", re.IGNORECASE)
_PUBLISHABLE = re.compile(rb"pk_(?:live|test)_|sb_publishable_|phc_|task-[0-9a-f]+\Z")
_MOST_LINES = 10
_NAMES_A_SECRET = (b"key", b"secret", b"token", b"password")


def added_keys(edit: Edit) -> Iterator[Hazard]:
    new = edit.new_data or b""
    if not any(_keys(new)):
        return
    known = Counter(key[1] for _, key in _keys(edit.old_data or b""))
    lines: dict[int, str] = {}
    reported = range(0)  # the offsets of the last line that held an added key
    for kind, key in _keys(new):
        known[key[1]] -= 1
        if known[key[1]] < 0 and key.start() not in reported:
            line_end = new.find(b"\n", key.start())
            reported = range(key.start(), len(new) if line_end < 0 else line_end)
            lines.setdefault(new.count(b"\n", 0, key.start()) + 1, kind)
        if len(lines) == _MOST_LINES:
            break
    for line, kind in lines.items():
        yield Hazard("secrets", f"An added line holds what looks like {kind}.", edit.path, line)


def _keys(data: bytes) -> Iterator[tuple[str, re.Match[bytes]]]:
    for kind, pattern in _KEYS:
        yield from ((kind, key) for key in pattern.finditer(data) if not _PLACEHOLDER.search(key[1]))
    yield from (("a password", key) for key in _IN_A_URL.finditer(data) if _looks_random(key[1]))
    lowered = data.lower()
    if any(word in lowered for word in _NAMES_A_SECRET):
        assigned = (key for pattern in (_QUOTED, _UNQUOTED) for key in pattern.finditer(data))
        yield from (("a secret", key) for key in assigned if _looks_random(key[1]))


def _looks_random(value: bytes) -> bool:
    """Tell a key from a name or a placeholder. Those are made of words, while a key keeps changing between kinds."""
    if _PLACEHOLDER.search(value) or _PUBLISHABLE.match(value) or len(set(value)) < 12:
        return False
    numbers, runs = len(re.findall(rb"\d+", value)), len(re.findall(rb"\d+|[a-z]+|[A-Z]+", value))
    return (numbers >= 4 and len(value) >= 24) or 2 * runs >= len(value)
