"""A release's section of the changelog: grouped, linked, breaking first."""

import re
from collections.abc import Iterator, Sequence
from datetime import date

from thin_kernel.github.links import changes_url
from thin_kernel.release.plan import ReleasePlan
from thin_kernel.render.text import plain
from thin_kernel.results.release import ReleaseChange
from thin_kernel.syntax.commit_types import COMMIT_TYPES, CommitType

_BREAKING, _OTHER = "### Breaking changes", f"### {CommitType().heading}"
_GROUPS = {name: f"### {row.heading}" for name, row in COMMIT_TYPES.items()}
_ORDER = (_BREAKING, *(heading for heading in _GROUPS.values() if heading != _OTHER), _OTHER)
_SUBJECT = re.compile(r"(?:(?P<type>\w+)(?:\((?P<scope>[^()]*)\))?!?:\s*)?(?P<text>.*?)(?: \(#(?P<pull>\d+)\))?")
_COMMIT = re.compile(r"/commit/([0-9a-f]{40,})\)")


def section(plan: ReleasePlan, url: str, today: date) -> list[str]:
    """Write a release's section of the changelog. `url` is the repository's address."""
    link = changes_url(url, plan.previous_tag, plan.tag or "")
    groups: dict[str, list[str]] = {heading: [] for heading in _ORDER}
    for change in reversed(plan.changes.listed):
        groups[_BREAKING if change.breaking else _GROUPS[change.type]].append(_entry(change, url))
    lines = [f"## [{plan.version}]({link}) - {today}"]
    for heading, entries in groups.items():
        lines += ["", heading, "", *entries] if entries else []
    return lines


def with_edits(written: Sequence[str], edited: Sequence[str], fresh: Sequence[str]) -> list[str]:
    """Bring a section that a person edited up to date. Their lines stay, and what they took out stays out."""
    if list(edited) == list(written) or not edited:
        return list(fresh)
    was, now = set(_grouped(written)), set(_grouped(fresh))
    outdated = {entry for _, entry in was - now}
    is_same_release = written and written[0].partition(" - ")[0] == fresh[0].partition(" - ")[0]
    heading = edited[0] if is_same_release and edited[0] != written[0] else fresh[0]
    lines = [heading, *(line for line in edited[1:] if line not in outdated)]
    known = {sha for line in lines for sha in _COMMIT.findall(line)}
    for group, entry in _grouped(fresh):
        if (group, entry) not in was and known.isdisjoint(_COMMIT.findall(entry)):
            _insert(lines, group, entry)
    return lines


def _entry(change: ReleaseChange, url: str) -> str:
    found = _SUBJECT.fullmatch(change.subject)
    parts = found.groupdict() if found else {"text": change.subject}
    # In `parser: handle tabs`, which a person classified, the first word is no type.
    scope = parts.get("scope") or ((parts.get("type") or "").lower() != change.type and parts.get("type"))
    pull = f"[#{parts['pull']}]({url}/pull/{parts['pull']}), " if parts.get("pull") else ""
    label = f"**{plain(scope)}:** " if scope else ""
    return f"- {label}{plain(parts['text'])} ({pull}[{change.sha[:7]}]({url}/commit/{change.sha}))"


def _grouped(lines: Sequence[str]) -> Iterator[tuple[str, str]]:
    group = ""
    for line in lines:
        if line in _ORDER:
            group = line
        elif line.startswith("- "):
            yield group, line


def _insert(lines: list[str], group: str, entry: str) -> None:
    if group not in lines:
        later = [lines.index(each) - 1 for each in _ORDER[_ORDER.index(group) :] if each in lines]
        at = max(min(later, default=len(lines)), 1)
        lines[at:at] = ["", group, "", entry]
        return
    start = lines.index(group) + 1
    end = next((at for at in range(start, len(lines)) if lines[at].startswith("#")), len(lines))
    listed = [at for at in range(start, end) if lines[at].startswith(("- ", "* ", "  ")) and lines[at].strip()]
    lines.insert(listed[-1] + 1 if listed else min(start + 1, end), entry)
