"""How a changelog writes its releases, learned from the latest ones, so that a new section looks like them."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from datetime import date
from typing import NamedTuple, Self

from thin_kernel.syntax.changelog import Changelog, Section
from thin_kernel.syntax.changelog_groups import BULLET, FOLD_START, KINDS, MAINTENANCE, Group
from thin_kernel.syntax.changelog_headings import DATE, RULE, UNRELEASED, VERSION, Markup, retitled

_SECTIONS_READ = 50
_SECTIONS_FOR_GROUPING = 5
_MONTHS = "January February March April May June July August September October November December"
_URL = r"https?://[^\s)>]+"
_FIELD = re.compile(rf"(?P<url>{_URL})|(?P<date>{DATE}|{UNRELEASED})|{VERSION.pattern}")
# What may follow the version in a heading: the end of its link, and a date. A name or `[YANKED]` is one release's own.
_TAIL = re.compile(
    rf"(?:\](?:\([^)]*\))?| <[^>]*>`_+|`_+|\*\*|</\w+>|\"></a>|:$)*"
    rf"(?:[^\w\[]{{1,5}}(?i:released (?:on )?)?(?:{DATE}|{UNRELEASED})(?:[)*_:]|</\w+>)*)?"
)


class NewRelease(NamedTuple):
    """This is what a heading may say of a release. `url` lists its commits, and is empty for a clone with no GitHub."""

    version: str
    tag: str
    previous_tag: str | None
    day: date
    url: str

    def link_like(self, model: str) -> str:
        """Give this release's counterpart of the address that an earlier release links to."""
        base, found, _ = model.partition("/compare/")
        if found:
            return (
                f"{base}/compare/{self.previous_tag}...{self.tag}" if self.previous_tag else f"{base}/tree/{self.tag}"
            )
        if page := re.match(r".*/(?:releases/tag|tree|commits)/", model):
            return page[0] + self.tag
        return re.sub(r"\d+\.\d+\.\d+(?=/?$)", self.version, model)


@dataclass(frozen=True)
class Style:
    """This is a changelog's style. `model` is the section to imitate, and `groups` are earlier ones, newest first."""

    markup: Markup
    model: Section | None
    groups: Sequence[Group]
    bullet: str
    is_flat: bool

    @classmethod
    def of(cls, changelog: Changelog, kept: Sequence[Group]) -> Self:
        """Learn the style. `kept` are the groups that people have written for the new release already."""
        sections = changelog.sections[:_SECTIONS_READ]
        bodies = [list(kept), *map(changelog.groups, sections)]
        entries = (block for body in bodies for group in body for block in group.blocks)
        bullet = next((found[0] for block in entries if (found := BULLET.match(block.lines[0]))), "- ")
        titled = [[each for each in body if each.title and each.heading != (FOLD_START,)] for body in bodies]
        recent = [bool(titles) for body, titles in zip(bodies, titled, strict=True) if titles or body[0].blocks]
        has_loose_entries = any(block.is_entry for block in kept[0].blocks) and not titled[0]
        is_flat = has_loose_entries or (len(recent) > 1 and not any(recent[:_SECTIONS_FOR_GROUPING]))
        groups = [group for titles in titled for group in titles if group.kind in KINDS]
        return cls(changelog.markup, _model(sections), groups, bullet, is_flat)

    @property
    def keeps_a_changelog(self) -> bool:
        """Say whether the groups are those of Keep a Changelog, which has none for performance or documents."""
        return any(group.title.lower() in ("added", "changed", "fixed") for group in self.groups)

    def head(self, release: NewRelease) -> list[str]:
        """Write the heading of a release, with the line under it if the changelog has such lines."""
        if self.model is None:
            if self.markup != "markdown":
                return [text := f"{release.version} ({release.day})", "-" * len(text)]
            return [f"## {f'[{release.version}]({release.url})' if release.url else release.version} - {release.day}"]
        heading = self.model.heading
        old = heading.text.rpartition("\n")[2]
        size = heading.end - heading.start
        own = self.model.head[heading.text.count("\n") : size]
        byline = [re.sub(rf"^{UNRELEASED}", r"Released \g<0>", line) for line in self.model.head[size:]]
        return [*retitled(own, old, _filled(_without_extras(old), release)), *(_filled(x, release) for x in byline)]

    def group(self, kind: str) -> Group:
        """Begin an empty group of a kind, under the title and the heading that the changelog uses for it."""
        if kind == MAINTENANCE and self.markup == "markdown":
            return Group(kind, (FOLD_START,))
        if same := next((group for group in self.groups if group.kind == kind), None):
            return Group(same.title, same.heading)
        title = {"Features": "Added", "Fixes": "Fixed"}.get(kind, kind) if self.keeps_a_changelog else kind
        if self.groups:
            return Group(title, tuple(retitled(self.groups[0].heading, self.groups[0].title, title)))
        head = self.model.head if self.model else ["---" if self.markup == "rst" else "## "]
        rules = {line[0] for line in head if RULE.fullmatch(line.rstrip())}
        if self.markup == "rst" and rules:
            return Group(title, (title, ("^" if "~" in rules else "~") * len(title)))
        level = self.model.heading.level if self.model else 2
        is_heading = self.markup == "markdown" and level < 6
        return Group(title, (f"{'#' * max(level + 1, 3)} {title}" if is_heading else f"{title}:",))


def _model(sections: Sequence[Section]) -> Section | None:
    """Choose the latest release. Some tools put a patch one level down, and then the latest other one is chosen."""
    versioned = [each for each in sections if each.heading.version]
    released = [each for each in versioned if not each.is_pending] or versioned
    if released and released[0].heading.level == 3:
        return next((each for each in released if each.heading.level == 2), released[0])
    return released[0] if released else None


def _without_extras(heading: str) -> str:
    versions = [found for found in _FIELD.finditer(heading) if found["numbers"]]
    shown = next((found for found in versions if not heading.startswith('"', found.end())), None)
    tail = shown and _TAIL.match(heading, shown.end())
    if not tail:
        return heading
    kept = heading[: tail.end()]
    return kept + ")" * (kept.count("(") - kept.count(")"))


def _filled(line: str, release: NewRelease) -> str:
    def field(found: re.Match[str]) -> str:
        if found["url"]:
            return release.link_like(found["url"])
        return _day_like(found["date"], release.day) if found["date"] else release.version

    span = f"[{release.previous_tag}...{release.tag}]"
    return re.sub(r"\[\S+?\.\.\.\S+?\](?=\()", lambda _: span, _FIELD.sub(field, line))


def _day_like(model: str, day: date) -> str:
    if not re.fullmatch(DATE, model):
        return str(day)
    name = re.search("[A-Z][a-z]+", model)
    if name is None:
        return str(day).replace("-", model[4])
    months = _MONTHS.split()
    month = months[day.month - 1][: None if name[0] in months else 3]
    ordinal = {1: "st", 2: "nd", 3: "rd"}.get(day.day % 10 if day.day // 10 != 1 else 0, "th")
    dated = re.sub(r"\b\d\d?(st|nd|rd|th)?\b", lambda found: f"{day.day}{ordinal if found[1] else ''}", model)
    return re.sub(r"\d{4}", str(day.year), dated).replace(name[0], month)
