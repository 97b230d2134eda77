"""Findings about Flows, their plans and their Tasks."""

from thin_kernel.findings import Outcome
from thin_kernel.findings.declaration import Area, Example

FLOWS_AREA = Area(
    "Flows and Tasks",
    "A [Flow](flows.md) is one goal with its acceptance criteria, kept as an issue. A Task is a sub-issue with one "
    "branch and one pull request. People give their decisions [by comment](flows.md#what-people-decide).",
    summary="Agents' work that is tracked on issues",
)
_ASK_FOR_A_COMMENT = "Ask a person to decide by a comment on the issue, which says how."

ROLE_DENIED = FLOWS_AREA.declare(
    "role-denied",
    (Outcome.BLOCKED,),
    explanation="The calling agent's role may not run this command.",
    remedy="Hand the work to the role that the finding names.",
)
NO_FLOW = FLOWS_AREA.declare(
    "no-flow",
    (Outcome.BLOCKED,),
    explanation="No Flow is open, or the issue that was named is not a Flow that the kernel made.",
    remedy="Name another issue, or start a Flow with `kernel flow create`.",
)
NO_TASK = FLOWS_AREA.declare(
    "no-task",
    (Outcome.BLOCKED,),
    explanation="The issue is not a Task that the kernel made, or no open Task has the branch that is checked out.",
    remedy="Name a Task that `kernel flow status` lists, or make one with `kernel task create`.",
)
OLDER_TOOL = FLOWS_AREA.declare(
    "older-tool",
    (Outcome.BLOCKED,),
    explanation="The issue or the text has the marker of an older tool, whose work the kernel neither migrates nor "
    "changes.",
    remedy="Finish the issue with that tool, or start a new Flow without the marker.",
)
RECORD_UNREADABLE = FLOWS_AREA.declare(
    "record-unreadable",
    (Outcome.ERROR,),
    explanation="The kernel keeps its state in HTML comments on issues, and in files under `.git`. One of these "
    "records was edited, or was written by a newer kernel.",
    remedy="Undo the edit, or upgrade the kernel. The finding says when a file can be deleted instead.",
)
BRIEF_INVALID = FLOWS_AREA.declare(
    "brief-invalid",
    (Outcome.BLOCKED,),
    explanation="A Flow or a Task lacks a goal or an acceptance criterion, would lose a criterion, or has text past "
    "a limit.",
    remedy="Write what is missing, or shorten what is too long.",
)
SLUG_TAKEN = FLOWS_AREA.declare(
    "slug-taken",
    (Outcome.BLOCKED,),
    explanation="An open Flow or Task has the same name already.",
    remedy="Choose another title, or go on with the one that is open.",
)
FLOW_UNCONFIRMED = FLOWS_AREA.declare(
    "flow-unconfirmed",
    (Outcome.WAITING,),
    explanation="No person has confirmed the Flow's goal and criteria as they stand.",
    remedy=_ASK_FOR_A_COMMENT,
)
FLOW_TAKEN = FLOWS_AREA.declare(
    "flow-taken",
    (Outcome.WAITING,),
    explanation="Another agent is working on this Flow, and only one may at a time.",
    remedy="Ask a person to agree by a comment on the issue, then run `kernel flow takeover`.",
)
CANCEL_UNCONFIRMED = FLOWS_AREA.declare(
    "cancel-unconfirmed",
    (Outcome.WAITING,),
    explanation="No person has agreed to cancel the Flow, to give up a Task's unmerged work, or to cancel the last "
    "Task that serves a criterion.",
    remedy=_ASK_FOR_A_COMMENT,
)
TASK_STUCK = FLOWS_AREA.declare(
    "task-stuck",
    (Outcome.WAITING,),
    explanation="The Task has failed too often to go on without a person. Other Tasks may go on.",
    remedy=_ASK_FOR_A_COMMENT,
)
FLOW_NEW_SCOPE = FLOWS_AREA.declare(
    "flow-new-scope",
    (Outcome.BLOCKED,),
    explanation="The Flow is confirmed, so another goal or a further criterion is new scope.",
    remedy="Open another Flow for it with `kernel flow create`.",
)
FLOW_CLOSED = FLOWS_AREA.declare(
    "flow-closed",
    (Outcome.BLOCKED,),
    explanation="The Flow is complete or cancelled.",
    remedy="Open a new Flow. For a regression, use `kernel flow create --corrects N`.",
)
FLOW_NOTHING_TO_CORRECT = FLOWS_AREA.declare(
    "flow-nothing-to-correct",
    (Outcome.BLOCKED,),
    explanation="The Flow named by `--corrects` has merged no Task, so it cannot have caused a regression.",
    remedy="Open an ordinary Flow, without `--corrects`.",
)
PLAN_NOT_STARTED = FLOWS_AREA.declare(
    "plan-not-started",
    (Outcome.BLOCKED,),
    explanation="The Flow has no planning worktree in this clone.",
    remedy="Run `kernel flow plan start`.",
)
PLAN_NOT_MERGED = FLOWS_AREA.declare(
    "plan-not-merged",
    (Outcome.BLOCKED,),
    explanation="The Flow's pull request of planning documents has not merged, so its Tasks cannot begin.",
    remedy="Run `kernel flow status`, which gives the plan's next step.",
)
PLAN_MERGED = FLOWS_AREA.declare(
    "plan-merged",
    (Outcome.BLOCKED,),
    explanation="The Flow's plan has merged, so planning is over.",
    remedy="Create the Flow's Tasks. A later edit to the documents is a Task's work.",
)
PLAN_NOT_DOCUMENTS = FLOWS_AREA.declare(
    "plan-not-documents",
    (Outcome.BLOCKED,),
    explanation="The plan changes files other than documents.",
    remedy="Undo those edits, and leave them to a Task.",
)
PLAN_INCOMPLETE = FLOWS_AREA.declare(
    "plan-incomplete",
    (Outcome.NOTE,),
    explanation="The plan's documents lack the requirements (PRD), a section on what is out of scope, or a design. A "
    "heading with no text under it does not count.",
    remedy="Write that part, and run `kernel flow plan submit`. `kernel flow plan start` prints templates.",
    example=Example(
        before="""
            ## Out of scope

            ## Design
            total() takes the discount off.
        """,
        after="""
            ## Out of scope
            Coupons, and discounts on shipping.

            ## Design
            total() takes the discount off.
        """,
    ),
)
TASK_BAD_LINK = FLOWS_AREA.declare(
    "task-bad-link",
    (Outcome.BLOCKED,),
    explanation="A Task refers to a Flow, a prerequisite, a replaced Task or a criterion that does not fit it, or two "
    "Tasks would wait for each other.",
    remedy="Correct the link. `kernel flow status` lists the Flow's Tasks.",
)
TASK_PREREQUISITES = FLOWS_AREA.declare(
    "task-prerequisites",
    (Outcome.BLOCKED,),
    explanation="The Task depends on Tasks that have not merged.",
    remedy="Run `kernel task next` to see which Task can start.",
)
TASK_LIMIT = FLOWS_AREA.declare(
    "task-limit",
    (Outcome.BLOCKED,),
    explanation="As many Tasks are running as `max parallel tasks` allows, or the Flow has as many sub-issues as "
    "GitHub allows.",
    remedy="Finish a running Task first. If the Flow is full, open another for the rest.",
)
TASK_NOT_STARTED = FLOWS_AREA.declare(
    "task-not-started",
    (Outcome.BLOCKED,),
    explanation="The Task has not been started in this clone.",
    remedy="Run `kernel task start`.",
)
TASK_FINISHED = FLOWS_AREA.declare(
    "task-finished",
    (Outcome.BLOCKED, Outcome.WAITING),
    explanation="The Task has merged or is closed.",
    remedy="Close its pull request, or have a person reopen the Task. `kernel flow status` shows which Tasks are left.",
    example=Example(
        before="""
            # Task 9 is closed while its pull request is still open.
            gh issue close 9
        """,
        after="""
            # If the work is still wanted, a person reopens it.
            gh issue reopen 9
        """,
    ),
)
CHECKPOINT_NOT_RED = FLOWS_AREA.declare(
    "checkpoint-not-red",
    (Outcome.BLOCKED,),
    explanation="No new test fails on the code that the Task started from, so nothing proves the criterion.",
    remedy="Write a test of the new behaviour in the Task's worktree, and run the command again. If the criterion was "
    "true before the Task, run `kernel tdd green --kept N`.",
)
CHECKPOINT_NO_RED = FLOWS_AREA.declare(
    "checkpoint-no-red",
    (Outcome.BLOCKED,),
    explanation="`kernel tdd green` cannot tell which criteria to prove: it was given none, and `kernel tdd red` has "
    "not named any.",
    remedy="Run `kernel tdd green --criterion N`.",
)
CHECKPOINT_NOT_KEPT = FLOWS_AREA.declare(
    "checkpoint-not-kept",
    (Outcome.BLOCKED,),
    explanation="`--kept` says that a criterion was true before the Task, but the criterion has no test of its own "
    "that passes both before and after the change.",
    remedy="Write such a test, or name one that exists with `--test`. Give new behaviour as `--criterion`.",
)
CHECKPOINT_SHARED_TEST = FLOWS_AREA.declare(
    "checkpoint-shared-test",
    (Outcome.NOTE,),
    explanation="More criteria were named than there are new failing tests, so some criterion may have no test of its "
    "own.",
    remedy="Give each criterion a test. If one was true before the Task, name it with `--kept`.",
)
CHECKPOINT_TESTS_CHANGED = FLOWS_AREA.declare(
    "checkpoint-tests-changed",
    (Outcome.BLOCKED,),
    explanation="The tests have changed since `kernel tdd red` saw them fail.",
    remedy="Run `kernel tdd red` again. Your implementation may stay as it is.",
)
TASK_UNCOVERED = FLOWS_AREA.declare(
    "task-uncovered",
    (Outcome.BLOCKED,),
    explanation="An acceptance criterion of the Task has no recorded test: neither one that failed and then passed, "
    "nor one given with `--kept`.",
    remedy="Run `kernel tdd green --criterion N`, or with `--kept N` if it held before the change.",
)
TASK_NO_REGRESSION = FLOWS_AREA.declare(
    "task-no-regression",
    (Outcome.BLOCKED,),
    explanation="The Task's worktree has uncommitted files, so the suite would not run on all that was written.",
    remedy="Commit them or remove them, then run `kernel task submit`.",
)
TASK_BRANCH = FLOWS_AREA.declare(
    "task-branch",
    (Outcome.BLOCKED,),
    explanation="`kernel submit` was run on the branch of a Task or a plan, which has a submit command of its own.",
    remedy="Run `kernel task submit` or `kernel flow plan submit`.",
)
TASK_NOT_SUBMITTED = FLOWS_AREA.declare(
    "task-not-submitted",
    (Outcome.BLOCKED, Outcome.WAITING),
    explanation="The Task's branch has commits that did not go through `kernel task submit`.",
    remedy="In the Task's worktree, run `kernel task submit`.",
    example=Example(
        before="""
            # In the worktree of Task 9.
            git commit -am "fix: round the discount down"
            git push
        """,
        after="kernel task submit 9",
    ),
)
PLAN_RISK_UNDECLARED = FLOWS_AREA.declare(
    "plan-risk-undeclared",
    (Outcome.BLOCKED,),
    explanation="The Flow's design is declared to be of high risk, and the plan's pull request does not say so yet.",
    remedy="Run `kernel flow plan submit`.",
)
TASK_UNCHANGED = FLOWS_AREA.declare(
    "task-unchanged",
    (Outcome.BLOCKED,),
    explanation="The Task was submitted again with the same files that failed CI or were blocked in review.",
    remedy="Fix the fault, commit, and run `kernel task submit`.",
)
CALLED_OFF = FLOWS_AREA.declare(
    "called-off",
    (Outcome.BLOCKED, Outcome.WAITING),
    explanation="A person has commented `/kernel cancel` on the Flow or the Task.",
    remedy="Run `kernel flow cancel` or `kernel task cancel`.",
    example=Example(
        before="""
            gh issue comment 9 --body "/kernel cancel"
        """,
        after="kernel task cancel 9",
    ),
)
BRANCH_REUSED = FLOWS_AREA.declare(
    "branch-reused",
    (Outcome.NOTE,),
    explanation="A newly started Task's branch has commits from earlier work.",
    remedy="Build on those commits, or undo them with `git revert`.",
)
REVIEW_TOO_EARLY = FLOWS_AREA.declare(
    "review-too-early",
    (Outcome.WAITING,),
    explanation="CI has not finished for the commit to be reviewed.",
    remedy="Record the review once CI has finished. If CI will not run by itself, tell a person.",
)
REVIEW_STALE = FLOWS_AREA.declare(
    "review-stale",
    (Outcome.BLOCKED,),
    explanation="The review is of a commit other than the pull request's latest.",
    remedy="Review the latest commit, and give its SHA as `--head`.",
)
TASK_UNREVIEWED = FLOWS_AREA.declare(
    "task-unreviewed",
    (Outcome.BLOCKED, Outcome.WAITING),
    explanation="The latest commit of the Task's pull request has no review.",
    remedy="Have the reviewer agent read it and run `kernel task review`.",
    example=Example(
        before="""
            kernel task submit 9
            kernel task merge 9
        """,
        after=r"""
            # The reviewer agent reads the commit, and records its verdict.
            KERNEL_ROLE=reviewer kernel task review 9 --head 4f2a9c1e07b3 \
              --specification pass --quality pass
            kernel task merge 9
        """,
    ),
)
TASK_REVIEW_BLOCKS = FLOWS_AREA.declare(
    "task-review-blocks",
    (Outcome.BLOCKED, Outcome.WAITING),
    explanation="A review has blocked the latest commit of the Task's pull request.",
    remedy="Fix what the review names, and submit the Task again. If the review is wrong, tell a person.",
    example=Example(
        before=r"""
            KERNEL_ROLE=reviewer kernel task review 9 --head 4f2a9c1e07b3 \
              --specification block --quality pass --notes "99 is discounted too"
        """,
        after="""
            # The new commit then needs a new review.
            git commit -am "fix: discount only orders of 100 or more"
            kernel task submit 9
        """,
    ),
)
WORKTREE_DIRTY = FLOWS_AREA.declare(
    "worktree-dirty",
    (Outcome.BLOCKED, Outcome.NOTE),
    explanation="A worktree was kept, because removing it would lose uncommitted files.",
    remedy="Commit or move what is wanted, discard the rest, then run the command again.",
)
WORKTREE_UNMERGED = FLOWS_AREA.declare(
    "worktree-unmerged",
    (Outcome.BLOCKED,),
    explanation="The planning worktree was kept, because its branch has commits that did not merge with the plan.",
    remedy="Keep those commits on another branch, reset the planning branch, then run the command again.",
)
WORKTREE_TAKEN = FLOWS_AREA.declare(
    "worktree-taken",
    (Outcome.BLOCKED, Outcome.NOTE),
    explanation="The worktree's folder or branch is in other use, so going on could lose work.",
    remedy="Move the folder, switch the other checkout to another branch, or let git finish, as the finding says.",
)
FLOW_UNFINISHED = FLOWS_AREA.declare(
    "flow-unfinished",
    (Outcome.BLOCKED,),
    explanation="The Flow cannot close, because some of its Tasks are neither merged nor cancelled.",
    remedy="Finish or cancel those Tasks. `kernel flow status` lists them.",
)
FLOW_UNVERIFIED = FLOWS_AREA.declare(
    "flow-unverified",
    (Outcome.BLOCKED,),
    explanation="The Flow cannot close, because nobody has recorded that each criterion holds on the default branch.",
    remedy="Have the goal-verify agent try each criterion, and run `kernel flow complete --holds 'N: what was seen'`.",
)
FLOW_WRONG_COMMIT = FLOWS_AREA.declare(
    "flow-wrong-commit",
    (Outcome.BLOCKED,),
    explanation="The criteria were tried on a commit that is not on the default branch, or that lacks some of the "
    "Flow's work.",
    remedy="Pull the default branch and try the criteria there, or name the commit with `--commit`.",
)
FLOW_CRITERION_FAILS = FLOWS_AREA.declare(
    "flow-criterion-fails",
    (Outcome.BLOCKED,),
    explanation="An acceptance criterion of the Flow does not hold on the default branch.",
    remedy="Create a Task that makes it hold.",
)
FLOW_CRITERION_UNTESTED = FLOWS_AREA.declare(
    "flow-criterion-untested",
    (Outcome.NOTE,),
    explanation="The Flow has closed, but one of its criteria has no recorded test. That is expected if the criterion "
    "is about documents.",
    remedy="If the criterion is behaviour, add a test of it.",
)
FLOW_CRITERION_UNPROVEN = FLOWS_AREA.declare(
    "flow-criterion-unproven",
    (Outcome.WAITING,),
    explanation="Nothing proves one of the Flow's acceptance criteria. Either no merged Task serves it, or a test "
    "that was recorded for it is gone, is skipped or cannot run on the default branch.",
    remedy="Create a Task for it, or ask a person who has seen it hold to comment `/kernel verify` on the Flow.",
)

# These keep the required status of a Task's pull request pending.
TASK_HOLDS = (TASK_NOT_SUBMITTED, TASK_UNREVIEWED, TASK_REVIEW_BLOCKS, TASK_FINISHED, CALLED_OFF)
