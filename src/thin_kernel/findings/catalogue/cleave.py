"""Findings about splitting a change into children, joining them, and reviews by an agent."""

from thin_kernel.findings import Outcome
from thin_kernel.findings.declaration import Area

CLEAVE_AREA = Area(
    "Cleave",
    "[Cleave](cleave.md) splits one change into children, which agents build side by side, and then joins their work.",
    summary="Splitting a change across agents, and their reviews",
)

PLAN_NOT_FOUND = CLEAVE_AREA.declare(
    "plan-not-found",
    (Outcome.ERROR,),
    explanation="No plan file or OpenSpec change matches the name, more than one does, or the change has nothing to "
    "review against.",
    remedy="Name one file or open change, or pass `--agent` to have a plan made.",
)
PLAN_INVALID = CLEAVE_AREA.declare(
    "plan-invalid",
    (Outcome.ERROR,),
    explanation="The plan cannot be used: for example, it is too large, two children share an id, or a dependency "
    "names no child.",
    remedy="Correct what the finding names.",
)
PLAN_EMPTY = CLEAVE_AREA.declare(
    "plan-empty",
    (Outcome.NOTE,),
    explanation="The plan has no tasks, so there is nothing to split.",
    remedy="Write each task as `- [ ] text`, under a `##` heading.",
)
PLAN_DEPENDENCY_UNREAD = CLEAVE_AREA.declare(
    "plan-dependency-unread",
    (Outcome.NOTE,),
    explanation="A line or a diagram of the plan seems to state a dependency, but it was not understood, it names a "
    "task or phase that is not there, or it would make a cycle.",
    remedy="Check the order that `kernel plan` shows. To set what a group waits for, write `<!-- depends: 1, 2 -->` "
    "under its heading.",
)
CLEAVE_NOT_NEEDED = CLEAVE_AREA.declare(
    "cleave-not-needed",
    (Outcome.NOTE,),
    explanation="The work is small enough to do as one change.",
    remedy="Do it as one change, or pass `--force` to split it anyway.",
)
AGENT_MISSING = CLEAVE_AREA.declare(
    "agent-missing",
    (Outcome.ERROR,),
    explanation="The agent's program is not on PATH.",
    remedy="Install it, or name another with `--agent`.",
)
CLEAVE_UNCONFIRMED = CLEAVE_AREA.declare(
    "cleave-unconfirmed",
    (Outcome.WAITING,),
    explanation="No person has confirmed the plan, so no child was started.",
    remedy="Show a person the plan. Once they agree, run the command again with `--yes`.",
)
CLEAVE_ESCALATED = CLEAVE_AREA.declare(
    "cleave-escalated",
    (Outcome.WAITING,),
    explanation="The review of a child's work did not end in acceptance, so a person must decide.",
    remedy="Tell a person. `kernel cleave --resume` tries again, and with `--accept ID` it joins the child as it is.",
)
CLEAVE_UNFINISHED = CLEAVE_AREA.declare(
    "cleave-unfinished",
    (Outcome.BLOCKED,),
    explanation="A run of this plan has begun already, or another run is at work in this clone.",
    remedy="Go on with `kernel cleave --resume`, give the run up with `--abandon`, or wait for the other run.",
)
CLEAVE_NO_RUN = CLEAVE_AREA.declare(
    "cleave-no-run",
    (Outcome.ERROR,),
    explanation="This clone has no such run to resume or abandon.",
    remedy="Start one with `kernel cleave`.",
)
CLEAVE_CHILD_FAILED = CLEAVE_AREA.declare(
    "cleave-child-failed",
    (Outcome.BLOCKED,),
    explanation="An agent did not finish its part of the work.",
    remedy="Read what the agent printed, then run `kernel cleave --resume`.",
)
CLEAVE_CONFLICT = CLEAVE_AREA.declare(
    "cleave-conflict",
    (Outcome.BLOCKED,),
    explanation="A child's work has merge conflicts with the work that is joined already.",
    remedy="Run `kernel cleave --resume`, which gives the child's agent the joined work to resolve them.",
)
CLEAVE_INTERFACE = CLEAVE_AREA.declare(
    "cleave-interface",
    (Outcome.BLOCKED,),
    explanation="A child's work merges cleanly, but disagrees with another child's about a name or a signature.",
    remedy="Run `kernel cleave --resume`, which gives the child's agent the joined work to fit in with.",
)
CLEAVE_NOT_LANDED = CLEAVE_AREA.declare(
    "cleave-not-landed",
    (Outcome.BLOCKED,),
    explanation="The children's merged work cannot be applied to your checkout, because the checkout has moved to "
    "another commit or has files in the way.",
    remedy="Switch back, or commit or move those files, then run `kernel cleave --resume`.",
)
CLEAVE_PREREQUISITE = CLEAVE_AREA.declare(
    "cleave-prerequisite",
    (Outcome.NOTE,),
    explanation="A child did not start, because a child that it depends on is not joined.",
    remedy="Fix the child that it depends on, then run `kernel cleave --resume`.",
)
CLEAVE_OUT_OF_SCOPE = CLEAVE_AREA.declare(
    "cleave-out-of-scope",
    (Outcome.NOTE,),
    explanation="A child changed files outside the scope that the plan gave it.",
    remedy="Read those changes.",
)
CLEAVE_OVERLAP = CLEAVE_AREA.declare(
    "cleave-overlap",
    (Outcome.NOTE,),
    explanation="Two children changed the same file, and their edits merged cleanly.",
    remedy="Read the merged file.",
)
CLEAVE_DECISIONS = CLEAVE_AREA.declare(
    "cleave-decisions",
    (Outcome.NOTE,),
    explanation="Two children reported different decisions on the same topic.",
    remedy="Check that the two children's code works together.",
)
CLEAVE_ASSUMPTION = CLEAVE_AREA.declare(
    "cleave-assumption",
    (Outcome.NOTE,),
    explanation="One child assumed something that another child decided differently.",
    remedy="Check what the first child built on its assumption.",
)
CLEAVE_TASK_OPEN = CLEAVE_AREA.declare(
    "cleave-task-open",
    (Outcome.BLOCKED, Outcome.NOTE),
    explanation="A child's work has merged, but one of its tasks is not ticked as done. This blocks if the child "
    "reported the task undone, and is a note if the task names a file that nobody touched.",
    remedy="Run `kernel cleave --resume`, which gives the child its open tasks again. If they are done, a person ticks "
    "them first, or adds `--accept ID`.",
)
CLEAVE_TASK_UNCHANGED = CLEAVE_AREA.declare(
    "cleave-task-unchanged",
    (Outcome.NOTE,),
    explanation="A task names a file that nobody touched. It counts as done only because the child said that the file "
    "needed no change.",
    remedy="Check the child's reason, and open the task again if it is wrong.",
)
CLEAVE_UNMAPPED = CLEAVE_AREA.declare(
    "cleave-unmapped",
    (Outcome.NOTE,),
    explanation="Some finished work matches no group of tasks in `tasks.md`, so it was not ticked there.",
    remedy="Tick or add those tasks yourself.",
)
CLEAVE_TASKS_DISAGREE = CLEAVE_AREA.declare(
    "cleave-tasks-disagree",
    (Outcome.NOTE,),
    explanation="Tasks that are ticked in `tasks.md` name files that are not there.",
    remedy="Correct the tasks or the work before the change is archived.",
)
REVIEW_FINDING = CLEAVE_AREA.declare(
    "review-finding",
    (Outcome.BLOCKED, Outcome.NOTE),
    explanation="The reviewing agent found a fault. A critical fault or a rejection blocks, and a lesser fault is a "
    "note.",
    remedy="Fix the fault. For a note, fix it if you agree.",
)
REVIEW_SCENARIO = CLEAVE_AREA.declare(
    "review-scenario",
    (Outcome.BLOCKED,),
    explanation="The reviewing agent found that the work does not meet a scenario of the specification, so that "
    "scenario's tasks are open again.",
    remedy="Finish those tasks, for example with `kernel cleave`.",
)
REVIEW_UNREADABLE = CLEAVE_AREA.declare(
    "review-unreadable",
    (Outcome.ERROR,),
    explanation="The reviewing agent's answer is not the JSON that was asked for.",
    remedy="Run the command again, or use a stronger model.",
)
