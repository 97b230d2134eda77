"""Which file of a tree is the changelog, and what it says."""

import posixpath
import re
from collections.abc import Sequence
from functools import lru_cache

from thin_kernel.git.trees import Tree
from thin_kernel.profile.block import block_in_tree
from thin_kernel.render.text import code
from thin_kernel.syntax.changelog import DEFINITION, NAME, Changelog
from thin_kernel.syntax.changelog_groups import FENCE, FOLD_END, Block, Group, group_lines
from thin_kernel.syntax.changelog_headings import DEFAULT_HEADING, numbers_of
from thin_kernel.syntax.changelog_markup import to_markdown

# GitHub takes 125,000 characters for a release, and Linux 128 KiB for one environment variable.
MAX_NOTES_BYTES = 120_000
_NAMES = ("changelog", "changes", "history", "news")
_CANDIDATE = re.compile(
    rf"(?P<docs>docs?/(?:source/)?)?(?P<name>{'|'.join(_NAMES)}|releases|release[-_]?notes)"
    r"(?:\.(?:md|markdown|rst|txt|adoc))?",
    re.IGNORECASE,
)
_CONTROL = re.compile("[\x00-\x08\x0b-\x1f\x7f\ud800-\udfff]")


def changelog_path(tree: Tree, folder: str = "") -> str:
    """Find the changelog of the repository, or of the package in `folder`. The file may not exist yet."""
    if stated := block_in_tree(tree).profile.changelog_file:
        return tree.target(posixpath.normpath(posixpath.join(folder, stated)))
    prefix = posixpath.join(folder, "")
    found = [
        each for path in tree.entries if path.startswith(prefix) and (each := _CANDIDATE.fullmatch(path, len(prefix)))
    ]
    likely = [each.string for each in found if not each["docs"] and each["name"].lower() in _NAMES]
    if len(found) == len(likely) == 1:
        return tree.target(likely[0])
    paths = [each.string for each in found if each.string in likely or _read(tree, each.string).sections]
    return tree.target(max(paths, key=lambda path: _rank(tree, path), default=prefix + NAME))


def holds_notes(tree: Tree, path: str, folder: str = "") -> bool:
    """Say whether a release of `tree` may write its notes at a path.

    A release PR that an earlier kernel opened has them in CHANGELOG.md, whatever other changelog there is.
    """
    earlier = posixpath.join(folder, NAME)
    return path in (changelog_path(tree, folder), tree.target(earlier)) or path.lower() == earlier.lower()


def changelog_of(tree: Tree, folder: str = "") -> Changelog:
    return _read(tree, changelog_path(tree, folder))


def section_as_markdown(tree: Tree, version: str, folder: str = "") -> str:
    """Give a version's notes without their heading, as a GitHub release shows them, and short enough for one."""
    changelog = changelog_of(tree, folder)
    section = changelog.find(version)
    if section is None:
        return ""
    definitions = [found for line in changelog.lines if (found := DEFINITION.fullmatch(line))]
    if changelog.markup == "markdown":
        lines, words = section.body, "\n".join(section.body).lower()
        used = [each[0] for each in definitions if f"[{each['label']}]".lower() in words and each[0] not in lines]
    else:
        targets = {each["target"].lower(): each["url"] for each in definitions if each["target"]}
        lines, used = group_lines([_as_markdown(each, changelog, targets) for each in changelog.groups(section)]), []
    text = "\n\n".join("\n".join(part).strip("\n") for part in (lines, used))
    return _shortened(_CONTROL.sub("\ufffd", text).rstrip(), changelog.path)


@lru_cache(maxsize=8)
def _read(tree: Tree, path: str) -> Changelog:
    return Changelog(tree.read(path), tree.target(path))


def _rank(tree: Tree, path: str) -> tuple[bool, tuple[int, ...], int, int, bool]:
    """Prefer a CHANGELOG.md that the kernel last wrote, then the highest release, then the usual place and name."""
    released = [each for each in _read(tree, path).sections if each.heading.version and not each.is_pending]
    name = posixpath.basename(path).lower()
    is_the_kernels = name == NAME.lower() and any(DEFAULT_HEADING.fullmatch(each.head[0]) for each in released[:3])
    highest = max((numbers_of(each.heading.version or "") for each in released), default=())
    order = next((at for at, usual in enumerate(_NAMES) if name.startswith(usual)), len(_NAMES))
    return is_the_kernels, highest, -path.count("/"), -order, posixpath.basename(path) == NAME


def _as_markdown(group: Group, changelog: Changelog, targets: dict[str, str]) -> Group:
    def turned(lines: Sequence[str]) -> tuple[str, ...]:
        return tuple(to_markdown(lines, changelog.markup, targets))

    heading = tuple(f"### {title}" for title in turned([group.title])) if group.title else ()
    return Group(group.title, heading, [Block(lines) for block in group.blocks if (lines := turned(block.lines))])


def _shortened(text: str, path: str) -> str:
    """Cut long notes after a whole line, close what is open there, and say where the rest is."""
    if len(text.encode()) <= MAX_NOTES_BYTES:
        return text
    rest = f"The notes go on in {code(path)}."
    kept = text.encode()[: MAX_NOTES_BYTES - 1000].decode(errors="ignore")
    lines = kept.split("\n")[:-1] or [kept]
    opened = None
    for at, line in enumerate(lines):
        if FENCE.match(line):
            opened = at if opened is None else None
    kept = "\n".join(lines[:opened])
    return "\n\n".join([kept, *[FOLD_END] * min(kept.count("<details") - kept.count(FOLD_END), 10), rest])
