"""The findings of the area "Running a command"."""

from thin_kernel.findings import Outcome
from thin_kernel.findings.declaration import Area

COMMANDS_AREA = Area("Running a command")

USAGE = COMMANDS_AREA.declare("usage", Outcome.ERROR, explanation="A wrong flag or argument", remedy="See `--help`")
NOT_A_REPOSITORY = COMMANDS_AREA.declare(
    "not-a-repository", Outcome.ERROR, explanation="No git repository", remedy="Use `--repo`"
)
GIT_MISSING = COMMANDS_AREA.declare(
    "git-missing", Outcome.ERROR, explanation="git is absent, or refused", remedy="Mend what it reports"
)
GIT_FAILED = COMMANDS_AREA.declare(
    "git-failed", Outcome.ERROR, explanation="git is absent, or refused", remedy="Mend what it reports"
)
UNKNOWN_REF = COMMANDS_AREA.declare(
    "unknown-ref",
    Outcome.ERROR,
    explanation="The change cannot be found",
    remedy="Fetch, deepen the clone, or pass `--base`",
)
UNKNOWN_BASE = COMMANDS_AREA.declare(
    "unknown-base",
    Outcome.ERROR,
    explanation="The change cannot be found",
    remedy="Fetch, deepen the clone, or pass `--base`",
)
NO_MERGE_BASE = COMMANDS_AREA.declare(
    "no-merge-base",
    Outcome.ERROR,
    explanation="The change cannot be found",
    remedy="Fetch, deepen the clone, or pass `--base`",
)
NO_EVENT = COMMANDS_AREA.declare(
    "no-event", Outcome.ERROR, explanation="`--pull-request` outside Actions", remedy="Drop the flag"
)
FETCH_FAILED = COMMANDS_AREA.declare(
    "fetch-failed", Outcome.ERROR, explanation="The commits cannot be fetched", remedy="Give the token `contents: read`"
)
INTERRUPTED = COMMANDS_AREA.declare(
    "interrupted", Outcome.ERROR, explanation="Ctrl-C or a signal", remedy="Run it again"
)
SYSTEM_ERROR = COMMANDS_AREA.declare(
    "system-error", Outcome.ERROR, explanation="The operating system refused", remedy="Mend what it reports"
)
INTERNAL_ERROR = COMMANDS_AREA.declare(
    "internal-error", Outcome.ERROR, explanation="A fault in the kernel", remedy="Report it"
)
DEMO_FAILED = COMMANDS_AREA.declare(
    "demo-failed", Outcome.ERROR, explanation="A fault in the kernel", remedy="Report it"
)
NOTHING_COMMITTED = COMMANDS_AREA.declare(
    "nothing-committed", Outcome.BLOCKED, explanation="All of the work is uncommitted", remedy="Commit it"
)
UNCOMMITTED_CHANGES = COMMANDS_AREA.declare(
    "uncommitted-changes", Outcome.NOTE, Outcome.BLOCKED, explanation="Some files were not judged", remedy="Commit them"
)
REPLAY_SHALLOW = COMMANDS_AREA.declare(
    "replay-shallow", Outcome.NOTE, explanation="The history is cut short", remedy="`git fetch --unshallow`"
)
