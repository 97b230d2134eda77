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
    explanation="The base branch has since changed files that the pull request also changes, code that it uses, "
    "or code that uses it. So the change must be tested again.",
    remedy="Run `kernel sync` on the branch, or choose 'Update branch' on GitHub.",
)
BASE_MERGED = MERGING_AREA.declare(
    "base-merged",
    (Outcome.BLOCKED, Outcome.WAITING, Outcome.NOTE),
    explanation="The pull request is stacked on a branch that has merged already, or that was given up. A merge into "
    "that branch would reach no other. It only waits if the branch may be meant to live on.",
    remedy="Run `kernel sync` on the branch. It takes the merged parent in, and gives the pull request its new base.",
)
VERDICT_UNCHANGED = MERGING_AREA.declare(
    "verdict-unchanged",
    (Outcome.NOTE, Outcome.WAITING, Outcome.BLOCKED),
    explanation="The end of a run woke the judge, and nothing that decides the verdict has changed. The finding has "
    "the outcome of the status that stands.",
    remedy="See the comment on the pull request. Comment `/kernel` to have it judged all the same.",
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
    remedy="Once the work is done, its author runs `kernel submit --ready` on its branch.",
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
MERGE_QUEUED = MERGING_AREA.declare(
    "merge-queued",
    (Outcome.NOTE,),
    explanation="The base branch has a merge queue, and the pull request is in it. It has not merged yet.",
    remedy="Wait for the queue. Run the command again to see whether it has merged.",
)
QUEUE_MEMBER_FAILED = MERGING_AREA.declare(
    "queue-member-failed",
    (Outcome.BLOCKED, Outcome.ERROR),
    explanation="A pull request in a merge queue's group no longer passes, for example because its approval was "
    "dismissed. GitHub takes it out of the queue.",
    remedy="Mend what the finding names, then run `kernel merge` to queue it again.",
)
QUEUE_GROUP_GONE = MERGING_AREA.declare(
    "queue-group-gone",
    (Outcome.NOTE,),
    explanation="The merge queue has dropped or rebuilt the group that a run tested, so there is nothing to judge.",
    remedy="Nothing. A group that takes its place is tested and judged by itself.",
)
SUITE_FAILING = MERGING_AREA.declare(
    "suite-failing",
    (Outcome.BLOCKED,),
    explanation="The whole suite fails, or cannot finish, on a merge queue's group or on the default branch.",
    remedy="Make the suite pass. `kernel suite` runs it on the commit that is checked out.",
)
SUITE_NOT_RUN = MERGING_AREA.declare(
    "suite-not-run",
    (Outcome.NOTE,),
    explanation="No test was run, because a merge queue's group changes only documentation, or the project has no "
    "test command.",
    remedy="If the project has tests, set `test command` in the Profile.",
)
