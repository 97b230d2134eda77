"""The Profile that judges a change, and what the change itself does to it."""

from dataclasses import dataclass, replace
from pathlib import Path

from thin_kernel.findings import Finding, Outcome, Refusal, catalogue
from thin_kernel.git.trees import Tree
from thin_kernel.profile.block import ProfileBlock, block_in_file, block_in_tree
from thin_kernel.profile.keys import Profile
from thin_kernel.profile.lines import PROFILE_PATH
from thin_kernel.profile.resolve import Settings, resolve
from thin_kernel.stack.detect import detect, installs_the_same


@dataclass(frozen=True)
class Policy:
    """This is the Profile that judges a change.

    `settings` come from the tip of the base branch, unless that cannot be read and the change mends it.
    """

    settings: Settings
    proposed: Settings | None  # head's, when the change edits the block or what is detected
    edits_block: bool
    redetected: tuple[str, ...]  # keys whose detected value the change alters
    findings: tuple[Finding, ...]
    trusted: Profile  # says who may approve and what may merge, so it is never the change's own


def read_policy(tip: Tree, base: Tree, head: Tree, trial: Path | ProfileBlock | None) -> Policy:
    """Read the policy for a change. `base` is the merge base. A `trial` file or block stands in for the tip's."""
    in_force = block_in_file(trial) if isinstance(trial, Path) else trial or _attempt(tip)
    edited = _edited_block(base, head)
    findings = list(in_force.notes) if isinstance(in_force, ProfileBlock) else []
    if isinstance(edited, Refusal):
        findings.append(replace(edited.finding, outcome=Outcome.BLOCKED))
    elif edited:
        findings = list(edited.notes)
    if isinstance(in_force, Refusal):
        if not isinstance(edited, ProfileBlock):
            remedy = "Correct it in a change of its own, which is then judged under the corrected Profile."
            raise Refusal(
                replace(in_force.finding, message=f"On the base branch: {in_force.finding.message}", next=remedy)
            )
        findings.append(under_heads_profile("cannot be read"))
        return Policy(resolve(edited, head), None, True, (), tuple(findings), Profile())
    if installs_the_same(base, head):
        tip = head if detect(tip) == detect(base) else tip
        base = head
    before, after = resolve(in_force, base, head), resolve(in_force, head, base)
    changed = tuple(key for key in sorted(before.detected | after.detected) if before.value(key) != after.value(key))
    proposed = after if changed else None
    if isinstance(edited, ProfileBlock):
        proposed = resolve(edited, head)
    settings = resolve(in_force, tip, head)
    return Policy(settings, None if trial else proposed, edited is not None, changed, tuple(findings), settings.profile)


def under_heads_profile(why: str) -> Finding:
    message = f"The base's Profile {why}, so the change was judged under its own."
    remedy = "Stop and tell a person: a change cannot approve its own rules."
    return Finding(catalogue.PROFILE_FROM_HEAD, Outcome.WAITING, message, remedy, PROFILE_PATH)


def _edited_block(base: Tree, head: Tree) -> ProfileBlock | Refusal | None:
    """Give head's block, or why it cannot be read. Give None when the change leaves the block alone."""
    if base.file(PROFILE_PATH) == head.file(PROFILE_PATH):
        return None
    before, after = _attempt(base), _attempt(head)
    if isinstance(before, ProfileBlock) and isinstance(after, ProfileBlock):
        return None if before.typed == after.typed else after
    return after


def _attempt(tree: Tree) -> ProfileBlock | Refusal:
    try:
        return block_in_tree(tree)
    except Refusal as refusal:
        return refusal
