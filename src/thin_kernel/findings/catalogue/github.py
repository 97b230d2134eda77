"""The findings of the area "GitHub"."""

from thin_kernel.findings import Outcome
from thin_kernel.findings.declaration import Area

GITHUB_AREA = Area("GitHub")

NO_GITHUB_REMOTE = GITHUB_AREA.declare(
    "no-github-remote", Outcome.ERROR, explanation="No repository, or no token", remedy="Add `origin`; set `GH_TOKEN`"
)
NO_TOKEN = GITHUB_AREA.declare(
    "no-token", Outcome.ERROR, explanation="No repository, or no token", remedy="Add `origin`; set `GH_TOKEN`"
)
GITHUB_DENIED = GITHUB_AREA.declare(
    "github-denied", Outcome.ERROR, explanation="401, 403 or 404", remedy="Give the token the right"
)
GITHUB_FAILED = GITHUB_AREA.declare(
    "github-failed", Outcome.ERROR, explanation="Any other fault", remedy="Run it again"
)
GITHUB_UNREACHABLE = GITHUB_AREA.declare(
    "github-unreachable", Outcome.ERROR, explanation="Any other fault", remedy="Run it again"
)
GITHUB_RATE_LIMITED = GITHUB_AREA.declare(
    "github-rate-limited", Outcome.ERROR, explanation="Any other fault", remedy="Run it again"
)
NO_WORK_BRANCH = GITHUB_AREA.declare(
    "no-work-branch", Outcome.BLOCKED, explanation="The default branch, or none, is checked out", remedy="Make a branch"
)
PUSH_REJECTED = GITHUB_AREA.declare(
    "push-rejected",
    Outcome.BLOCKED,
    explanation="The remote branch has other commits",
    remedy="`kernel sync`; after an amend or a rebase, push with `--force-with-lease`",
)
PUSH_FAILED = GITHUB_AREA.declare(
    "push-failed", Outcome.ERROR, explanation="git could not push", remedy="Mend what it reports"
)
SYNC_CONFLICT = GITHUB_AREA.declare(
    "sync-conflict", Outcome.BLOCKED, explanation="The merge has conflicts", remedy="Resolve, commit, `kernel sync`"
)
NO_PULL_REQUEST = GITHUB_AREA.declare(
    "no-pull-request",
    Outcome.BLOCKED,
    explanation="There is nothing to merge for this commit",
    remedy="`kernel submit`",
)
NOT_PUSHED = GITHUB_AREA.declare(
    "not-pushed", Outcome.BLOCKED, explanation="There is nothing to merge for this commit", remedy="`kernel submit`"
)
