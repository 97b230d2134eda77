"""Findings about the Profile, which holds a repository's settings."""

from thin_kernel.findings import Outcome
from thin_kernel.findings.declaration import AN_APPROVAL, Area, Example

PROFILE_AREA = Area(
    "Profile",
    "The [Profile](profile.md) is the block of `AGENTS.md` that holds a repository's settings.",
    summary="The settings in `AGENTS.md`",
)

PROFILE_INVALID = PROFILE_AREA.declare(
    "profile-invalid",
    (Outcome.ERROR, Outcome.BLOCKED, Outcome.NOTE),
    explanation="A Profile setting has a bad value, or `AGENTS.md` cannot be read. If the change introduces the "
    "fault, it is blocked. If the base branch has the fault already, this is an error until a change corrects it.",
    remedy="Correct the line that the finding names.",
    example=Example(
        before="""
            ## Project Profile
            - test timeout: a while
        """,
        after="""
            ## Project Profile
            - test timeout: 600
        """,
    ),
)
PROFILE_FROM_HEAD = PROFILE_AREA.declare(
    "profile-from-head",
    (Outcome.WAITING, Outcome.NOTE),
    explanation="The base branch's Profile cannot be read or cannot run the tests, so the change was tested with the "
    "Profile that it brings. A change could pass itself that way, so a person must approve it.",
    remedy="Ask a person to review the new Profile and approve the change.",
    example=Example(
        before="""
            # The change repairs the Profile in AGENTS.md.
            -- test timeout: a while
            +- test timeout: 600
        """,
        after=AN_APPROVAL,
    ),
)
PROFILE_UNKNOWN_KEY = PROFILE_AREA.declare(
    "profile-unknown-key",
    (Outcome.NOTE,),
    explanation="A line of the Profile names a key that does not exist, so the line has no effect.",
    remedy="Correct the key. The finding suggests the closest real one.",
    example=Example(
        before="""
            ## Project Profile
            - test comand: `pytest`
        """,
        after="""
            ## Project Profile
            - test command: `pytest`
        """,
    ),
)
PROFILE_EMPTY = PROFILE_AREA.declare(
    "profile-empty",
    (Outcome.NOTE,),
    explanation="`AGENTS.md` has the heading `Project Profile`, but no setting was found under it. A line in a code "
    "fence is not read as a setting.",
    remedy="Write each setting as a list item, outside any code fence.",
    example=Example(
        before="""
            ## Project Profile
            Run the tests with pytest.
        """,
        after="""
            ## Project Profile
            - test command: `pytest`
        """,
    ),
)
PROFILE_NOT_IN_FORCE = PROFILE_AREA.declare(
    "profile-not-in-force",
    (Outcome.NOTE,),
    explanation="You have edited the Profile, but the kernel uses the base branch's, so your edits have no effect yet.",
    remedy="Try yours with `--profile AGENTS.md`. It takes effect once it has merged.",
    example=Example(
        before="""
            # AGENTS.md has edits that have not merged.
            kernel profile
        """,
        after="kernel profile --profile AGENTS.md",
    ),
)
PROFILE_IDLE_EXEMPTION = PROFILE_AREA.declare(
    "profile-idle-exemption",
    (Outcome.NOTE,),
    explanation="The Profile's `risk exemptions` name `policy`, `secrets` or `declared`. Those categories of risk "
    "always need a person, and cannot be exempted.",
    remedy="Remove that entry, since it has no effect.",
    example=Example(
        before="""
            ## Project Profile
            - risk exemptions: `auth=jwt/text.py`, `secrets=.env`
        """,
        after="""
            ## Project Profile
            - risk exemptions: `auth=jwt/text.py`
        """,
    ),
)
