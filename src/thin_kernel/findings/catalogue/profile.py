"""Findings about the Profile, which holds a repository's settings."""

from thin_kernel.findings import Outcome
from thin_kernel.findings.declaration import Area

PROFILE_AREA = Area(
    "Profile", "The [Profile](profile.md) is the block of `AGENTS.md` that holds a repository's settings."
)

PROFILE_INVALID = PROFILE_AREA.declare(
    "profile-invalid",
    (Outcome.ERROR, Outcome.BLOCKED, Outcome.NOTE),
    explanation="A Profile setting has a bad value, or `AGENTS.md` cannot be read. This blocks a change that brings "
    "the fault, and is an error when the base has it.",
    remedy="Correct the line that the finding names.",
)
PROFILE_FROM_HEAD = PROFILE_AREA.declare(
    "profile-from-head",
    (Outcome.WAITING, Outcome.NOTE),
    explanation="The base's Profile could not be used, so the change was judged under the Profile that the change "
    "itself brings.",
    remedy="Ask a person to approve the change, since a change cannot approve its own rules.",
)
PROFILE_UNKNOWN_KEY = PROFILE_AREA.declare(
    "profile-unknown-key",
    (Outcome.NOTE,),
    explanation="A line of the Profile names a key that does not exist, so the line has no effect.",
    remedy="Correct the key. The finding names the nearest one.",
)
PROFILE_EMPTY = PROFILE_AREA.declare(
    "profile-empty",
    (Outcome.NOTE,),
    explanation="The Profile block is there, and sets nothing.",
    remedy="Write each setting as a list item, outside any code fence.",
)
PROFILE_NOT_IN_FORCE = PROFILE_AREA.declare(
    "profile-not-in-force",
    (Outcome.NOTE,),
    explanation="The Profile in your working tree differs from the base's, and the base's is the one in force.",
    remedy="Try yours with `--profile AGENTS.md`. It takes effect once it has merged.",
)
PROFILE_IDLE_EXEMPTION = PROFILE_AREA.declare(
    "profile-idle-exemption",
    (Outcome.NOTE,),
    explanation="`risk exemptions` names `policy`, `secrets` or `declared`, which always need a person.",
    remedy="Remove that entry, since it has no effect.",
)
