"""The conventional commit types, and what each means to branch names, the proof, squashes and releases."""

from typing import Literal, NamedTuple


class CommitType(NamedTuple):
    """This is one row of the table of commit types.

    `names_branches` says that a branch may begin with the type. `preserves_behaviour` says that the type claims no
    change in behaviour, which the proof then checks. `bump` is the release that the type calls for unless it is
    breaking, and `heading` is its group in the release notes.
    """

    names_branches: bool = False
    preserves_behaviour: bool = False
    bump: Literal["minor", "patch"] = "patch"
    heading: str = "Maintenance"


# The strongest type comes first: a squash takes the first one that its title or any of its commits has.
COMMIT_TYPES = {
    "feat": CommitType(names_branches=True, bump="minor", heading="Features"),
    "fix": CommitType(names_branches=True, heading="Fixes"),
    "perf": CommitType(names_branches=True, preserves_behaviour=True, heading="Performance"),
    "revert": CommitType(heading="Reverts"),
    "refactor": CommitType(names_branches=True, preserves_behaviour=True),
    "deps": CommitType(),
    "build": CommitType(names_branches=True, preserves_behaviour=True),
    "chore": CommitType(names_branches=True, preserves_behaviour=True),
    "ci": CommitType(names_branches=True),
    "style": CommitType(preserves_behaviour=True),
    "test": CommitType(names_branches=True),
    "docs": CommitType(names_branches=True, heading="Documentation"),
}
BRANCH_TYPES = tuple(name for name, row in COMMIT_TYPES.items() if row.names_branches)
PRESERVING_TYPES = tuple(name for name, row in COMMIT_TYPES.items() if row.preserves_behaviour)
