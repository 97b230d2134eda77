"""Findings about judging a pull request and merging it."""

from thin_kernel.findings import Outcome
from thin_kernel.findings.declaration import AN_APPROVAL, Area, Example

MERGING_AREA = Area(
    "Judging and merging",
    "[The judge](merge-gate.md) posts a pull request's required status. It reads evidence, which is the record of "
    "the test runs that a separate workflow made.",
    summary="The required status, approvals, merges and the merge queue",
)

EVIDENCE_PENDING = MERGING_AREA.declare(
    "evidence-pending",
    (Outcome.WAITING,),
    explanation="The evidence workflow, which runs the tests, has not finished, or GitHub is holding it until a "
    "maintainer allows it to run. Approving the pull request does not replace the tests.",
    remedy="Wait for the run. If it is held, have a maintainer allow it on the run's page.",
    example=Example(
        before="""
            # The run has only just started.
            git push
            kernel judge 12
        """,
        after="""
            # When the run ends, the judge runs again by itself.
            gh run watch RUN_ID
        """,
    ),
)
EVIDENCE_MISSING = MERGING_AREA.declare(
    "evidence-missing",
    (Outcome.ERROR,),
    explanation="The judge found no test results for this commit. The evidence workflow never started, was cancelled, "
    "or failed before it uploaded them; or they have expired.",
    remedy="Re-run the evidence workflow. GitHub starts no run while a pull request has conflicts, so resolve any "
    "with `kernel sync`.",
    example=Example(
        before="""
            # This is the pull request's run of kernel-evidence.yml.
            gh run cancel RUN_ID
        """,
        after="gh run rerun RUN_ID",
    ),
)
EVIDENCE_STALE = MERGING_AREA.declare(
    "evidence-stale",
    (Outcome.ERROR,),
    explanation="The uploaded test results are for another commit, base or Profile than the pull request has now, so "
    "they do not prove it.",
    remedy="Re-run the evidence workflow.",
    example=Example(
        before="""
            # This merged into main after the pull request's tests had run.
            -- test command: `pytest tests/unit`
            +- test command: `pytest`
        """,
        after="""
            # Run kernel-evidence.yml again, with the new Profile.
            gh run rerun RUN_ID
        """,
    ),
)
EVIDENCE_INVALID = MERGING_AREA.declare(
    "evidence-invalid",
    (Outcome.ERROR,),
    explanation="The artifact that should hold the test results cannot be read, or is over 64 MiB.",
    remedy="Re-run the evidence workflow. If the job is your own, check that it uploads the file that the kernel "
    "wrote.",
    example=Example(
        before="""
            # Your own evidence job uploads the wrong file.
            with:
              name: kernel-evidence-${{ github.run_attempt }}
              path: junit.xml
        """,
        after="""
            with:
              name: kernel-evidence-${{ github.run_attempt }}
              path: ${{ steps.tdd.outputs.evidence-path }}
        """,
    ),
)
EVIDENCE_UNVERIFIED = MERGING_AREA.declare(
    "evidence-unverified",
    (Outcome.WAITING, Outcome.NOTE),
    explanation="The test results could be forged, because the workflow that produced them may not be the base "
    "branch's. Usually the pull request edits a workflow.",
    remedy="Ask a person to review the change and approve it.",
    example=Example(
        before="""
            # The pull request adds a step to .github/workflows/kernel-evidence.yml.
            +      - run: scripts/prepare-tests
        """,
        after=AN_APPROVAL,
    ),
)
APPROVAL_IGNORED = MERGING_AREA.declare(
    "approval-ignored",
    (Outcome.NOTE,),
    explanation="An approval, a waiver or an override does not count: for example, it is for an older commit, or its "
    "author has no write access. The finding says whose it is, and why.",
    remedy="Have a person with write access approve the pull request's latest commit.",
    example=Example(
        before="""
            # The pull request was approved, and then its commits were rewritten.
            git rebase main
            git push --force-with-lease
        """,
        after="""
            # The reviewer approves again. Next time, `kernel sync` keeps the approval.
            gh pr review 12 --approve
        """,
    ),
)
APPROVAL_NEEDED = MERGING_AREA.declare(
    "approval-needed",
    (Outcome.NOTE,),
    explanation="The Profile's `approvers` or `required approvals` ask for particular reviewers, or for several, and "
    "not all have approved. The finding says who is still needed.",
    remedy="Ask them to review the pull request's latest commit.",
    example=Example(
        before="""
            <!-- The change is high risk, and one person has approved it. -->
            ## Project Profile
            - required approvals: 2
        """,
        after="""
            # A second person with write access approves.
            gh pr review 12 --approve
        """,
    ),
)
APPROVERS_UNREAD = MERGING_AREA.declare(
    "approvers-unread",
    (Outcome.NOTE,),
    explanation="A team must approve, but the token cannot list the team's members, so none of their approvals count. "
    "A workflow's `GITHUB_TOKEN` can never list them.",
    remedy="Pass a token that may read the organisation's members to the judge and merge workflows, as the secret "
    "`team-token`. Or list the people by name in `approvers`.",
    example=Example(
        before="""
            ## Project Profile
            - approvers: `billing/**=@acme/payments`
        """,
        after="""
            ## Project Profile
            - approvers: `billing/**=@ana @raj`
        """,
    ),
)
FORK_APPROVAL = MERGING_AREA.declare(
    "fork-approval",
    (Outcome.WAITING, Outcome.NOTE),
    explanation="The pull request comes from a fork, and its author has no write access. Passing tests show only that "
    "the change does what its author wants, so a maintainer must agree that it is wanted.",
    remedy="Ask a person with write access to review the change and approve it.",
    example=Example(
        before="""
            # Someone outside the project opens a pull request from their fork.
            gh pr create --repo acme/shop --head visitor:feat/cart-discounts
        """,
        after=AN_APPROVAL,
    ),
)
OVERRIDDEN = MERGING_AREA.declare(
    "overridden",
    (Outcome.NOTE,),
    explanation="An admin let this commit pass in spite of its findings, with the comment `/kernel override`. The "
    "note lists those findings, and the admin's reason.",
    remedy="Fix those findings in a later change.",
    example=Example(
        before="""
            # An admin lets an urgent fix through, though it has no test.
            gh pr comment 12 --body "/kernel override 4f2a9c1e07b3 checkout is down"
        """,
        after="""
            # A later pull request adds the test.
            def test_an_empty_cart_costs_nothing():
                assert total([]) == 0
        """,
    ),
)
APPROVALS_UNREAD = MERGING_AREA.declare(
    "approvals-unread",
    (Outcome.NOTE,),
    explanation="A workflow step could not read the pull request's approvals, so it counted none.",
    remedy="Give the job `pull-requests: read`.",
    example=Example(
        before="""
            permissions:
              contents: read
        """,
        after="""
            permissions:
              contents: read
              pull-requests: read
        """,
    ),
)
COMMENT_FAILED = MERGING_AREA.declare(
    "comment-failed",
    (Outcome.NOTE,),
    explanation="The judge could not write its comment on the pull request, so any earlier comment is out of date. "
    "The status is still correct.",
    remedy="Unlock the conversation, or give the job `pull-requests: write`.",
    example=Example(
        before="gh pr lock 12",
        after="""
            gh pr unlock 12
            gh pr comment 12 --body "/kernel"
        """,
    ),
)
BASE_CHANGED = MERGING_AREA.declare(
    "base-changed",
    (Outcome.BLOCKED,),
    explanation="Since this branch began, the base branch has changed the same files, code that the pull request "
    "uses, or code that uses what it changes. The two may not work together, so the tests must run again.",
    remedy="Run `kernel sync` on the branch, or choose 'Update branch' on GitHub.",
    example=Example(
        before="""
            # The pull request's new code calls total(prices). Meanwhile, on main:
            -def total(prices):
            +def total(prices, currency):
        """,
        after="""
            # Merge main in. If the tests then fail, fix the call.
            kernel sync
        """,
    ),
)
BASE_MERGED = MERGING_AREA.declare(
    "base-merged",
    (Outcome.BLOCKED, Outcome.WAITING, Outcome.NOTE),
    explanation="The pull request is stacked on a branch whose own pull request has merged or was closed. Merging "
    "into that branch would never bring the change to the default branch. If the branch may be a long-lived one, such "
    "as `develop`, this waits for a person instead of blocking.",
    remedy="Run `kernel sync` on your branch. It points the pull request at the branch that the parent merged into, "
    "and merges that branch in.",
    example=Example(
        before="""
            kernel submit --base feat/cart-totals
            # Later, feat/cart-totals merges into main.
        """,
        after="""
            # The pull request's base becomes main.
            kernel sync
        """,
    ),
)
VERDICT_UNCHANGED = MERGING_AREA.declare(
    "verdict-unchanged",
    (Outcome.NOTE, Outcome.WAITING, Outcome.BLOCKED),
    explanation="A workflow run ended and started the judge, but the commits, reviews and test results are the same "
    "as last time. The judge kept the status that it had posted, and this finding repeats that outcome.",
    remedy="See the judge's comment on the pull request. To have it judged again anyway, comment `/kernel`.",
    example=Example(
        before="""
            # A reviewer has just been given write access, which the judge does not
            # see as a change. Running CI again leaves the status as it is.
            gh run rerun RUN_ID
        """,
        after="""
            gh pr comment 12 --body "/kernel"
        """,
    ),
)
PULL_REQUEST_CLOSED = MERGING_AREA.declare(
    "pull-request-closed",
    (Outcome.NOTE, Outcome.BLOCKED),
    explanation="The pull request is closed, or has merged already. `kernel merge` is blocked by this, and other "
    "commands only note it.",
    remedy="Reopen the pull request, or start a new branch.",
    example=Example(
        before="""
            gh pr close 12
            kernel judge 12
        """,
        after="""
            gh pr reopen 12
            kernel judge 12
        """,
    ),
)
PULL_REQUEST_CHANGING = MERGING_AREA.declare(
    "pull-request-changing",
    (Outcome.ERROR,),
    explanation="The pull request or its base branch changed while it was being judged, three times in a row, so no "
    "verdict could be posted.",
    remedy="Run the command again once the pushes have stopped.",
    example=Example(
        before="""
            # A bot pushes to the branch every few seconds.
            kernel judge 12
        """,
        after="""
            # Once the bot has finished, this comment has it judged again.
            gh pr comment 12 --body "/kernel"
        """,
    ),
)
MERGE_NOT_AUTOMATIC = MERGING_AREA.declare(
    "merge-not-automatic",
    (Outcome.NOTE,),
    explanation="The pull request will not merge by itself: for example, `auto merge` is off, or it lacks the label "
    "`kernel:auto-merge`. The finding says why.",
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
    explanation="The pull request is a release PR. Only a person merges one.",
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
    explanation="A pull request in the merge queue no longer passes, for example because its approval was dismissed. "
    "GitHub takes it out of the queue.",
    remedy="Fix what the finding names, then run `kernel merge` to queue it again.",
    example=Example(
        before="""
            # Pull request 12 is in the queue when its reviewer thinks again.
            gh pr review 12 --request-changes --body "This rounds the wrong way."
        """,
        after="""
            # Once that is fixed and approved, queue it again.
            kernel merge 12
        """,
    ),
)
QUEUE_GROUP_GONE = MERGING_AREA.declare(
    "queue-group-gone",
    (Outcome.NOTE,),
    explanation="The merge queue tests pull requests together, on a temporary commit called a group. It has dropped "
    "or rebuilt the group that this run tested, so there is nothing to judge.",
    remedy="Nothing needs doing. The group that replaces it gets its own run.",
    example=Example(
        before="""
            # Pull requests 11 and 12 are being tested together, and 11 is closed.
            gh pr close 11
        """,
        after="""
            # GitHub makes a new group for 12 alone. Follow its run.
            gh run list --event merge_group
        """,
    ),
)
SUITE_FAILING = MERGING_AREA.declare(
    "suite-failing",
    (Outcome.BLOCKED,),
    explanation="The whole test suite fails, or cannot finish, in the merge queue or on the default branch. Changes "
    "that each pass alone can fail together.",
    remedy="Make the suite pass. `kernel suite` runs it on the commit that is checked out.",
    example=Example(
        before="""
            # One pull request renames total() to subtotal(). Another adds this call.
            amount = total(prices)
        """,
        after="amount = subtotal(prices)",
    ),
)
SUITE_NOT_RUN = MERGING_AREA.declare(
    "suite-not-run",
    (Outcome.NOTE,),
    explanation="No test was run, because the changes in the merge queue touch only documentation, or the project has "
    "no test command.",
    remedy="If the project has tests, set `test command` in the Profile.",
    example=Example(
        before="""
            ## Project Profile
            <!-- No test runner is detected, and none is stated. -->
            - auto merge: on
        """,
        after="""
            ## Project Profile
            - auto merge: on
            - test command: `make test`
        """,
    ),
)
