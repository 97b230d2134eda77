"""Whose approval a change needs: the Profile's `approvers` for its paths, and `required approvals`."""

from collections.abc import Callable, Collection, Iterable, Iterator, Sequence
from dataclasses import dataclass
from typing import Self

from thin_kernel.findings import Finding, Outcome, catalogue, listed
from thin_kernel.git.trees import Tree
from thin_kernel.profile.approvers import CODEOWNERS
from thin_kernel.profile.globs import path_matcher
from thin_kernel.profile.keys import Profile

MembersOf = Callable[[str], frozenset[str] | None]
_Rule = tuple[Callable[[str], bool], tuple[str, ...]]

_MOST_NEEDS = 10
_CODEOWNERS_PATHS = (".github/CODEOWNERS", "CODEOWNERS", "docs/CODEOWNERS")  # GitHub reads the first that exists


@dataclass(frozen=True)
class ReviewPolicy:
    """Each set of `owners` must give one approval, for the paths listed with it. `count` people must approve in all."""

    owners: dict[tuple[str, ...], list[str]]
    count: int
    members_of: MembersOf

    @classmethod
    def of(cls, profile: Profile, tip: Tree, paths: Iterable[str], members_of: MembersOf, *, is_high: bool) -> Self:
        """Read the rules from the base's tip. The last one that matches a path decides, as in CODEOWNERS."""
        stated = [_rule(glob, names.split()) for glob, _, names in (each.rpartition("=") for each in profile.approvers)]
        in_the_file = list(_codeowners(tip)) if any(CODEOWNERS in names for _, names in stated) else []
        owners: dict[tuple[str, ...], list[str]] = {}
        for path in paths if stated else ():
            named = _owners_of(path, stated)
            names = [
                name for each in named for name in (_owners_of(path, in_the_file) if each == CODEOWNERS else [each])
            ]
            if names:
                owners.setdefault(tuple(names), []).append(path)
        return cls(owners, profile.required_approvals if is_high else 1, members_of)

    def is_met_by(self, logins: Collection[str]) -> bool:
        return len(logins) >= self.count and not self._unmet(logins)

    def first_enough(self, logins: Sequence[str]) -> tuple[str, ...]:
        """Give the approvers up to the one with whom the policy was met, or none if it is not met."""
        return next((tuple(logins[:end]) for end in range(1, len(logins) + 1) if self.is_met_by(logins[:end])), ())

    def still_needed(self, logins: Collection[str]) -> Iterator[Finding]:
        """Say who has yet to approve, unless any one writer would do."""
        unmet = self._unmet(logins)
        needs = [f"{' or '.join(names)} for {listed(self.owners[names], 3)}" for names in unmet]
        if self.count > max(len(logins), 1):
            needs.append(f"{self.count} approvals in all, since it is high risk")
        if needs:
            so_far = f" Approved so far by {listed(logins)}." if logins else ""
            more = f"; and {len(needs) - _MOST_NEEDS} more" if len(needs) > _MOST_NEEDS else ""
            message = f"It still needs {'; and '.join(needs[:_MOST_NEEDS])}{more}.{so_far}"
            yield Finding(catalogue.APPROVAL_NEEDED, Outcome.NOTE, message, "Ask them to review this head.")
        teams = dict.fromkeys(name for names in unmet for name in names if "/" in name)
        if hidden := [team for team in teams if self.members_of(team[1:]) is None]:
            message = f"This token cannot read {listed(hidden)}, so the members' approvals do not count."
            remedy = (
                "Check the team's name, and give the judge and the merge a `team-token` that may read the "
                "organisation's members. Or name the people in `approvers`."
            )
            yield Finding(catalogue.APPROVERS_UNREAD, Outcome.NOTE, message, remedy)

    def _unmet(self, logins: Collection[str]) -> list[tuple[str, ...]]:
        lowered = {login.lower() for login in logins}
        return [names for names in self.owners if not any(self._includes(name, lowered) for name in names)]

    def _includes(self, owner: str, logins: set[str]) -> bool:
        if "/" not in owner:
            return owner.startswith("@") and owner[1:].lower() in logins
        return bool(logins) and not logins.isdisjoint(self.members_of(owner[1:]) or ())


def _rule(glob: str, names: Sequence[str]) -> _Rule:
    return path_matcher([glob]), tuple(names)


def _owners_of(path: str, rules: Sequence[_Rule]) -> tuple[str, ...]:
    return next((names for matches, names in reversed(rules) if matches(path)), ())


def _codeowners(tip: Tree) -> Iterator[_Rule]:
    """Read CODEOWNERS. An owner who is given by email address stays listed, and matches nobody."""
    path = next((path for path in _CODEOWNERS_PATHS if path in tip), _CODEOWNERS_PATHS[0])
    for line in tip.text(path).splitlines():
        words = [word.replace("\0", " ") for word in line.replace("\\ ", "\0").partition("#")[0].split()]
        if words and not words[0].startswith("!"):
            yield _rule(words[0], words[1:])
