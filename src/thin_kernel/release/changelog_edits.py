"""One changelog with a release's notes in it, and with what people wrote on the release branch."""

import re
import tempfile
from collections.abc import Sequence
from datetime import date
from pathlib import Path

from thin_kernel.findings import Refusal, blocked, cannot_judge, catalogue
from thin_kernel.gate.changelogs import changelog_of
from thin_kernel.gate.release import PREPARE_AGAIN
from thin_kernel.git.repository import Repository
from thin_kernel.git.trees import Tree
from thin_kernel.github.links import changes_url
from thin_kernel.release import notes
from thin_kernel.release.notes_history import noted_changes
from thin_kernel.release.notes_merging import handwritten, joined, only, with_edits, with_entries
from thin_kernel.release.plan import ReleasePlan
from thin_kernel.syntax.changelog import Changelog, Section
from thin_kernel.syntax.changelog_groups import KINDS, Block, Group, group_lines
from thin_kernel.syntax.changelog_headings import numbers_of
from thin_kernel.syntax.changelog_links import with_links
from thin_kernel.syntax.changelog_style import NewRelease, Style

_PLACEHOLDER = re.compile(
    r"(?is)<!--.*-->|\.\. (?![\w-]+::|_).*"
    r"|\W*(?:(?:none|n/a|nothing(?: yet| here)?|no (?:unreleased )?changes(?: yet)?)\W*)?"
)


def written_changelog(
    repo: Repository, tree: Tree, plan: ReleasePlan, url: str, today: date, replaced: str | None
) -> Changelog:
    """Give the changelog of the plan's folder with the plan's notes in it.

    `url` is the repository's address. `replaced` is a version that merged and was never released, whose notes give way.
    """
    return with_notes(repo, changelog_of(tree, plan.folder), plan, url, today, replaced)


def with_notes(
    repo: Repository, current: Changelog, plan: ReleasePlan, url: str, today: date, replaced: str | None
) -> Changelog:
    """Write the plan's notes into a changelog, together with what people wrote there for this release."""
    if current.path.startswith(("../", "/")) or b"\0" in current.data:
        raise cannot_judge(
            catalogue.CHANGELOG_UNUSABLE, f"{current.path} is not UTF-8 text in this repository.", "Save it as that."
        )
    tag = plan.tag or ""
    release = NewRelease(
        str(plan.version), tag, plan.previous_tag, today, url and changes_url(url, plan.previous_tag, tag)
    )
    rest, kept, gone = _take_unreleased(current, plan, replaced)
    style = Style.of(current, kept)
    body = with_entries(kept, notes.entries(noted_changes(repo, plan), style, url, release.url))
    return with_links(rest.with_section([*style.head(release), *group_lines(body)], release.version), release, gone)


def with_peoples_edits(
    repo: Repository,
    tree: Tree,
    plan: ReleasePlan,
    written: Changelog,
    draft_commit: str,
    draft_head: str,
    draft_version: str,
) -> Changelog:
    """Carry people's edits over from an open release branch to `written`, the changelog with the new notes.

    `draft_commit` is the kernel's own commit on that branch, and `draft_head` may be a person's.
    """
    drafted, version = changelog_of(Tree.of(repo, draft_commit), plan.folder), str(plan.version)
    edited = Changelog(Tree.of(repo, draft_head).read(drafted.path), drafted.path)
    if edited.data == drafted.data or not edited.data:
        return written
    rest = _merged(repo, drafted.without(draft_version), edited.without(draft_version), written.without(version))
    was, theirs, ours = drafted.find(draft_version), edited.find(draft_version), written.find(version)
    if not (was and theirs and ours):
        return rest.with_section(written.section(version), version)
    before, after, fresh = drafted.groups(was), edited.groups(theirs), written.groups(ours)
    is_same_file = drafted.path == written.path
    if not is_same_file and drafted.markup == "markdown":
        style = Style.of(changelog_of(tree, plan.folder), fresh)
        before, after = _restyled(before, style), _restyled(after, style)
    head = theirs.head if is_same_file and draft_version == version and theirs.head != was.head else ours.head
    return rest.with_section(
        [*head, *group_lines(fresh if after == before else with_edits(before, after, fresh))], version
    )


def _take_unreleased(
    changelog: Changelog, plan: ReleasePlan, replaced: str | None
) -> tuple[Changelog, list[Group], list[str]]:
    """Give the changelog without the sections that this release takes over, their words, and their versions.

    The handwritten entries of a prerelease since the last release are copied, and its section stays.
    """
    last = numbers_of(str(plan.format.version(plan.previous_tag or "") or ""))
    own = numbers_of(str(plan.version))
    kept: list[Group] = [Group()]
    gone: list[str] = []
    cuts: list[tuple[Section, list[str]]] = []
    is_at_top = True
    pending = [
        numbers_of(each.heading.version) for each in changelog.sections if each.heading.version and each.is_pending
    ]
    highest_taken = max(own, min((each for each in pending if each > last), default=own))
    for section in changelog.sections:
        version = section.heading.version
        if version and section.is_pending and numbers_of(version) > highest_taken:
            continue  # It is for the release after this one.
        is_ahead = not version or last < numbers_of(version)
        is_at_top = is_at_top and is_ahead and (section.is_pending or version == replaced)
        if not version and is_at_top:
            groups = changelog.groups(section)
            moved = only(groups, lambda _, block: not _is_placeholder(block))
            if any(group.blocks for group in moved):
                kept = joined(kept, moved)
                stays = [block for group in groups for block in group.blocks if _is_placeholder(block)]
                cuts.append((section, [*section.head, *group_lines([Group(blocks=stays)]), ""]))
        elif version and (is_at_top or version in (replaced, str(plan.version))):
            groups = changelog.groups(section)
            kept = joined(kept, handwritten(groups) if version == replaced else groups)
            cuts.append((section, []))
            gone.append(version)
        elif version and "-" in version and (numbers_of(version) == own or (last and last < numbers_of(version) < own)):
            kept = joined(kept, handwritten(changelog.groups(section)))
    for section, lines in reversed(cuts):
        changelog = changelog.spliced(section.heading.start, section.end, lines)
    return changelog, kept, gone


def _is_placeholder(block: Block) -> bool:
    """Say whether a block under `Unreleased` is a comment or a line such as `Nothing yet`, which stays there."""
    return bool(_PLACEHOLDER.fullmatch("\n".join(block.lines)))


def _restyled(groups: Sequence[Group], style: Style) -> list[Group]:
    """Turn a section in Markdown into the style of another changelog."""
    restyled = [Group()]
    for group in groups:
        is_loose = not group.title or (style.is_flat and group.kind in KINDS)
        home = Group() if is_loose else style.group(group.kind)
        home.blocks += [notes.styled(block.lines, style) for block in group.blocks]
        restyled = joined(restyled, [home])
    return restyled


def _merged(repo: Repository, before: Changelog, theirs: Changelog, ours: Changelog) -> Changelog:
    """Merge the edits that were made outside the release's section, on the release branch and on its base."""
    if theirs.data.rstrip() in (before.data.rstrip(), ours.data.rstrip()):
        return ours
    if theirs.path != ours.path:
        message = f"The notes now go in {ours.path}, and the release branch edits {theirs.path} outside them."
        raise _conflict(message, "Undo that edit on the release branch.", theirs.path)
    with tempfile.TemporaryDirectory(prefix="thin-kernel-") as folder:
        paths = [Path(folder, name) for name in ("ours", "before", "theirs")]
        for path, side in zip(paths, (ours, before, theirs), strict=True):
            path.write_bytes(side.data)
        done = repo.attempt("merge-file", "--stdout", *map(str, paths))
    if done.returncode:
        message = "The older notes were edited both on the release branch and on the default branch."
        raise _conflict(message, "Make the release branch's the same as the default branch's.", theirs.path)
    return Changelog(done.stdout, ours.path)


def _conflict(message: str, remedy: str, path: str) -> Refusal:
    return blocked(catalogue.RELEASE_NOTES_CONFLICT, message, f"{remedy} {PREPARE_AGAIN}", path=path)
