"""The Profile that set-up proposes, and how it goes into AGENTS.md."""

import re
from collections import Counter
from collections.abc import Iterable, Mapping

from thin_kernel.findings import Outcome, worst
from thin_kernel.gate.branch import Branch, check_branch
from thin_kernel.profile.lines import TITLE
from thin_kernel.render.text import code
from thin_kernel.syntax.commit_types import BRANCH_TYPES
from thin_kernel.syntax.markdown import find_section

_FAMILY = re.compile(r"[A-Z][A-Z0-9]+-(?=\d)|[\w.-]+/")
_SMALLEST_HABIT = 2


def branch_patterns(names: Iterable[str]) -> list[str]:
    """Give globs for the team's habits that the slug rules would refuse."""
    refused = (name for name in set(names) if worst(check_branch(Branch(name), (), ())) is Outcome.BLOCKED)
    families = Counter(found[0] for name in refused if (found := _FAMILY.match(name)))
    habits = [
        family for family, count in families.items() if count >= _SMALLEST_HABIT and family[:-1] not in BRANCH_TYPES
    ]
    return sorted(f"{family}**" if family.endswith("/") else f"{family}{{*,*/**}}" for family in habits)


def with_settings(document: bytes, settings: Mapping[str, list[str]]) -> bytes:
    """Insert the settings' lines, and alter no other line."""
    newline = "\r\n" if b"\r\n" in document else "\n"
    items = [f"- {key}: {', '.join(map(code, values))}" for key, values in settings.items()]
    lines = document.splitlines(keepends=True)
    section = find_section(document.decode("utf-8-sig", errors="replace"), TITLE)
    if section is None:
        at, added = len(lines), [*([""] if document.strip() else []), f"## {TITLE}", "", *items]
    elif listed := [item.line for item in section.items if item.listed and lines[item.line - 1][:1] in b"-*+"]:
        at = listed[0] - 1
        added = [chr(lines[at][0]) + item[1:] for item in items]
    else:
        underlined = not lines[section.line - 1].lstrip(b"\xef\xbb\xbf ").startswith(b"#")
        at, added = section.line + underlined, ["", *items, ""] if items else []
    before = b"".join(lines[:at])
    if added and before and not before.endswith((b"\n", b"\r")):
        added.insert(0, "")
    return before + "".join(line + newline for line in added).encode() + b"".join(lines[at:])
