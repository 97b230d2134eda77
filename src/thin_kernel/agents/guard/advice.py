"""What the guard offers in place of a denied act. Each command is whole, but for text that only the agent can write."""

from thin_kernel.agents.guard.ruling import Advice

A_PERSON = "Stop and tell a person: this is theirs to do."
OTHERWISE_A_PERSON = "Anything else is for a person to do: stop and tell them."


def _run(when: str, command: str) -> Advice:
    return Advice(f"{when}, run `kernel {command}`.", command)


SUBMIT = (
    _run("In a Task's worktree", "task submit"),
    _run("For a Flow's plan", "flow plan submit"),
    _run("Outside a Flow", "submit"),
)
SYNC = _run("To bring its base into this branch", "sync")
READY = _run("On the pull request's branch", "submit --ready")
RETITLE = _run("For another title, on the pull request's branch", "submit --title 'TITLE'")
RETARGET = _run("For another base", "submit --base 'BRANCH'")
MERGE = (
    _run("In a Task's worktree", "task merge"),
    _run("For a Flow's plan", "flow plan merge"),
    _run("Outside a Flow, on the pull request's branch", "merge"),
)
REVIEW = Advice("For a Task, run `kernel flow status`, which gives the command that records a review.", "task review")
CANCEL_TASK = _run("To give a Task up, in its worktree", "task cancel")
CLOSE = (
    CANCEL_TASK,
    _run("To give a Flow up", "flow cancel"),
    Advice("For work that is finished, run `kernel flow status`, which names the step that closes it.", "task merge"),
)
CREATE = (
    _run("For a new goal", "flow create 'TITLE' --goal 'TEXT' --criterion 'TEXT'"),
    _run("For a piece of a Flow", "task create 'TITLE' --criterion 'TEXT'"),
)
CLARIFY = _run("To replace a Flow's criteria", "flow clarify --criterion 'TEXT'")
RELEASE = _run("For a release", "release prepare")
NEW_WORKTREE = (
    Advice("For a Task, run `kernel task next`, which names the kernel task start to run.", "task start"),
    _run("For a Flow's plan", "flow plan start"),
    "Other work needs only a branch.",
)
CLEAR_WORKTREE = (
    Advice("For work that has merged, run `kernel flow status`, which names the step that clears it.", "task merge"),
    CANCEL_TASK,
    OTHERWISE_A_PERSON,
)
ANY_STEP = (
    _run("To open or update this branch's pull request", "submit"),
    _run("To merge it", "merge"),
    Advice("In a Flow, run `kernel flow status`, which names the next step.", "task start"),
    OTHERWISE_A_PERSON,
)
