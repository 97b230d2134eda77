"""The findings of the area "Flows and Tasks"."""

from thin_kernel.findings import Outcome
from thin_kernel.findings.declaration import Area

FLOWS_AREA = Area("Flows and Tasks")

ROLE_DENIED = FLOWS_AREA.declare(
    "role-denied",
    Outcome.BLOCKED,
    explanation="The caller's role may not do this",
    remedy="Hand it to the role that may",
)
NO_FLOW = FLOWS_AREA.declare(
    "no-flow", Outcome.BLOCKED, explanation="The issue is not the kernel's", remedy="Name another, or create one"
)
NO_TASK = FLOWS_AREA.declare(
    "no-task", Outcome.BLOCKED, explanation="The issue is not the kernel's", remedy="Name another, or create one"
)
OLDER_TOOL = FLOWS_AREA.declare(
    "older-tool", Outcome.BLOCKED, explanation="The issue is not the kernel's", remedy="Name another, or create one"
)
RECORD_UNREADABLE = FLOWS_AREA.declare(
    "record-unreadable",
    Outcome.ERROR,
    explanation="A record was edited, or is from a later kernel",
    remedy="Undo the edit, or upgrade",
)
BRIEF_INVALID = FLOWS_AREA.declare(
    "brief-invalid",
    Outcome.BLOCKED,
    explanation="No goal or criterion, or one past a limit",
    remedy="Write it, or shorten it",
)
SLUG_TAKEN = FLOWS_AREA.declare(
    "slug-taken", Outcome.BLOCKED, explanation="An open Flow or Task has the name", remedy="Choose another title"
)
FLOW_UNCONFIRMED = FLOWS_AREA.declare(
    "flow-unconfirmed",
    Outcome.WAITING,
    explanation="It is a person's decision",
    remedy="They [comment](flows.md#what-people-decide)",
)
FLOW_TAKEN = FLOWS_AREA.declare(
    "flow-taken",
    Outcome.WAITING,
    explanation="It is a person's decision",
    remedy="They [comment](flows.md#what-people-decide)",
)
CANCEL_UNCONFIRMED = FLOWS_AREA.declare(
    "cancel-unconfirmed",
    Outcome.WAITING,
    explanation="It is a person's decision",
    remedy="They [comment](flows.md#what-people-decide)",
)
TASK_STUCK = FLOWS_AREA.declare(
    "task-stuck",
    Outcome.WAITING,
    explanation="It is a person's decision",
    remedy="They [comment](flows.md#what-people-decide)",
)
FLOW_NEW_SCOPE = FLOWS_AREA.declare(
    "flow-new-scope", Outcome.BLOCKED, explanation="The work does not belong to this Flow", remedy="Open a new one"
)
FLOW_CLOSED = FLOWS_AREA.declare(
    "flow-closed", Outcome.BLOCKED, explanation="The work does not belong to this Flow", remedy="Open a new one"
)
FLOW_NOTHING_TO_CORRECT = FLOWS_AREA.declare(
    "flow-nothing-to-correct",
    Outcome.BLOCKED,
    explanation="The work does not belong to this Flow",
    remedy="Open a new one",
)
PLAN_NOT_STARTED = FLOWS_AREA.declare(
    "plan-not-started", Outcome.BLOCKED, explanation="The Flow is at another stage", remedy="See `kernel flow status`"
)
PLAN_NOT_MERGED = FLOWS_AREA.declare(
    "plan-not-merged", Outcome.BLOCKED, explanation="The Flow is at another stage", remedy="See `kernel flow status`"
)
PLAN_MERGED = FLOWS_AREA.declare(
    "plan-merged", Outcome.BLOCKED, explanation="The Flow is at another stage", remedy="See `kernel flow status`"
)
PLAN_NOT_DOCUMENTS = FLOWS_AREA.declare(
    "plan-not-documents",
    Outcome.BLOCKED,
    explanation="The plan changes more than documents",
    remedy="Leave that to a Task",
)
TASK_BAD_LINK = FLOWS_AREA.declare(
    "task-bad-link",
    Outcome.BLOCKED,
    explanation="A link is wrong, or it is not this Task's turn",
    remedy="See `kernel task next`",
)
TASK_PREREQUISITES = FLOWS_AREA.declare(
    "task-prerequisites",
    Outcome.BLOCKED,
    explanation="A link is wrong, or it is not this Task's turn",
    remedy="See `kernel task next`",
)
TASK_LIMIT = FLOWS_AREA.declare(
    "task-limit",
    Outcome.BLOCKED,
    explanation="A link is wrong, or it is not this Task's turn",
    remedy="See `kernel task next`",
)
TASK_NOT_STARTED = FLOWS_AREA.declare(
    "task-not-started", Outcome.BLOCKED, explanation="The Task is not under way", remedy="Start it, or take another"
)
TASK_FINISHED = FLOWS_AREA.declare(
    "task-finished", Outcome.BLOCKED, explanation="The Task is not under way", remedy="Start it, or take another"
)
CHECKPOINT_NOT_RED = FLOWS_AREA.declare(
    "checkpoint-not-red",
    Outcome.BLOCKED,
    explanation="No test fails for missing behaviour",
    remedy="Write one that does",
)
CHECKPOINT_NO_RED = FLOWS_AREA.declare(
    "checkpoint-no-red", Outcome.BLOCKED, explanation="GREEN has no RED of these bytes", remedy="Run `kernel tdd red`"
)
CHECKPOINT_TESTS_CHANGED = FLOWS_AREA.declare(
    "checkpoint-tests-changed",
    Outcome.BLOCKED,
    explanation="GREEN has no RED of these bytes",
    remedy="Run `kernel tdd red`",
)
TASK_UNCOVERED = FLOWS_AREA.declare(
    "task-uncovered",
    Outcome.BLOCKED,
    explanation="The evidence is incomplete",
    remedy="Run the checkpoint that it names",
)
TASK_NO_REGRESSION = FLOWS_AREA.declare(
    "task-no-regression",
    Outcome.BLOCKED,
    explanation="The evidence is incomplete",
    remedy="Run the checkpoint that it names",
)
TASK_BRANCH = FLOWS_AREA.declare(
    "task-branch", Outcome.BLOCKED, explanation="A Flow's work went around its own submit", remedy="Run that submit"
)
TASK_NOT_SUBMITTED = FLOWS_AREA.declare(
    "task-not-submitted",
    Outcome.BLOCKED,
    explanation="A Flow's work went around its own submit",
    remedy="Run that submit",
)
PLAN_RISK_UNDECLARED = FLOWS_AREA.declare(
    "plan-risk-undeclared",
    Outcome.BLOCKED,
    explanation="A Flow's work went around its own submit",
    remedy="Run that submit",
)
TASK_UNCHANGED = FLOWS_AREA.declare(
    "task-unchanged", Outcome.BLOCKED, explanation="What failed or was blocked is submitted again", remedy="Mend it"
)
CALLED_OFF = FLOWS_AREA.declare(
    "called-off", Outcome.BLOCKED, explanation="A person has commented `/kernel cancel`", remedy="Run the cancel"
)
BRANCH_REUSED = FLOWS_AREA.declare(
    "branch-reused",
    Outcome.NOTE,
    explanation="A new Task's branch has earlier commits",
    remedy="Build on them, or revert them",
)
REVIEW_TOO_EARLY = FLOWS_AREA.declare(
    "review-too-early", Outcome.WAITING, explanation="CI is not done", remedy="Run it again later"
)
REVIEW_STALE = FLOWS_AREA.declare(
    "review-stale",
    Outcome.BLOCKED,
    explanation="This head has no passing review",
    remedy="Review it, or mend what blocks",
)
TASK_UNREVIEWED = FLOWS_AREA.declare(
    "task-unreviewed",
    Outcome.BLOCKED,
    explanation="This head has no passing review",
    remedy="Review it, or mend what blocks",
)
TASK_REVIEW_BLOCKS = FLOWS_AREA.declare(
    "task-review-blocks",
    Outcome.BLOCKED,
    explanation="This head has no passing review",
    remedy="Review it, or mend what blocks",
)
WORKTREE_DIRTY = FLOWS_AREA.declare(
    "worktree-dirty", Outcome.BLOCKED, explanation="Going on would lose work", remedy="Commit it, or move it"
)
WORKTREE_UNMERGED = FLOWS_AREA.declare(
    "worktree-unmerged", Outcome.BLOCKED, explanation="Going on would lose work", remedy="Commit it, or move it"
)
WORKTREE_TAKEN = FLOWS_AREA.declare(
    "worktree-taken", Outcome.BLOCKED, explanation="Going on would lose work", remedy="Commit it, or move it"
)
FLOW_UNFINISHED = FLOWS_AREA.declare(
    "flow-unfinished",
    Outcome.BLOCKED,
    explanation="The Flow cannot close yet",
    remedy="Finish its Tasks, then verify on the default branch",
)
FLOW_UNVERIFIED = FLOWS_AREA.declare(
    "flow-unverified",
    Outcome.BLOCKED,
    explanation="The Flow cannot close yet",
    remedy="Finish its Tasks, then verify on the default branch",
)
FLOW_WRONG_COMMIT = FLOWS_AREA.declare(
    "flow-wrong-commit",
    Outcome.BLOCKED,
    explanation="The Flow cannot close yet",
    remedy="Finish its Tasks, then verify on the default branch",
)
FLOW_CRITERION_FAILS = FLOWS_AREA.declare(
    "flow-criterion-fails", Outcome.BLOCKED, explanation="A criterion does not hold", remedy="Create a Task for it"
)
