"""The branch check: is this a name that the kernel would have given?"""

import re
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass

from thin_kernel.findings import Finding, Outcome, Refusal, catalogue
from thin_kernel.gate.slug import MAX_LENGTH, branch_name, says_nothing, slug_of
from thin_kernel.profile.globs import name_matcher
from thin_kernel.syntax.commit_types import BRANCH_TYPES
from thin_kernel.syntax.commits import Message

_JOINT = r"(?:-|(?<=\d)\.(?=\d|x\b))"  # a hyphen, or a version's dot
_WELL_FORMED = re.compile(rf"(?:{'|'.join(BRANCH_TYPES)})/(?P<slug>[a-z0-9]+(?:{_JOINT}[a-z0-9]+)*)")
_NAMED_BY = {
    "a bot": r"(?:dependabot|renovate|mergify|all-contributors|changeset-release|create-pull-request)/.+"
    r"|(?:gh-readonly-queue/|release-please--|snyk-|pyup-|l10n_|weblate-).+|pre-commit-ci-update-config|imgbot",
    "a hosted agent": r"(?:copilot|claude|codex|cursor|devin|jules|openhands|opencode)/.+|jules[-_].+",
    "GitHub's revert button": r"revert-\d+-.+",
    "the kernel": r"(?:release|kernel|cleave)/.+",
}


@dataclass(frozen=True)
class Branch:
    """This is the branch whose name is checked. `name` is None for a detached head."""

    name: str | None
    is_default: bool = False
    from_fork: bool = False
    by_bot: bool = False


def check_branch(branch: Branch, team_patterns: Sequence[str], messages: Sequence[Message]) -> list[Finding]:
    """Check a branch's name. `messages` are the change's, oldest first; they serve to suggest a name."""
    if branch.name is None:
        return [
            _unchecked("Head is detached, so there is no branch name to check.", "Pass --branch NAME to check one.")
        ]
    shape = _WELL_FORMED.fullmatch(branch.name)
    well_formed = shape and len(shape["slug"]) <= MAX_LENGTH
    if shape and well_formed and not says_nothing(shape["slug"]):
        return []
    if excuse := _excuse(branch, branch.name, team_patterns):
        return [_unchecked(f"The name {branch.name} is not checked: {excuse}.", "Nothing to do.")]
    better = _suggestion(messages)
    remedy = (
        f"Rename it: `git branch -m {better}`."
        if better
        else 'Get a name from `kernel slug "<title>"`, then use `git branch -m`.'
    )
    if well_formed:
        return [
            Finding(
                catalogue.SLUG_MEANINGLESS,
                Outcome.BLOCKED,
                f"The name {branch.name} says nothing about the work.",
                remedy,
            )
        ]
    message = (
        f"The name {branch.name} is not {'|'.join(BRANCH_TYPES)}/<slug>, "
        f"where a slug is lower-case words joined by hyphens, within {MAX_LENGTH} characters."
    )
    return [Finding(catalogue.SLUG_MALFORMED, Outcome.BLOCKED, message, remedy)]


def is_named_as_work(name: str) -> bool:
    """Say whether a name is that of a branch which lives for one change, as the kernel or a hosted agent gives it."""
    return bool(_WELL_FORMED.fullmatch(name) or re.fullmatch(_NAMED_BY["a hosted agent"], name))


def _excuse(branch: Branch, name: str, team_patterns: Sequence[str]) -> str | None:
    if branch.from_fork:
        return "it belongs to a fork"
    if branch.is_default:
        return "it is the default branch"
    if branch.by_bot:
        return "a bot chose it"
    if name_matcher(team_patterns)(name):
        return "it matches the Profile's `branch patterns`"
    return next((f"{who} chose it" for who, pattern in _NAMED_BY.items() if re.fullmatch(pattern, name)), None)


def _suggestion(messages: Sequence[Message]) -> str | None:
    for message in messages:
        title = message.subject.partition(":")[2] if message.type else message.subject
        type = message.type or "feat"
        with suppress(Refusal):
            return branch_name(type if type in BRANCH_TYPES else "chore", slug_of(title))
    return None


def _unchecked(message: str, next: str) -> Finding:
    return Finding(catalogue.SLUG_UNCHECKED, Outcome.NOTE, message, next)
