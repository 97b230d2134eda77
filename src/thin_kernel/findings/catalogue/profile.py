"""The findings of the area "Profile"."""

from thin_kernel.findings import Outcome
from thin_kernel.findings.declaration import Area

PROFILE_AREA = Area("Profile")

PROFILE_INVALID = PROFILE_AREA.declare(
    "profile-invalid",
    Outcome.ERROR,
    Outcome.BLOCKED,
    explanation="A bad value, or a file that cannot be read",
    remedy="Correct the line",
)
PROFILE_FROM_HEAD = PROFILE_AREA.declare(
    "profile-from-head",
    Outcome.WAITING,
    explanation="The change was judged under its own Profile",
    remedy="A person decides",
)
PROFILE_UNKNOWN_KEY = PROFILE_AREA.declare(
    "profile-unknown-key", Outcome.NOTE, explanation="A line, or the block, has no effect", remedy="Correct it"
)
PROFILE_EMPTY = PROFILE_AREA.declare(
    "profile-empty", Outcome.NOTE, explanation="A line, or the block, has no effect", remedy="Correct it"
)
PROFILE_NOT_IN_FORCE = PROFILE_AREA.declare(
    "profile-not-in-force",
    Outcome.NOTE,
    explanation="The working tree's Profile is not the base's",
    remedy="Try it with `--profile`",
)
