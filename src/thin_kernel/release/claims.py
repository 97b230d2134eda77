"""Hold a release plan, which the commits' messages decide, against the code."""

from __future__ import annotations

from collections.abc import Iterator
from typing import TYPE_CHECKING

from semver import Version

from thin_kernel.findings import Finding, Outcome, Refusal, catalogue, listed
from thin_kernel.git.history import files_between
from thin_kernel.git.repository import Repository
from thin_kernel.git.trees import Tree
from thin_kernel.languages.base import languages
from thin_kernel.release.changes import MOST_DIFFS
from thin_kernel.release.stated import stated_files
from thin_kernel.release.version import first_version

if TYPE_CHECKING:
    from thin_kernel.release.plan import ReleasePlan


def doubts(repo: Repository, plan: ReleasePlan, of_the_package: str | None) -> list[Finding]:
    """List the notes for whoever approves a plan. Only the files inside `plan.folder` are looked at.

    `of_the_package` is the version that the files of the plan's package state.
    """
    head, last = Tree.of(repo, plan.head), plan.format.version(plan.previous_tag or "")
    found = [*_undiffed(plan), *_disputed(plan)]
    if plan.version and last and plan.bump != "major" and plan.version.major == last.major:
        found += _api_breaks(head, plan)
    if plan.version:
        for language in languages():
            found += language.tools.release_doubts(head, plan.folder, plan.version)
    if last and (in_files := of_the_package if plan.package else _version_in_files(head)):
        found += _out_of_step(in_files, plan, last)
    return found


def _undiffed(plan: ReleasePlan) -> Iterator[Finding]:
    if plan.changes.undiffed:
        message = (
            f"Only the newest {MOST_DIFFS:,} commits with no type are classified by their diffs, so the diffs of "
            f"{plan.changes.undiffed:,} more were not read."
        )
        yield Finding(catalogue.RELEASE_UNCHECKED, Outcome.NOTE, message, "Have a person classify those too.")


def _disputed(plan: ReleasePlan) -> Iterator[Finding]:
    if plan.changes.disputed and plan.bump != "major":
        squashes = listed(f"{sha[:12]} lists '{line[:100]}'" for sha, line in plan.changes.disputed.items())
        message = f"A squash holds a breaking commit, and its subject is not breaking: {squashes}."
        remedy = "A person decides: `SHA=breaking` if the break reaches users, or else the squash's own type."
        yield Finding(catalogue.RELEASE_SQUASHED_BREAK, Outcome.NOTE, message, remedy)


def _api_breaks(head: Tree, plan: ReleasePlan) -> Iterator[Finding]:
    # git takes a tag wherever it takes a tree, which spares each package a run of git to resolve it.
    released = Tree(head.repo, f"refs/tags/{plan.previous_tag}")
    files = files_between(head.repo, released.id, head.id, plan.folder)
    if any(file.old for file in files):
        from thin_kernel.release.api_breaks import api_breaks  # slow to import

        yield from api_breaks(plan, released, head, files)


def _out_of_step(in_files: str, plan: ReleasePlan, last: Version) -> Iterator[Finding]:
    """Report a tag that someone pushed by hand, or a version that someone raised by hand."""
    stated = first_version(in_files).finalize_version()
    if plan.version:
        is_ahead = stated > plan.version.finalize_version()
    else:  # a version such as 1.1.0-SNAPSHOT is meant to be ahead of the last release
        is_ahead = plan.bump == "none" and stated > last and in_files == str(stated)
    if is_ahead or stated < last.finalize_version():
        message = f"The version files say {in_files}, and the last release is taken to be {plan.previous_tag}."
        if is_ahead and plan.version:
            message += f" This release would take them down to {plan.version}."
        remedy = "If that tag was never released, have a person delete it. If the files are right, choose the version."
        yield Finding(catalogue.RELEASE_OUT_OF_STEP, Outcome.NOTE, message, remedy)


def _version_in_files(head: Tree) -> str | None:
    """Files that cannot be read, or that disagree, state no version here. `release prepare` refuses them."""
    from thin_kernel.stack.versions import VersionFiles, files_of  # slow to import

    stated = stated_files(head).version_file
    try:
        return VersionFiles.find(files_of(head), stated).current
    except Refusal:
        return None
