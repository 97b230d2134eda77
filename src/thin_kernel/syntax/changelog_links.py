"""The links of Keep a Changelog: `Unreleased` compares from the latest tag, and each version has a definition."""

import re
from collections.abc import Collection

from thin_kernel.syntax.changelog import DEFINITION, Changelog
from thin_kernel.syntax.changelog_headings import VERSION, retitled
from thin_kernel.syntax.changelog_style import NewRelease

_SINCE = re.compile(r"(?<=/compare/)\S+?(?=\.\.\.?[A-Za-z\d])")


def with_links(changelog: Changelog, release: NewRelease, gone: Collection[str]) -> Changelog:
    """Mend the links of a changelog that has gained a release's section, and lost those of the versions in `gone`."""
    unreleased = next((each for each in changelog.sections if each.heading.is_unreleased), None)
    section = changelog.find(release.version)
    label = section and re.search(r"\[([^\]]+)\](?!\()|`([^`<]+)`_", section.heading.text)
    if unreleased and _SINCE.search(old := unreleased.heading.text):
        lines = retitled(unreleased.head, old, _SINCE.sub(lambda _: release.tag, old))
        changelog = changelog.spliced(unreleased.heading.start, unreleased.heading.end, lines)
    for at, name, _ in reversed(_definitions(changelog)):
        if name.lower() == "unreleased":
            changelog = changelog.spliced(at, at + 1, [_SINCE.sub(lambda _: release.tag, changelog.lines[at])])
        elif name.removeprefix("v") in gone and name.removeprefix("v") != release.version:
            changelog = changelog.spliced(at, at + 1, [])
    return _with_definition(changelog, label[1] or label[2], release) if label else changelog


def _with_definition(changelog: Changelog, label: str, release: NewRelease) -> Changelog:
    definitions = _definitions(changelog)
    models = [each for each in definitions if VERSION.fullmatch(each[1].removeprefix("v"))]
    unreleased = [each for each in definitions if each[1].lower() == "unreleased"]
    if not (models or unreleased):
        return changelog
    at, name, url = next((each for each in models if each[1] == label), (models or unreleased)[0])
    like = next((each[2] for each in (*models[:1], *unreleased) if "/compare/" in each[2]), url)
    line = changelog.lines[at].partition(url)[0].replace(name, label, 1) + release.link_like(like)
    at += not models
    return changelog.spliced(at, at + (name == label), [line])


def _definitions(changelog: Changelog) -> list[tuple[int, str, str]]:
    """List the line, the label and the address of each link definition."""
    found = ((at, DEFINITION.fullmatch(line)) for at, line in enumerate(changelog.lines))
    return [(at, each["label"] or each["target"], each["url"]) for at, each in found if each]
