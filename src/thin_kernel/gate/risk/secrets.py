"""Keys in the lines that a change adds. A finding names the kind of key and never shows it."""

import re
from collections import Counter
from collections.abc import Iterator

from thin_kernel.gate.risk.model import Hazard
from thin_kernel.tdd.change import Edit

# Each starts with fixed text, which lets the regular expression engine skip through a file.
_KEYS = [
    (kind, re.compile(pattern))
    for kind, pattern in (
        ("a private key", rb"-----BEGIN [A-Z ]*PRIVATE KEY(?: BLOCK)?-----(?:\s+[\w+/=]{16,})?"),
        ("an AWS access key", rb"A[KS]IA[A-Z0-9]{16}(?![A-Za-z0-9])"),
        ("a GitHub token", rb"gh[pousr]_[A-Za-z0-9]{30,}"),
        ("a GitHub token", rb"github_pat_\w{40,}"),
        ("a GitLab token", rb"glpat-[\w-]{20,}"),
        ("a Slack token", rb"xox[abeprs]-[\w-]{20,}"),
        ("a Stripe key", rb"k_live_[A-Za-z0-9]{20,}"),
        ("a Google API key", rb"AIza[\w-]{35}"),
        ("a model provider's key", rb"sk-(?:(?:ant|proj)-[\w-]{30,}|[A-Za-z0-9]{40,})"),
        ("an npm token", rb"npm_[A-Za-z0-9]{36}"),
        ("a PyPI token", rb"pypi-AgE[\w-]{50,}"),
    )
]
_ASSIGNED = re.compile(
    rb"""(?:api[_-]?key|secret(?:[_-]?(?:access[_-]?)?key)?|token|password)["']?\s*[:=]\s*["']([\w+/=-]{24,200})["']""",
    re.IGNORECASE,
)
_MOST_LINES = 10
_NAMES_A_SECRET = (b"key", b"secret", b"token", b"password")


def added_keys(edit: Edit) -> Iterator[Hazard]:
    new = edit.new_data or b""
    if not any(_keys(new)):
        return
    known = Counter(key[0] for _, key in _keys(edit.old_data or b""))
    lines: dict[int, str] = {}
    reported = range(0)  # the offsets of the last line that held an added key
    for kind, key in _keys(new):
        known[key[0]] -= 1
        if known[key[0]] < 0 and key.start() not in reported:
            line_end = new.find(b"\n", key.start())
            reported = range(key.start(), len(new) if line_end < 0 else line_end)
            lines.setdefault(new.count(b"\n", 0, key.start()) + 1, kind)
        if len(lines) == _MOST_LINES:
            break
    for line, kind in lines.items():
        yield Hazard("secrets", f"An added line holds what looks like {kind}.", edit.path, line)


def _keys(data: bytes) -> Iterator[tuple[str, re.Match[bytes]]]:
    for kind, pattern in _KEYS:
        yield from ((kind, key) for key in pattern.finditer(data))
    lowered = data.lower()
    if any(word in lowered for word in _NAMES_A_SECRET):
        yield from (("a secret", key) for key in _ASSIGNED.finditer(data) if _looks_random(key[1]))


def _looks_random(value: bytes) -> bool:
    """Tell a key from a name or a placeholder: those are made of words, while in a key letters and digits alternate."""
    return len(re.findall(rb"\d+", value)) >= 4 and len(set(value)) >= 12
