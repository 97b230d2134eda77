"""The findings of the area "Judging and merging"."""

from thin_kernel.findings import Outcome
from thin_kernel.findings.declaration import Area

MERGING_AREA = Area("Judging and merging")

EVIDENCE_PENDING = MERGING_AREA.declare(
    "evidence-pending", Outcome.WAITING, explanation="The evidence run is running or held", remedy="Wait, or allow it"
)
EVIDENCE_MISSING = MERGING_AREA.declare(
    "evidence-missing", Outcome.ERROR, explanation="There is none that fits", remedy="Re-run the evidence workflow"
)
EVIDENCE_STALE = MERGING_AREA.declare(
    "evidence-stale", Outcome.ERROR, explanation="There is none that fits", remedy="Re-run the evidence workflow"
)
EVIDENCE_INVALID = MERGING_AREA.declare(
    "evidence-invalid", Outcome.ERROR, explanation="There is none that fits", remedy="Re-run the evidence workflow"
)
EVIDENCE_UNVERIFIED = MERGING_AREA.declare(
    "evidence-unverified", Outcome.WAITING, explanation="Its workflow may not be the base's", remedy="A person decides"
)
APPROVAL_IGNORED = MERGING_AREA.declare(
    "approval-ignored", Outcome.NOTE, explanation="Whose act does not count, and why", remedy="Approve this head"
)
APPROVALS_UNREAD = MERGING_AREA.declare(
    "approvals-unread",
    Outcome.NOTE,
    explanation="A step could not read approvals",
    remedy="Give it `pull-requests: read`",
)
COMMENT_FAILED = MERGING_AREA.declare(
    "comment-failed",
    Outcome.NOTE,
    explanation="The judge could not write its comment. The status stands",
    remedy="Unlock the conversation, or give the job `pull-requests: write`",
)
BASE_CHANGED = MERGING_AREA.declare(
    "base-changed", Outcome.BLOCKED, explanation="The base has since changed the same files", remedy="`kernel sync`"
)
PULL_REQUEST_CLOSED = MERGING_AREA.declare(
    "pull-request-closed", Outcome.NOTE, Outcome.BLOCKED, explanation="It is closed", remedy="Reopen it"
)
PULL_REQUEST_CHANGING = MERGING_AREA.declare(
    "pull-request-changing",
    Outcome.ERROR,
    explanation="It changed under three judgements in a row",
    remedy="Run it again",
)
MERGE_NOT_AUTOMATIC = MERGING_AREA.declare(
    "merge-not-automatic", Outcome.NOTE, explanation="Auto merge does not take it", remedy=""
)
MERGE_DRAFT = MERGING_AREA.declare("merge-draft", Outcome.BLOCKED, explanation="What the id says", remedy="Mend it")
MERGE_CHANGES_REQUESTED = MERGING_AREA.declare(
    "merge-changes-requested", Outcome.BLOCKED, explanation="What the id says", remedy="Mend it"
)
MERGE_CONFLICT = MERGING_AREA.declare(
    "merge-conflict", Outcome.BLOCKED, explanation="What the id says", remedy="Mend it"
)
MERGE_CHECK_FAILED = MERGING_AREA.declare(
    "merge-check-failed", Outcome.BLOCKED, explanation="What the id says", remedy="Mend it"
)
MERGE_CHECK_PENDING = MERGING_AREA.declare(
    "merge-check-pending",
    Outcome.WAITING,
    explanation="A check is not green, the head moved, or a branch rule refused",
    remedy="Run it again later, or tell a person",
)
MERGE_HEAD_MOVED = MERGING_AREA.declare(
    "merge-head-moved",
    Outcome.WAITING,
    explanation="A check is not green, the head moved, or a branch rule refused",
    remedy="Run it again later, or tell a person",
)
MERGE_REFUSED = MERGING_AREA.declare(
    "merge-refused",
    Outcome.WAITING,
    explanation="A check is not green, the head moved, or a branch rule refused",
    remedy="Run it again later, or tell a person",
)
MERGE_RELEASE = MERGING_AREA.declare(
    "merge-release", Outcome.WAITING, explanation="It is a release PR", remedy="A person merges it"
)
MERGE_UNKNOWN = MERGING_AREA.declare(
    "merge-unknown", Outcome.ERROR, explanation="GitHub has not worked out whether it can merge", remedy="Run it again"
)
