"""Findings that any command may give: about its arguments, git and the machine."""

from thin_kernel.findings import Outcome
from thin_kernel.findings.declaration import Area

COMMANDS_AREA = Area("Running a command")

USAGE = COMMANDS_AREA.declare(
    "usage",
    (Outcome.ERROR,),
    explanation="The command was given a flag or an argument that it does not accept, or lacks one that it needs.",
    remedy="Correct the arguments. The command's `--help` lists them.",
)
NOT_A_REPOSITORY = COMMANDS_AREA.declare(
    "not-a-repository",
    (Outcome.ERROR,),
    explanation="The folder is not in a git repository that can be read, or the command needs a working tree and "
    "there is none.",
    remedy="Run the command inside a clone, or name one with `--repo`.",
)
GIT_MISSING = COMMANDS_AREA.declare(
    "git-missing",
    (Outcome.ERROR,),
    explanation="The `git` program is not on PATH.",
    remedy="Install git 2.38 or later.",
)
GIT_FAILED = COMMANDS_AREA.declare(
    "git-failed",
    (Outcome.ERROR, Outcome.NOTE),
    explanation="A git command failed, or the repository lacks an object. The finding holds what git printed.",
    remedy="Fix what git reports, then run the command again.",
)
UNKNOWN_REF = COMMANDS_AREA.declare(
    "unknown-ref",
    (Outcome.ERROR,),
    explanation="No branch, tag or commit has the name that was given, or the branch has no commit yet.",
    remedy="Check the spelling, run `git fetch`, or deepen a shallow clone.",
)
UNKNOWN_BASE = COMMANDS_AREA.declare(
    "unknown-base",
    (Outcome.ERROR,),
    explanation="The kernel cannot tell which branch the change should be compared with.",
    remedy="Name the branch with `--base`, or run `git remote set-head origin --auto`.",
)
NO_MERGE_BASE = COMMANDS_AREA.declare(
    "no-merge-base",
    (Outcome.ERROR,),
    explanation="The change and its base share no history, which is common in a shallow clone.",
    remedy="Run `git fetch --unshallow`, or name the branch that the work started from with `--base`.",
)
NO_EVENT = COMMANDS_AREA.declare(
    "no-event",
    (Outcome.ERROR,),
    explanation="The command needs the event of a GitHub Actions run, and there is none that can be read.",
    remedy="Outside GitHub Actions, leave out `--pull-request`.",
)
FETCH_FAILED = COMMANDS_AREA.declare(
    "fetch-failed",
    (Outcome.ERROR,),
    explanation="The commits cannot be fetched from the remote.",
    remedy="Check that `git fetch origin` works. In a workflow, give the token `contents: read`.",
)
INTERRUPTED = COMMANDS_AREA.declare(
    "interrupted",
    (Outcome.ERROR,),
    explanation="Ctrl-C or a signal stopped the command before it had a verdict.",
    remedy="Run the command again.",
)
SYSTEM_ERROR = COMMANDS_AREA.declare(
    "system-error",
    (Outcome.ERROR,),
    explanation="The operating system refused an operation, such as writing a file.",
    remedy="Fix what the message reports, then run the command again.",
)
INTERNAL_ERROR = COMMANDS_AREA.declare(
    "internal-error",
    (Outcome.ERROR,),
    explanation="The kernel itself has a fault.",
    remedy="Report it, with the traceback that the command prints under `KERNEL_DEBUG=1`.",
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
    explanation="The kernel judges commits, and none of the work is committed.",
    remedy="Commit the work, then run the command again.",
)
UNCOMMITTED_CHANGES = COMMANDS_AREA.declare(
    "uncommitted-changes",
    (Outcome.NOTE, Outcome.BLOCKED),
    explanation="Some files are not committed, so they were not judged. This blocks commands that would mix their "
    "own edits with yours, such as `kernel sync`.",
    remedy="Commit what belongs to the change.",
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
    explanation="The first commits that `kernel replay` tested all failed in one way, so the rest would show nothing.",
    remedy="Add the Profile line that the finding names, or pass `--keep-going`.",
)
