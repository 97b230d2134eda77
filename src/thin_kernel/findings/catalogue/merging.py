"""Findings about judging a pull request and merging it."""

from thin_kernel.findings import Outcome
from thin_kernel.findings.declaration import Area

MERGING_AREA = Area(
    "Judging and merging",
    "[The judge](merge-gate.md) posts a pull request's required status. It reads evidence, which is the record of "
    "the test runs that a separate workflow made.",
)

EVIDENCE_PENDING = MERGING_AREA.declare(
    "evidence-pending",
    (Outcome.WAITING,),
    explanation="The workflow that runs the tests for the judge is still running, or is held until a person allows "
    "it. No approval stands in for it.",
    remedy="Wait for the run, or have a person allow it.",
)
EVIDENCE_MISSING = MERGING_AREA.declare(
    "evidence-missing",
    (Outcome.ERROR,),
    explanation="No workflow run has left test results for this commit, or they have expired.",
    remedy="Re-run the evidence workflow. If none started, resolve any conflict with `kernel sync`.",
)
EVIDENCE_STALE = MERGING_AREA.declare(
    "evidence-stale",
    (Outcome.ERROR,),
    explanation="The recorded test results are for another commit, base or Profile than the one being judged.",
    remedy="Re-run the evidence workflow.",
)
EVIDENCE_INVALID = MERGING_AREA.declare(
    "evidence-invalid",
    (Outcome.ERROR,),
    explanation="The recorded test results cannot be read, or are over the size limit.",
    remedy="Re-run the evidence workflow.",
)
EVIDENCE_UNVERIFIED = MERGING_AREA.declare(
    "evidence-unverified",
    (Outcome.WAITING, Outcome.NOTE),
    explanation="The workflow that recorded the test results may differ from the base's, so the change could have "
    "forged them.",
    remedy="Ask a person to review the change and approve it.",
)
APPROVAL_IGNORED = MERGING_AREA.declare(
    "approval-ignored",
    (Outcome.NOTE,),
    explanation="Someone's approval, waiver or override does not count. The finding says whose it is, and why.",
    remedy="Have a person with write access approve the pull request's latest commit.",
)
APPROVAL_NEEDED = MERGING_AREA.declare(
    "approval-needed",
    (Outcome.NOTE,),
    explanation="The Profile's `approvers` or `required approvals` ask for more than any one writer's approval. The "
    "finding says who is still needed.",
    remedy="Ask them to review the pull request's latest commit.",
)
APPROVERS_UNREAD = MERGING_AREA.declare(
    "approvers-unread",
    (Outcome.NOTE,),
    explanation="A team must approve, and the token cannot list its members, so their approvals do not count. A "
    "workflow's own token can read no team.",
    remedy="Give the judge and the merge a `team-token` that may read the organisation's members, or name the people "
    "in `approvers`.",
)
FORK_APPROVAL = MERGING_AREA.declare(
    "fork-approval",
    (Outcome.WAITING, Outcome.NOTE),
    explanation="The pull request comes from a fork, and its author has no write access. A passing test shows only "
    "that the change does what its author wants.",
    remedy="Ask a person with write access to review the change and approve it.",
)
OVERRIDDEN = MERGING_AREA.declare(
    "overridden",
    (Outcome.NOTE,),
    explanation="An admin lifted the kernel's verdict for this head, with `/kernel override`. The finding names what "
    "was lifted, and the reason.",
    remedy="Mend what it lifted in a later change.",
)
APPROVALS_UNREAD = MERGING_AREA.declare(
    "approvals-unread",
    (Outcome.NOTE,),
    explanation="A workflow step could not read the pull request's approvals, so it counted none.",
    remedy="Give the job `pull-requests: read`.",
)
COMMENT_FAILED = MERGING_AREA.declare(
    "comment-failed",
    (Outcome.NOTE,),
    explanation="The judge could not write its comment. The status that it posted stands.",
    remedy="Unlock the conversation, or give the job `pull-requests: write`.",
)
BASE_CHANGED = MERGING_AREA.declare(
    "base-changed",
    (Outcome.BLOCKED,),
    explanation="The base branch has since changed files that the pull request also changes, so the change must be "
    "tested again.",
    remedy="Run `kernel sync` on the branch, or choose 'Update branch' on GitHub.",
)
PULL_REQUEST_CLOSED = MERGING_AREA.declare(
    "pull-request-closed",
    (Outcome.NOTE, Outcome.BLOCKED),
    explanation="The pull request is closed, or has merged already. This blocks only a merge.",
    remedy="Reopen the pull request, or start a new branch.",
)
PULL_REQUEST_CHANGING = MERGING_AREA.declare(
    "pull-request-changing",
    (Outcome.ERROR,),
    explanation="The pull request or its base changed during each of three judgements in a row.",
    remedy="Run the command again once the pushes have stopped.",
)
MERGE_NOT_AUTOMATIC = MERGING_AREA.declare(
    "merge-not-automatic",
    (Outcome.NOTE,),
    explanation="Auto merge does not take this pull request. The finding says why.",
    remedy="Merge it with `kernel merge`.",
)
MERGE_DRAFT = MERGING_AREA.declare(
    "merge-draft",
    (Outcome.BLOCKED,),
    explanation="The pull request is a draft.",
    remedy="Mark it ready for review.",
)
MERGE_CHANGES_REQUESTED = MERGING_AREA.declare(
    "merge-changes-requested",
    (Outcome.BLOCKED,),
    explanation="A reviewer has asked for changes.",
    remedy="Make the changes, and ask for another review.",
)
MERGE_CONFLICT = MERGING_AREA.declare(
    "merge-conflict",
    (Outcome.BLOCKED,),
    explanation="The pull request conflicts with its base branch.",
    remedy="Run `kernel sync` on the branch, and resolve the conflicts.",
)
MERGE_CHECK_FAILED = MERGING_AREA.declare(
    "merge-check-failed",
    (Outcome.BLOCKED,),
    explanation="One of the pull request's checks has failed.",
    remedy="Make the check pass.",
)
MERGE_CHECK_PENDING = MERGING_AREA.declare(
    "merge-check-pending",
    (Outcome.WAITING,),
    explanation="One of the pull request's checks has not succeeded yet.",
    remedy="Run the command again once the check has passed. If it will not run by itself, tell a person.",
)
MERGE_HEAD_MOVED = MERGING_AREA.declare(
    "merge-head-moved",
    (Outcome.WAITING,),
    explanation="A commit was pushed to the pull request while it was being merged.",
    remedy="Run the command again once the new commit is judged.",
)
MERGE_REFUSED = MERGING_AREA.declare(
    "merge-refused",
    (Outcome.WAITING,),
    explanation="GitHub refused the merge, usually because of a branch rule.",
    remedy="Meet the rule that the finding names, or tell a person.",
)
MERGE_RELEASE = MERGING_AREA.declare(
    "merge-release",
    (Outcome.WAITING,),
    explanation="The pull request is a release, and the kernel never merges one.",
    remedy="Ask a person to merge it on GitHub.",
)
MERGE_UNKNOWN = MERGING_AREA.declare(
    "merge-unknown",
    (Outcome.ERROR,),
    explanation="GitHub has not yet worked out whether the pull request can merge.",
    remedy="Run the command again in a minute.",
)
