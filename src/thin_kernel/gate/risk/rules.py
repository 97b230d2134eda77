"""Risk in what a change does to the rules that judge it, and in what the team's own rules single out."""

from collections.abc import Iterator

from thin_kernel.gate.policy import Policy
from thin_kernel.gate.risk.model import Hazard
from thin_kernel.profile.globs import path_matcher
from thin_kernel.profile.lines import PROFILE_PATH
from thin_kernel.stack.scripts import edits_manifest_scripts, named_scripts
from thin_kernel.tdd.change import Change


def under_policy(change: Change, policy: Policy) -> Iterator[Hazard]:
    profile = policy.settings.profile
    if policy.edits_block:
        yield Hazard("policy", "It edits the Project Profile.", PROFILE_PATH)
    for key in policy.redetected:
        yield Hazard("policy", f"It changes which `{key}` is detected.")
    scripts = {path for command in profile.commands for path in named_scripts(change.base, command)}
    is_custom = path_matcher(profile.risk_patterns)
    for path in (file.path for file in change.files):
        if path in scripts:
            yield Hazard("policy", "A Profile command runs it.", path)
        if is_custom(path):
            yield Hazard("custom", "It matches the Profile's `risk patterns`.", path)
        if any(edits_manifest_scripts(path, command, change.base, change.head) for command in profile.commands):
            yield Hazard("policy", "It edits a script that a Profile command runs.", path)
