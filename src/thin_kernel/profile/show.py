"""What `kernel profile` reports."""

from pathlib import Path

from thin_kernel.findings import Finding, Outcome, Refusal, Verdict
from thin_kernel.git import refs
from thin_kernel.git.repository import Repository
from thin_kernel.git.trees import Tree
from thin_kernel.profile.block import PROFILE_PATH, Block, block_in_file, block_in_tree
from thin_kernel.profile.keys import Profile
from thin_kernel.profile.resolve import resolve


def profile_in_force(repo: Repository, base: str | None, trial: Path | None) -> Verdict:
    branch = base or refs.default_branch(repo)
    tip = Tree.of(repo, refs.resolve(repo, branch))
    block = block_in_file(trial) if trial else block_in_tree(tip)
    head = refs.find_commit(repo, "HEAD")
    settings = resolve(block, tip, Tree.of(repo, head) if head else tip)
    notes = list(block.notes)
    if not trial and not repo.bare and _on_disk(repo).typed != block.typed:
        message = f"The Profile in your working tree differs from that of {refs.short_name(branch)}, which is in force."
        remedy = f"Try yours with `--profile {PROFILE_PATH}`. It counts once it has merged."
        notes.append(Finding("profile-not-in-force", Outcome.NOTE, message, remedy, PROFILE_PATH))
    return Verdict(tuple(notes), {"profile": settings.described()})


def _on_disk(repo: Repository) -> Block:
    try:
        return block_in_file(repo.root / PROFILE_PATH)
    except Refusal as refusal:
        return Block(Profile(), typed=(("", refusal.finding.message),) if refusal.finding.line else ())
