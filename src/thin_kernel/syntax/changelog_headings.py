"""The headings of a changelog in Markdown, reStructuredText or plain text, and the versions that they name."""

import re
from collections.abc import Iterator, Sequence
from typing import Literal, NamedTuple

from markdown_it import MarkdownIt

Markup = Literal["markdown", "rst", "text"]

VERSION = re.compile(
    r"(?P<numbers>\d+(?:\.\d+)+)"
    r"(?:\.?(?P<stage>a|b|rc|alpha|beta|dev)(?P<serial>\d+)|(?P<prerelease>-[0-9A-Za-z.-]*[0-9A-Za-z]))?"
    r"(?P<build>\+[0-9A-Za-z.-]+)?"
)
_MONTH = r"(?:Jan|Feb|Mar|Apr|May|Jun|Jul|Aug|Sep|Oct|Nov|Dec)[a-z]{0,6}\.?"
_DAY = r"\d\d?(?:st|nd|rd|th)?"
DATE = rf"\d{{4}}[-/]\d\d?[-/]\d\d?|{_MONTH} {_DAY},? \d{{4}}|{_DAY} {_MONTH},? \d{{4}}|{_MONTH} \d{{4}}"
UNRELEASED = (
    r"(?i:unreleased|not (?:yet )?released(?: yet)?|in development|upcoming|TBD|TBA|[\dy]{4}-[x?m]{2}-[x?d]{2})"
)
RULE = re.compile(r"([=\-~^\"'+*#`_])\1{2,}")
DEFAULT_HEADING = re.compile(r"## \[[^\]]+\]\(\S+/(?:compare|commits)/\S+\) - \d{4}-\d\d-\d\d")
_NEXT = re.compile(rf"\W*(?:{UNRELEASED}|v?next|dev|main|master|head)(?: (?:changes|release|version))?\W*", re.I)
_LINK_OR_DATE = re.compile(rf"\]\([^)]*\)|<[^>]*>`?_*|{DATE}")
_BARE_HEADING = re.compile(
    rf"(?:=+ |\*\*)?(?:(?:[A-Za-z][\w-]* )?\[?v?{VERSION.pattern}\W*(?:(?:{DATE}|{UNRELEASED})\W*)?|{UNRELEASED}\W*)"
)
_STAGES = {"a": "alpha", "b": "beta"}
_LONGEST_HEADING = 500
_DEEPEST = 9


class Heading(NamedTuple):
    """A heading takes the lines from `start` up to `end`. `version` is semantic-version text."""

    start: int
    end: int
    level: int
    text: str
    version: str | None = None

    @property
    def is_unreleased(self) -> bool:
        """Say whether this is a heading such as `Unreleased`, which names no version."""
        return not self.version and bool(_NEXT.fullmatch(_words(self.text)))


def markup_of(path: str, text: str) -> Markup:
    """Tell the markup from a file's suffix, or else from the headings in it."""
    suffix = path.lower().rpartition(".")[2]
    if suffix in ("rst", "rest"):
        return "rst"
    return "markdown" if suffix in ("md", "markdown", "mdx") or re.search(r"(?m)^##+ \S", text) else "text"


def headings_in(lines: Sequence[str], markup: Markup) -> list[Heading]:
    """List the headings of lines that have no line endings."""
    return list(_markdown_headings(lines) if markup == "markdown" else _underlined_headings(lines))


def outline(lines: Sequence[str], markup: Markup) -> list[Heading]:
    """List a changelog's headings with their versions. Where no heading has one, a line such as `1.0.0:` counts."""
    found: list[Heading] = []
    release_level = None
    for heading in headings_in(lines, markup):
        is_nested = release_level is not None and heading.level > release_level
        version = _version_in(heading.text, is_nested=is_nested)
        release_level = heading.level if version else release_level
        found.append(heading._replace(version=version))
    if release_level is not None:
        return found
    taken = {at for heading in found for at in range(heading.start, heading.end)}
    is_fenced = False
    for at, line in enumerate(lines):
        is_fenced ^= line.startswith("```")
        stands_alone = markup == "text" or not (at and lines[at - 1].strip())
        if stands_alone and not is_fenced and at not in taken and _BARE_HEADING.fullmatch(line[:_LONGEST_HEADING]):
            found.append(Heading(at, at + 1, _DEEPEST, line, _version_in(line, is_nested=False)))
    return sorted(found)


def semantic(found: re.Match[str]) -> str:
    """Spell a match of VERSION as a semantic version: `3.1rc1` is `3.1.0-rc.1`."""
    numbers = found["numbers"] + ".0" * (found["numbers"].count(".") == 1)
    stage = found["stage"] and f"-{_STAGES.get(found['stage'], found['stage'])}.{found['serial']}"
    prerelease = "" if re.fullmatch(f"-{UNRELEASED}", found["prerelease"] or "") else found["prerelease"]
    return numbers + (stage or prerelease or "") + (found["build"] or "")


def numbers_of(version: str) -> tuple[int, ...]:
    """Give the numbers by which a version is ordered, without its prerelease."""
    found = VERSION.match(version)
    return tuple(int(part[:18]) for part in found["numbers"].split(".")) if found else ()


def retitled(lines: Sequence[str], old: str, new: str) -> list[str]:
    """Give a heading's lines with another text. An underline that was as long as the text still is."""

    def fitted(rule: str) -> str:
        return rule[0] * max(len(new), 3 if len(rule) == len(old) else len(rule))

    return [fitted(line.rstrip()) if RULE.fullmatch(line.rstrip()) else line.replace(old, new, 1) for line in lines]


def _markdown_headings(lines: Sequence[str]) -> Iterator[Heading]:
    tokens = MarkdownIt().disable("inline").parse("\n".join(lines))
    for position, token in enumerate(tokens):
        if token.type == "heading_open" and token.map and not token.level:
            yield Heading(token.map[0], token.map[1], int(token.tag[1]), tokens[position + 1].content)


def _underlined_headings(lines: Sequence[str]) -> Iterator[Heading]:
    """Read headings as reStructuredText does, where each new kind of adornment is one level deeper."""
    levels: dict[tuple[str, bool], int] = {}
    free = 0
    for at in range(len(lines) - 1):
        text, rule = lines[at].strip(), lines[at + 1].rstrip()
        if DEFAULT_HEADING.fullmatch(text):  # an earlier kernel wrote Markdown through a CHANGELOG.md that is a link
            yield Heading(at, at + 1, _DEEPEST, text)
        if at < free or not text or not RULE.fullmatch(rule) or RULE.fullmatch(text):
            continue
        has_overline = at > free and lines[at - 1].rstrip() == rule
        if has_overline or not lines[at][0].isspace():
            free = at + 2
            yield Heading(at - has_overline, free, levels.setdefault((rule[0], has_overline), len(levels) + 1), text)


def _words(heading: str) -> str:
    return _LINK_OR_DATE.sub(" ", heading[:_LONGEST_HEADING])


def _version_in(heading: str, *, is_nested: bool) -> str | None:
    """Read a version that starts a heading or follows a name.

    `Upgrading from 1.0` has no such version, and neither has `Python 3.8` inside a release's section.
    """
    words = _words(heading)
    found = VERSION.search(words)
    if found is None:
        return None
    names = re.findall(r"[^\W\d]{2,}\S*", re.sub(r"(?i)\b(?:version|release|changes in)\b", "", words[: found.start()]))
    return semantic(found) if len(names) < (1 if is_nested else 2) else None
