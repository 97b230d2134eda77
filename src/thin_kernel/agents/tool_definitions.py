"""The tools as a model sees them: each one's name, description and arguments. `tools.py` maps them to commands."""

from typing import Literal

Role = Literal["primary", "developer", "architect", "reviewer", "goal-verify"] | None
ReviewResult = Literal["pass", "block"] | None
Strings = list[str] | None
Numbers = list[int] | None


def setup_control(
    action: Literal["doctor", "profile", "context", "setup"],
    yes: bool = False,
    pr: bool = False,
    uses: str | None = None,
    role: Role = None,
) -> None:
    """See whether the repository is ready (doctor), its settings (profile), or its words and active Flow (context).

    setup proposes the Profile and the workflows. Pass `yes` only once a person has agreed; `pr` opens a Setup PR.
    """


def flow_control(
    action: Literal[
        "status",
        "create",
        "clarify",
        "confirm",
        "plan_start",
        "plan_submit",
        "plan_merge",
        "complete",
        "cancel",
        "takeover",
    ],
    number: int | None = None,
    title: str | None = None,
    goal: str | None = None,
    criteria: Strings = None,
    corrects: int | None = None,
    risk: Literal["low", "high"] | None = None,
    holds: Strings = None,
    fails: Strings = None,
    commit: str | None = None,
    role: Role = None,
) -> None:
    """Move a Flow, which is one goal on a GitHub issue. status gives the next step; `number` is the Flow's issue.

    create takes title, goal, criteria and perhaps corrects. clarify takes all the criteria anew. plan_submit takes
    risk. For complete, goal-verify gives each criterion in holds or fails, as "N: what was seen". A subagent states
    its role.
    """


def task_control(
    action: Literal["next", "status", "create", "start", "submit", "review", "merge", "cancel"],
    number: int | None = None,
    flow: int | None = None,
    title: str | None = None,
    goal: str | None = None,
    criteria: Strings = None,
    type: Literal["feat", "fix", "perf", "refactor", "build", "chore", "ci", "test", "docs"] | None = None,
    after: Numbers = None,
    replaces: Numbers = None,
    serves: Numbers = None,
    tasks: str | None = None,
    head: str | None = None,
    specification: ReviewResult = None,
    quality: ReviewResult = None,
    notes: str | None = None,
    unblock: bool = False,
    role: Role = None,
) -> None:
    """Move a Task of a Flow. next lists those that can start; `number` is the Task's issue.

    create takes title, criteria, serves (the numbers of the Flow's criteria) and perhaps flow, goal, type, after (its
    prerequisites) and replaces. Or it takes tasks, a JSON list of objects with those fields, where after may hold
    titles. start gives the worktree. review takes head, specification, quality and notes. A subagent states its role.
    """


def tdd_checkpoint(
    action: Literal["red", "green", "regression", "status"],
    task: int | None = None,
    criteria: Numbers = None,
    kept: Numbers = None,
    test: Strings = None,
    role: Role = None,
) -> None:
    """Have the kernel run a Task's tests on its worktree as it stands, and log the result.

    green takes the numbers of the criteria that the new tests are for: they must fail on the baseline, and pass now.
    kept are criteria that held before, each with a new test or one named in test. red shows the failure alone, before
    the code is written. regression runs the whole suite.
    """


def release_control(
    action: Literal["plan", "prepare", "finish", "verify-tag"],
    tag: str | None = None,
    classify: Strings = None,
    version: str | None = None,
    dry_run: bool = False,
    wait: int | None = None,
    role: Role = None,
) -> None:
    """plan proposes the next version. prepare opens the release PR. finish tags it once a person has merged it.

    classify ("SHA=TYPE") and version are a person's choices. wait is how many seconds to follow the workflows.
    """


def cleave_assess(directive: str, threshold: float | None = None) -> None:
    """Advise whether a piece of work is worth splitting: cleave, execute, or needs_assessment, where you judge it."""


def cleave_run(
    directive: str | None = None,
    agent: Literal["claude", "codex", "opencode", "pi"] | None = None,
    max_children: int | None = None,
    review: bool = False,
    yes: bool = False,
    resume: bool = False,
    role: Role = None,
) -> None:
    """Split work, have `agent` build the parts in parallel worktrees, and join them on this branch.

    directive is an OpenSpec change, a tasks.md, a JSON plan or plain words. Without `yes` it only gives the plan: pass
    that once a person has agreed. resume goes on after a failure.
    """


TOOLS = (setup_control, flow_control, task_control, tdd_checkpoint, release_control, cleave_assess, cleave_run)
