"""A release PR: it holds the version and its notes and nothing else, so it needs a person and no proof."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from functools import lru_cache
from typing import TYPE_CHECKING

from thin_kernel.findings import Finding, Outcome, catalogue, listed
from thin_kernel.gate.branch import Branch
from thin_kernel.gate.changelogs import changelog_of, holds_notes
from thin_kernel.git.trees import Tree, diff
from thin_kernel.profile.block import block_in_tree
from thin_kernel.profile.keys import Profile
from thin_kernel.profile.tags import TagFormat, is_packages_branch
from thin_kernel.records.release import ReleaseRecord, release_commit_among
from thin_kernel.tdd.change import Change

if TYPE_CHECKING:
    from thin_kernel.stack.packages import Package

PREPARE_AGAIN = "Dispatch the release again, or run `kernel release prepare`."


@dataclass(frozen=True)
class Release:
    """This describes a release PR.

    `needs_proof` is for a branch that is named as a release's, and holds other work too.
    """

    needs_proof: bool
    findings: tuple[Finding, ...]


def is_release_branch(branch: Branch, profile: Profile) -> bool:
    has_packages = bool(profile.packages) and is_packages_branch(branch.name)
    return not branch.from_fork and (has_packages or _version_in(branch, profile) is not None)


def _version_in(branch: Branch, profile: Profile) -> str | None:
    formats = (TagFormat(profile.tag_format), TagFormat("{version}"))
    return next((str(version) for format in formats if (version := format.released_by(branch.name))), None)


def check_release(branch: Branch, change: Change, tip: str, profile: Profile) -> Release | None:
    if not is_release_branch(branch, profile):
        return None
    found, named = release_commit_among(change.commits, branch.name or ""), _version_in(branch, profile)
    versions = {"": named} if named else versions_in(found.records if found else ())
    what = listed((f"{package} {version}".strip() for package, version in versions.items()), 20) or "no package"
    remedy = "Stop and tell a person: they approve a release, and merge it themselves."
    findings = [Finding(catalogue.RELEASE_APPROVAL, Outcome.WAITING, f"This releases {what}.", remedy)]
    paths = unplanned(change.base, change.head, versions)
    if found is None:
        return Release(bool(paths), tuple(findings))
    if (planned := found.records[0].head) != tip:
        message = f"This was prepared at {planned[:12]}, and its base branch has moved to {tip[:12]}."
        findings.append(Finding(catalogue.RELEASE_STALE, Outcome.BLOCKED, message, PREPARE_AGAIN))
    if paths:
        findings.append(holds_more(paths))
    for package, folder in _folders(change.base, versions).items():
        if versions[package] not in (changelog := changelog_of(change.head, folder)).versions:
            message = f"{changelog.path} has no heading for {versions[package]}, by which the release is found."
            findings.append(
                Finding(catalogue.RELEASE_UNPLANNED, Outcome.BLOCKED, message, "Put it back.", changelog.path)
            )
    return Release(False, tuple(findings))


def versions_in(records: Iterable[ReleaseRecord]) -> dict[str, str]:
    """Give the versions by package. The version of the whole repository has an empty name."""
    return {record.package: record.release for record in records}


def planned_files(base: Tree, versions: Mapping[str, str]) -> dict[str, bytes]:
    """Give the new content of each file that holds one of these versions."""
    from thin_kernel.stack.packages import bumped_packages  # these are slow to import, and only a release needs them
    from thin_kernel.stack.versions import VersionFiles, files_of

    if "" in versions:
        return VersionFiles.find(files_of(base), block_in_tree(base).profile.version_file).bumped(versions[""])
    known = {name: versions[name] for name in _folders(base, versions)}
    return bumped_packages(files_of(base), _packages(base), known) if known else {}


def _folders(base: Tree, versions: Mapping[str, str]) -> dict[str, str]:
    return {"": ""} if "" in versions else {each.name: each.folder for each in _packages(base) if each.name in versions}


@lru_cache(maxsize=1)
def _packages(tree: Tree) -> "list[Package]":
    from thin_kernel.stack.packages import find_packages
    from thin_kernel.stack.versions import files_of

    globs = block_in_tree(tree).profile.packages
    return find_packages(files_of(tree), globs) if globs else []


def unplanned(base: Tree, head: Tree, versions: Mapping[str, str]) -> list[str]:
    """List the paths, other than the changelogs', that are not as a bump of the base would leave them."""
    planned = planned_files(base, versions)
    folders = _folders(base, versions).values()
    sides = {path: (old, new) for path, old, new in diff(base, head)}
    wrong = []
    for path in sorted({*sides, *planned}):
        old, new = sides.get(path, (None, None))
        if new and new.is_file and any(holds_notes(base, path, each) for each in folders if path.startswith(each)):
            continue
        if not (old and new and old.mode == new.mode and head.read(path) == planned.get(path)):
            wrong.append(path)
    return wrong


def holds_more(paths: list[str]) -> Finding:
    message = f"A release holds its version and its notes, and this one differs from that in {listed(paths)}."
    remedy = "Undo that on the release branch. Other work needs a pull request of its own."
    return Finding(catalogue.RELEASE_UNPLANNED, Outcome.BLOCKED, message, remedy, paths[0])
