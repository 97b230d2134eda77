"""`kernel release verify-tag`: the first job of the project's release workflow."""

from collections.abc import Iterator
from dataclasses import replace

from thin_kernel.findings import Finding, FindingId, Outcome, cannot_judge, catalogue, listed, worst
from thin_kernel.gate.changelogs import section_as_markdown
from thin_kernel.git import refs
from thin_kernel.git.merges import is_ancestor
from thin_kernel.git.trees import Tree
from thin_kernel.profile.block import block_in_tree
from thin_kernel.profile.tags import tag_names
from thin_kernel.release.context import ReleaseContext
from thin_kernel.release.latest import floating_tags, is_latest
from thin_kernel.release.merged import Merged, find_anywhere, flaws
from thin_kernel.results.release import ReleaseProgress, ReleaseStep, VerifyTagResult
from thin_kernel.stack.packages import disagreeing
from thin_kernel.stack.versions import VersionFiles, files_of

_REMEDY = "Publish nothing from it. Have a person delete the tag, and dispatch the release to get one that is approved."


def verify_tag(context: ReleaseContext, ref: str, built: str | None) -> VerifyTagResult:
    """Refuse a tag that is not an approved release.

    `ref` is a tag's name or a full ref. `built` is the commit that the workflow is about to publish.
    """
    tag = ref.removeprefix("refs/tags/")
    if tag.startswith("refs/"):
        remedy = "Start the release workflow at a release's tag, as `kernel release finish` does."
        return VerifyTagResult((Finding(catalogue.TAG_NOT_A_RELEASE, Outcome.BLOCKED, f"{ref} is not a tag.", remedy),))
    commit = context.tagged(tag)
    if commit is None:
        raise cannot_judge(catalogue.UNKNOWN_REF, f"GitHub has no tag called '{tag}'.", "Check its spelling.")
    context, merged = find_anywhere(context, tag)
    package = context.package_of(tag)
    format = context.format_of(package)
    version = format.version(tag)
    if version is None:
        finding = _refused(catalogue.TAG_NOT_A_RELEASE, f"{tag} is not a version in the format {format.text}.")
        return VerifyTagResult((finding,), ReleaseProgress(tag=tag, commit=commit))
    findings = [*_in_git(context, tag, commit, str(version), built), *_on_github(context, tag, commit, merged)]
    step: ReleaseStep | None = "verified" if worst(findings) is Outcome.PASS else None
    progress = ReleaseProgress(step, str(version), tag, commit)
    if merged:
        progress = replace(progress, pull_request=merged.pull.number, url=merged.pull.html_url)
    held, folder = format.versions(tag_names(context.repo)), package.folder if package else ""
    return VerifyTagResult(
        tuple(findings),
        progress,
        prerelease=bool(version.prerelease),
        latest=is_latest(version, held),
        floating_tags=floating_tags(version, held, format),
        package=package.name if package else None,
        notes=section_as_markdown(Tree.of(context.repo, commit), str(version), folder) if step else None,
        folder=package.folder or "." if package else None,
    )


def _in_git(context: ReleaseContext, tag: str, commit: str, version: str, built: str | None) -> Iterator[Finding]:
    if built and refs.find_commit(context.repo, built) != commit:
        yield _refused(catalogue.TAG_UNAPPROVED, f"This run is for {built[:12]}, and {tag} is on {commit[:12]}.")
    on_branch = is_ancestor(context.repo, commit, context.tip)
    if not on_branch:
        yield _refused(catalogue.TAG_OFF_BRANCH, f"{tag} is on {commit[:12]}, which {context.base} does not hold.")
    tree = Tree.of(context.repo, commit)
    if package := context.package_of(tag):
        locations = disagreeing(files_of(tree), package, version)
    else:
        stated = (block_in_tree(tree).profile if on_branch else context.profile).version_file
        locations = VersionFiles.find(files_of(tree), stated).disagreeing(version)
    if locations:
        places = listed(dict.fromkeys(f"{location.path} says {location.text}" for location in locations))
        yield _refused(catalogue.TAG_VERSION_DIFFERS, f"{tag} is for {version}, and {places}.")


def _on_github(context: ReleaseContext, tag: str, commit: str, merged: Merged | None) -> Iterator[Finding]:
    if merged is None:
        yield _refused(catalogue.TAG_UNAPPROVED, f"No release PR for {tag} has merged.")
    elif merged.commit != commit:
        yield _refused(
            catalogue.TAG_UNAPPROVED, f"{tag} is on {commit[:12]}, and its release PR made {merged.commit[:12]}."
        )
    else:
        yield from (
            each if each.outcome is Outcome.NOTE else replace(each, next=_REMEDY) for each in flaws(context, merged)
        )


def _refused(id: FindingId, message: str) -> Finding:
    return Finding(id, Outcome.BLOCKED, message, _REMEDY)
