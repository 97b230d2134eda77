"""Findings that any command may give: about its arguments, git and the machine."""

from thin_kernel.findings import Outcome
from thin_kernel.findings.declaration import Area, Example

COMMANDS_AREA = Area(
    "Running a command",
    summary="Arguments, git and the machine",
)

USAGE = COMMANDS_AREA.declare(
    "usage",
    (Outcome.ERROR,),
    explanation="The command was given a flag or an argument that it does not accept, or lacks one that it needs.",
    remedy="Correct the arguments. The command's `--help` lists them.",
    example=Example(
        before="kernel check --only tests",
        after="kernel check --only tdd",
    ),
)
NOT_A_REPOSITORY = COMMANDS_AREA.declare(
    "not-a-repository",
    (Outcome.ERROR,),
    explanation="The folder is not in a git repository that can be read, or the command needs a working tree and "
    "there is none.",
    remedy="Run the command inside a clone, or name one with `--repo`.",
    example=Example(
        before="""
            # The clone is in the folder shop, below this one.
            kernel check
        """,
        after="kernel check --repo shop",
    ),
)
GIT_MISSING = COMMANDS_AREA.declare(
    "git-missing",
    (Outcome.ERROR,),
    explanation="The `git` program is not on PATH.",
    remedy="Install git 2.38 or later.",
    example=Example(
        before="""
            # The container image has Python, and no git.
            kernel check
        """,
        after="""
            apt-get install --yes git
            kernel check
        """,
    ),
)
GIT_FAILED = COMMANDS_AREA.declare(
    "git-failed",
    (Outcome.ERROR, Outcome.NOTE),
    explanation="A git command failed, or the repository lacks an object. The finding holds what git printed.",
    remedy="Fix what git reports, then run the command again.",
    example=Example(
        before="""
            # A disk fault has cost the clone an object, which `git fsck` reports.
            kernel check
        """,
        after="""
            git fetch --refetch origin
            kernel check
        """,
    ),
)
UNKNOWN_REF = COMMANDS_AREA.declare(
    "unknown-ref",
    (Outcome.ERROR,),
    explanation="No branch, tag or commit has the name that was given, or the branch has no commit yet.",
    remedy="Check the spelling, run `git fetch`, or deepen a shallow clone.",
    example=Example(
        before="kernel check --base mian",
        after="kernel check --base main",
    ),
)
UNKNOWN_BASE = COMMANDS_AREA.declare(
    "unknown-base",
    (Outcome.ERROR,),
    explanation="The kernel cannot tell which branch is the default, so it has nothing to compare the change with.",
    remedy="Name the branch with `--base`, or run `git remote set-head origin --auto`.",
    example=Example(
        before="""
            # The default branch has an unusual name, and origin/HEAD is not set.
            git branch -m main production
            kernel check
        """,
        after="kernel check --base production",
    ),
)
NO_MERGE_BASE = COMMANDS_AREA.declare(
    "no-merge-base",
    (Outcome.ERROR,),
    explanation="The branch and its base have no commit in common, so the kernel cannot tell what changed. This is "
    "common in a shallow clone.",
    remedy="Run `git fetch --unshallow`, or name the branch that the work started from with `--base`.",
    example=Example(
        before="""
            # The clone was made with --depth 1 --no-single-branch.
            kernel check
        """,
        after="""
            git fetch --unshallow
            kernel check
        """,
    ),
)
NO_EVENT = COMMANDS_AREA.declare(
    "no-event",
    (Outcome.ERROR,),
    explanation="The command was asked to read the event of a GitHub Actions run, and found none. Usually it is not "
    "running in GitHub Actions.",
    remedy="Outside GitHub Actions, leave out `--pull-request`.",
    example=Example(
        before="""
            # On your own machine.
            kernel check --pull-request
        """,
        after="kernel check",
    ),
)
FETCH_FAILED = COMMANDS_AREA.declare(
    "fetch-failed",
    (Outcome.ERROR,),
    explanation="The commits cannot be fetched from the remote.",
    remedy="Check that `git fetch origin` works. In a workflow, give the token `contents: read`.",
    example=Example(
        before="""
            # The repository is private, and the job may not read it.
            permissions:
              pull-requests: read
        """,
        after="""
            permissions:
              contents: read
              pull-requests: read
        """,
    ),
)
INTERRUPTED = COMMANDS_AREA.declare(
    "interrupted",
    (Outcome.ERROR,),
    explanation="Ctrl-C or a signal stopped the command before it had a verdict.",
    remedy="Run the command again.",
    example=Example(
        before="""
            # The suite takes two minutes.
            timeout 60 kernel check
        """,
        after="timeout 600 kernel check",
    ),
)
SYSTEM_ERROR = COMMANDS_AREA.declare(
    "system-error",
    (Outcome.ERROR,),
    explanation="The operating system refused an operation, such as writing a file.",
    remedy="Fix what the message reports, then run the command again.",
    example=Example(
        before="""
            # /tmp is full: "No space left on device".
            kernel check
        """,
        after="TMPDIR=/var/tmp kernel check",
    ),
)
INTERNAL_ERROR = COMMANDS_AREA.declare(
    "internal-error",
    (Outcome.ERROR,),
    explanation="The kernel crashed. This is a bug in the kernel, and says nothing about your change.",
    remedy="Report it, with the traceback that the command prints under `KERNEL_DEBUG=1`.",
    example=Example(
        before="""
            # This prints only the error's name and message.
            kernel check
        """,
        after="""
            # This prints the traceback, for the bug report.
            KERNEL_DEBUG=1 kernel check
        """,
    ),
)
DEMO_FAILED = COMMANDS_AREA.declare(
    "demo-failed",
    (Outcome.ERROR,),
    explanation="A sample change of `kernel demo` did not get the verdict that it is meant to show.",
    remedy="Read that sample's findings. If they show nothing wrong with your machine, report a fault in the kernel.",
)
NOTHING_COMMITTED = COMMANDS_AREA.declare(
    "nothing-committed",
    (Outcome.BLOCKED,),
    explanation="The kernel checks only commits, and all of this branch's work is uncommitted.",
    remedy="Commit the work, then run the command again.",
    example=Example(
        before="""
            echo "Discounts apply at checkout." > README.md
            kernel check
        """,
        after="""
            git add README.md
            git commit -m "docs: say when discounts apply"
            kernel check
        """,
    ),
)
UNCOMMITTED_CHANGES = COMMANDS_AREA.declare(
    "uncommitted-changes",
    (Outcome.NOTE, Outcome.BLOCKED),
    explanation="Some edits are not committed, so they were not checked. A command that edits your files, such as "
    "`kernel sync`, is blocked until they are committed.",
    remedy="Commit what belongs to the change.",
    example=Example(
        before="""
            # The branch has commits, and this edit is not among them.
            echo "Discounts apply at checkout." > README.md
            kernel check
        """,
        after="""
            git add README.md
            git commit -m "docs: say when discounts apply"
            kernel check
        """,
    ),
)
REPLAY_SHALLOW = COMMANDS_AREA.declare(
    "replay-shallow",
    (Outcome.NOTE,),
    explanation="The clone is shallow, so `kernel replay` judged fewer commits than were asked for.",
    remedy="Run `git fetch --unshallow`.",
)
REPLAY_STOPPED = COMMANDS_AREA.declare(
    "replay-stopped",
    (Outcome.NOTE,),
    explanation="`kernel replay` stopped early, because the tests of the first commits all failed in the same way. "
    "The cause is likely the test set-up, and not the commits.",
    remedy="Add the Profile line that the finding names, or pass `--keep-going`.",
)
