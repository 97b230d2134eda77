"""A release PR: it holds the version and its notes and nothing else, so it needs a person and no proof."""

from dataclasses import dataclass

from thin_kernel.findings import Finding, Outcome, catalogue, listed
from thin_kernel.gate.branch import Branch
from thin_kernel.git.trees import Tree, diff
from thin_kernel.profile.block import block_in_tree
from thin_kernel.profile.keys import Profile
from thin_kernel.profile.tags import BRANCH_PREFIX, TagFormat
from thin_kernel.records.release import record_among
from thin_kernel.syntax import changelog
from thin_kernel.tdd.change import Change

PREPARE_AGAIN = "Dispatch the release again, or run `kernel release prepare`."


@dataclass(frozen=True)
class Release:
    """This describes a release PR.

    `needs_proof` is for a branch that is named as a release's, and holds other work too.
    """

    needs_proof: bool
    findings: tuple[Finding, ...]


def released_by(branch: Branch, profile: Profile) -> str | None:
    formats = (TagFormat(profile.tag_format), TagFormat("{version}"))
    version = next(filter(None, (format.released_by(branch.name) for format in formats)), None)
    return str(version) if version and not branch.from_fork else None


def check_release(branch: Branch, change: Change, tip: str, profile: Profile) -> Release | None:
    version = released_by(branch, profile)
    if version is None:
        return None
    remedy = "Stop and tell a person: they approve a release, and merge it themselves."
    findings = [Finding(catalogue.RELEASE_APPROVAL, Outcome.WAITING, f"This releases {version}.", remedy)]
    paths = unplanned(change.base, change.head, version)
    found = record_among(change.commits, (branch.name or "").removeprefix(BRANCH_PREFIX))
    if found is None:
        return Release(bool(paths), tuple(findings))
    if found[1].head != tip:
        message = f"This was prepared at {found[1].head[:12]}, and the default branch has moved to {tip[:12]}."
        findings.append(Finding(catalogue.RELEASE_STALE, Outcome.BLOCKED, message, PREPARE_AGAIN))
    if paths:
        findings.append(holds_more(paths))
    if version not in changelog_of(change.head).versions:
        message = f"{changelog.NAME} has no heading for {version}, by which the release is found."
        findings.append(Finding(catalogue.RELEASE_UNPLANNED, Outcome.BLOCKED, message, "Put it back.", changelog.NAME))
    return Release(False, tuple(findings))


def unplanned(base: Tree, head: Tree, version: str) -> list[str]:
    """List the paths, other than the changelog's, that are not as a bump of the base would leave them."""
    from thin_kernel.stack.versions import VersionFiles, files_of  # slow to import, and only a release needs it

    planned = VersionFiles.find(files_of(base), block_in_tree(base).profile.version_file).bumped(version)
    sides = {path: (old, new) for path, old, new in diff(base, head)}
    wrong = []
    for path in sorted({*sides, *planned}):
        old, new = sides.get(path, (None, None))
        if path == changelog_path(base) and new and new.is_file:
            continue
        if not (old and new and old.mode == new.mode and head.read(path) == planned.get(path)):
            wrong.append(path)
    return wrong


def holds_more(paths: list[str]) -> Finding:
    message = f"A release holds its version and its notes, and this one differs from that in {listed(paths)}."
    remedy = "Undo that on the release branch. Other work needs a pull request of its own."
    return Finding(catalogue.RELEASE_UNPLANNED, Outcome.BLOCKED, message, remedy, paths[0])


def changelog_path(tree: Tree) -> str:
    return tree.target(changelog.path_among(tree.entries))


def changelog_of(tree: Tree) -> changelog.Changelog:
    return changelog.Changelog(tree.read(changelog_path(tree)))
