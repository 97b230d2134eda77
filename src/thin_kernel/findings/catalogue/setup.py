"""The findings of the area "Set-up and doctor"."""

from thin_kernel.findings import Outcome
from thin_kernel.findings.declaration import Area

SETUP_AREA = Area("Set-up and doctor")

SETUP_UNCONFIRMED = SETUP_AREA.declare(
    "setup-unconfirmed",
    Outcome.WAITING,
    explanation="Nobody confirmed the Profile",
    remedy="Read it, then pass `--yes`",
)
RULESET_TOO_EARLY = SETUP_AREA.declare(
    "ruleset-too-early", Outcome.WAITING, explanation="The judge has not posted yet", remedy="Open a pull request first"
)
SETUP_OFFLINE = SETUP_AREA.declare(
    "setup-offline", Outcome.NOTE, explanation="GitHub could not be asked", remedy="Run it again with a token"
)
SETUP_UNPINNED = SETUP_AREA.declare(
    "setup-unpinned", Outcome.NOTE, explanation="GitHub could not be asked", remedy="Run it again with a token"
)
SETUP_NO_TESTS = SETUP_AREA.declare(
    "setup-no-tests",
    Outcome.NOTE,
    explanation="No runner was found; the proof has a job of your own",
    remedy="Set `test command`; add your steps",
)
SETUP_OWN_JOB = SETUP_AREA.declare(
    "setup-own-job",
    Outcome.NOTE,
    explanation="No runner was found; the proof has a job of your own",
    remedy="Set `test command`; add your steps",
)
PUSH_WORKFLOWS_SKIPPED = SETUP_AREA.declare(
    "push-workflows-skipped",
    Outcome.NOTE,
    explanation="Auto merge will not start these workflows",
    remedy="Merge as an App",
)
DOCTOR_GIT = SETUP_AREA.declare(
    "doctor-git", Outcome.BLOCKED, explanation="That [check](adoption.md#doctor) missed", remedy="Each gives its own"
)
DOCTOR_GITHUB = SETUP_AREA.declare(
    "doctor-github", Outcome.BLOCKED, explanation="That [check](adoption.md#doctor) missed", remedy="Each gives its own"
)
DOCTOR_PROFILE = SETUP_AREA.declare(
    "doctor-profile",
    Outcome.BLOCKED,
    explanation="That [check](adoption.md#doctor) missed",
    remedy="Each gives its own",
)
DOCTOR_TESTS = SETUP_AREA.declare(
    "doctor-tests", Outcome.BLOCKED, explanation="That [check](adoption.md#doctor) missed", remedy="Each gives its own"
)
DOCTOR_CI = SETUP_AREA.declare(
    "doctor-ci", Outcome.BLOCKED, explanation="That [check](adoption.md#doctor) missed", remedy="Each gives its own"
)
DOCTOR_WORKFLOWS = SETUP_AREA.declare(
    "doctor-workflows",
    Outcome.BLOCKED,
    explanation="That [check](adoption.md#doctor) missed",
    remedy="Each gives its own",
)
DOCTOR_PROTECTION = SETUP_AREA.declare(
    "doctor-protection",
    Outcome.BLOCKED,
    explanation="That [check](adoption.md#doctor) missed",
    remedy="Each gives its own",
)
DOCTOR_RELEASE = SETUP_AREA.declare(
    "doctor-release",
    Outcome.BLOCKED,
    explanation="That [check](adoption.md#doctor) missed",
    remedy="Each gives its own",
)
DOCTOR_SOLO_MAINTAINER = SETUP_AREA.declare(
    "doctor-solo-maintainer",
    Outcome.NOTE,
    explanation="A weaker setting; protection that the token cannot see",
    remedy="",
)
DOCTOR_PROTECTION_UNKNOWN = SETUP_AREA.declare(
    "doctor-protection-unknown",
    Outcome.NOTE,
    explanation="A weaker setting; protection that the token cannot see",
    remedy="",
)
