"""What `kernel profile` reports."""

from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path

from thin_kernel.findings import Finding, Outcome, Refusal, catalogue
from thin_kernel.git import refs
from thin_kernel.git.repository import Repository
from thin_kernel.git.trees import Tree
from thin_kernel.profile.block import ProfileBlock, block_in_file, block_in_tree
from thin_kernel.profile.keys import KEYS, Profile
from thin_kernel.profile.lines import PROFILE_PATH
from thin_kernel.profile.resolve import resolve
from thin_kernel.profile.tags import TagFormat, tag_format, tag_names
from thin_kernel.results.gate import ProfileResult, SettingInForce
from thin_kernel.stack.versions import VersionFiles, files_of
from thin_kernel.stack.workflows import own_workflows, release_candidate


def profile_in_force(repo: Repository, base: str | None, trial: Path | None) -> ProfileResult:
    branch = base or refs.default_branch(repo)
    tip = Tree.of(repo, refs.resolve(repo, branch))
    block = block_in_file(trial) if trial else block_in_tree(tip)
    head = refs.find_commit(repo, "HEAD")
    settings = resolve(block, tip, Tree.of(repo, head) if head else tip)
    notes = list(block.notes)
    if not trial and not repo.bare and _on_disk(repo).typed != block.typed:
        message = f"The Profile in your working tree differs from that of {refs.short_name(branch)}, which is in force."
        remedy = f"Try yours with `--profile {PROFILE_PATH}`. It counts once it has merged."
        notes.append(Finding(catalogue.PROFILE_NOT_IN_FORCE, Outcome.NOTE, message, remedy, PROFILE_PATH))
    in_force = {key: SettingInForce(settings.value(key), settings.origin(key)) for key in KEYS}
    for key, value in _for_releases(tip, settings.profile):
        if value and settings.origin(key) == "default":
            in_force[key] = SettingInForce(value, "detected")
    return ProfileResult(tuple(notes), in_force)


def _for_releases(tip: Tree, profile: Profile) -> Iterator[tuple[str, object]]:
    """Detect the settings that only releases use. The gate has no need of them, so `resolve` leaves them out."""
    with suppress(Refusal):
        found = VersionFiles.find(files_of(tip), profile.version_file)
        yield "version file", found.locations and found.entries
    with suppress(Refusal):
        format = tag_format(tip, tag_names(tip.repo))
        yield "tag format", format != TagFormat() and format.text
    workflow = release_candidate(own_workflows(tip))
    yield "release workflow", workflow and workflow.path


def _on_disk(repo: Repository) -> ProfileBlock:
    try:
        return block_in_file(repo.root / PROFILE_PATH)
    except Refusal as refusal:
        return ProfileBlock(Profile(), typed=(("", refusal.finding.message),) if refusal.finding.line else ())
