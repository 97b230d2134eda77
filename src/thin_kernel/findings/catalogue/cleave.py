"""The findings of the area "Cleave"."""

from thin_kernel.findings import Outcome
from thin_kernel.findings.declaration import Area

CLEAVE_AREA = Area("Cleave")

PLAN_NOT_FOUND = CLEAVE_AREA.declare(
    "plan-not-found",
    Outcome.ERROR,
    explanation="There is no such plan, or it cannot be used",
    remedy="Correct what it names",
)
PLAN_INVALID = CLEAVE_AREA.declare(
    "plan-invalid",
    Outcome.ERROR,
    explanation="There is no such plan, or it cannot be used",
    remedy="Correct what it names",
)
PLAN_EMPTY = CLEAVE_AREA.declare(
    "plan-empty", Outcome.NOTE, explanation="There is nothing to split", remedy="Write tasks, or do it as one change"
)
CLEAVE_NOT_NEEDED = CLEAVE_AREA.declare(
    "cleave-not-needed",
    Outcome.NOTE,
    explanation="There is nothing to split",
    remedy="Write tasks, or do it as one change",
)
AGENT_MISSING = CLEAVE_AREA.declare(
    "agent-missing", Outcome.ERROR, explanation="The agent program is not on PATH", remedy="Install it"
)
CLEAVE_UNCONFIRMED = CLEAVE_AREA.declare(
    "cleave-unconfirmed",
    Outcome.WAITING,
    explanation="The plan, or a review, is for a person",
    remedy="`--yes`; `--resume --accept`",
)
CLEAVE_ESCALATED = CLEAVE_AREA.declare(
    "cleave-escalated",
    Outcome.WAITING,
    explanation="The plan, or a review, is for a person",
    remedy="`--yes`; `--resume --accept`",
)
CLEAVE_UNFINISHED = CLEAVE_AREA.declare(
    "cleave-unfinished", Outcome.BLOCKED, explanation="That run has begun already", remedy="`--resume`"
)
CLEAVE_NO_RUN = CLEAVE_AREA.declare(
    "cleave-no-run", Outcome.ERROR, explanation="There is nothing to resume", remedy="Start a run"
)
CLEAVE_CHILD_FAILED = CLEAVE_AREA.declare(
    "cleave-child-failed",
    Outcome.BLOCKED,
    explanation="A child did not finish, or does not fit the others",
    remedy="`--resume`",
)
CLEAVE_CONFLICT = CLEAVE_AREA.declare(
    "cleave-conflict",
    Outcome.BLOCKED,
    explanation="A child did not finish, or does not fit the others",
    remedy="`--resume`",
)
CLEAVE_INTERFACE = CLEAVE_AREA.declare(
    "cleave-interface",
    Outcome.BLOCKED,
    explanation="A child did not finish, or does not fit the others",
    remedy="`--resume`",
)
CLEAVE_NOT_LANDED = CLEAVE_AREA.declare(
    "cleave-not-landed",
    Outcome.BLOCKED,
    explanation="Your checkout cannot take the joined work",
    remedy="Make room, then `--resume`",
)
CLEAVE_PREREQUISITE = CLEAVE_AREA.declare(
    "cleave-prerequisite", Outcome.NOTE, explanation="A child did not start", remedy="Mend its prerequisite"
)
CLEAVE_OUT_OF_SCOPE = CLEAVE_AREA.declare(
    "cleave-out-of-scope", Outcome.NOTE, explanation="Children strayed, met or disagreed", remedy="Read the result"
)
CLEAVE_OVERLAP = CLEAVE_AREA.declare(
    "cleave-overlap", Outcome.NOTE, explanation="Children strayed, met or disagreed", remedy="Read the result"
)
CLEAVE_DECISIONS = CLEAVE_AREA.declare(
    "cleave-decisions", Outcome.NOTE, explanation="Children strayed, met or disagreed", remedy="Read the result"
)
CLEAVE_ASSUMPTION = CLEAVE_AREA.declare(
    "cleave-assumption", Outcome.NOTE, explanation="Children strayed, met or disagreed", remedy="Read the result"
)
CLEAVE_UNMAPPED = CLEAVE_AREA.declare(
    "cleave-unmapped", Outcome.NOTE, explanation="tasks.md does not match the work", remedy="Correct it"
)
CLEAVE_TASKS_DISAGREE = CLEAVE_AREA.declare(
    "cleave-tasks-disagree", Outcome.NOTE, explanation="tasks.md does not match the work", remedy="Correct it"
)
REVIEW_FINDING = CLEAVE_AREA.declare(
    "review-finding", Outcome.BLOCKED, Outcome.NOTE, explanation="The reviewer found a fault", remedy="Mend it"
)
REVIEW_SCENARIO = CLEAVE_AREA.declare(
    "review-scenario", Outcome.BLOCKED, Outcome.NOTE, explanation="The reviewer found a fault", remedy="Mend it"
)
REVIEW_UNREADABLE = CLEAVE_AREA.declare(
    "review-unreadable", Outcome.ERROR, explanation="Its answer is not the JSON asked for", remedy="Run it again"
)
