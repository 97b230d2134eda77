"""Findings about reaching GitHub, and about pushing a branch to it."""

from thin_kernel.findings import Outcome
from thin_kernel.findings.declaration import Area

GITHUB_AREA = Area("GitHub")

NO_GITHUB_REMOTE = GITHUB_AREA.declare(
    "no-github-remote",
    (Outcome.ERROR, Outcome.BLOCKED, Outcome.NOTE),
    explanation="The remote `origin` is missing, or does not name a GitHub repository. `kernel doctor` reports this "
    "as blocked.",
    remedy="Run `git remote add origin URL` with the repository's GitHub URL.",
)
NO_TOKEN = GITHUB_AREA.declare(
    "no-token",
    (Outcome.ERROR, Outcome.BLOCKED, Outcome.NOTE),
    explanation="No GitHub token was found. `kernel doctor` reports this as blocked.",
    remedy="Set `GH_TOKEN`, or run `gh auth login`.",
)
GITHUB_DENIED = GITHUB_AREA.declare(
    "github-denied",
    (Outcome.ERROR, Outcome.BLOCKED, Outcome.NOTE),
    explanation="GitHub answered 401, 403 or 404, or the token cannot write to the repository. `kernel doctor` "
    "reports this as blocked.",
    remedy="Use a valid token that has the right. In a workflow, add the right to the job's `permissions`.",
)
GITHUB_FAILED = GITHUB_AREA.declare(
    "github-failed",
    (Outcome.ERROR, Outcome.NOTE),
    explanation="GitHub answered with an error, or with a reply that the kernel cannot use.",
    remedy="Run the command again. If GitHub's message names a cause, fix that first.",
)
GITHUB_UNREACHABLE = GITHUB_AREA.declare(
    "github-unreachable",
    (Outcome.ERROR, Outcome.NOTE),
    explanation="No connection to GitHub could be made, so the request was never sent.",
    remedy="Check the network, then run the command again.",
)
GITHUB_RATE_LIMITED = GITHUB_AREA.declare(
    "github-rate-limited",
    (Outcome.ERROR, Outcome.NOTE),
    explanation="GitHub refused a request because the token has made too many, or the judge stopped because few "
    "are left. The status is then pending.",
    remedy="Run the command again after the time that the finding gives.",
)
NO_WORK_BRANCH = GITHUB_AREA.declare(
    "no-work-branch",
    (Outcome.BLOCKED,),
    explanation="The command needs a branch of work, and the default branch or no branch is checked out.",
    remedy="Get a name from `kernel slug TITLE`, then run `git switch -c BRANCH`.",
)
PUSH_REJECTED = GITHUB_AREA.declare(
    "push-rejected",
    (Outcome.BLOCKED,),
    explanation="The remote branch has commits that yours lacks, and the kernel never pushes by force.",
    remedy="Run `kernel sync`. After an amend or a rebase, run `git push --force-with-lease` instead.",
)
PUSH_FAILED = GITHUB_AREA.declare(
    "push-failed",
    (Outcome.ERROR,),
    explanation="git could not push the branch. The finding holds what git printed.",
    remedy="Fix what git reports, such as a hook's refusal or a token without `contents: write`.",
)
SYNC_CONFLICT = GITHUB_AREA.declare(
    "sync-conflict",
    (Outcome.BLOCKED,),
    explanation="The merge that `kernel sync` began has conflicts.",
    remedy="Resolve them, commit, and run `kernel sync` again. `git merge --abort` goes back.",
)
NO_PULL_REQUEST = GITHUB_AREA.declare(
    "no-pull-request",
    (Outcome.BLOCKED,),
    explanation="The branch, Task or plan has no open pull request to act on.",
    remedy="Open one with `kernel submit`, or with the submit command of the Task or the plan.",
)
NOT_PUSHED = GITHUB_AREA.declare(
    "not-pushed",
    (Outcome.BLOCKED,),
    explanation="Your branch and its copy on GitHub are at different commits.",
    remedy="Run `kernel submit` to push your commits, or `kernel sync` to take the others in.",
)
