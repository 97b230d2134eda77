"""Findings about reaching GitHub, and about pushing a branch to it."""

from thin_kernel.findings import Outcome
from thin_kernel.findings.declaration import Area, Example

GITHUB_AREA = Area(
    "GitHub",
    summary="Tokens, requests and pushes",
)

NO_GITHUB_REMOTE = GITHUB_AREA.declare(
    "no-github-remote",
    (Outcome.ERROR, Outcome.BLOCKED, Outcome.NOTE),
    explanation="The remote `origin` is missing, or does not name a GitHub repository. `kernel doctor` reports this "
    "as blocked.",
    remedy="Run `git remote add origin URL` with the repository's GitHub URL, or `git remote set-url origin URL` if "
    "there is an `origin`. `kernel check`, `replay`, `release plan` and `setup` without `--pr` need no GitHub.",
    example=Example(
        before="git remote add origin /srv/git/shop.git",
        after="git remote set-url origin https://github.com/acme/shop.git",
    ),
)
NO_TOKEN = GITHUB_AREA.declare(
    "no-token",
    (Outcome.ERROR, Outcome.BLOCKED, Outcome.NOTE),
    explanation="No GitHub token was found. `kernel doctor` reports this as blocked.",
    remedy="Set `GH_TOKEN`, or run `gh auth login`.",
    example=Example(
        before="""
            # GH_TOKEN and GITHUB_TOKEN are unset, and gh is not logged in.
            kernel judge 12
        """,
        after="""
            gh auth login
            kernel judge 12
        """,
    ),
)
GITHUB_DENIED = GITHUB_AREA.declare(
    "github-denied",
    (Outcome.ERROR, Outcome.BLOCKED, Outcome.NOTE),
    explanation="GitHub answered 401, 403 or 404, or the token cannot write to the repository. `kernel doctor` "
    "reports this as blocked.",
    remedy="Use a valid token with the permission that is missing. In a workflow, add it to the job's `permissions`.",
    example=Example(
        before="""
            # The judge's job may not post a status.
            permissions:
              statuses: read
        """,
        after="""
            permissions:
              statuses: write
        """,
    ),
)
GITHUB_FAILED = GITHUB_AREA.declare(
    "github-failed",
    (Outcome.ERROR, Outcome.NOTE),
    explanation="GitHub answered with an error, or with a reply that the kernel cannot use.",
    remedy="Run the command again. If GitHub's message names a cause, fix that first.",
    example=Example(
        before="""
            # GitHub answers 502.
            kernel judge 12
        """,
        after="""
            # Once GitHub has recovered, this comment has it judged again.
            gh pr comment 12 --body "/kernel"
        """,
    ),
)
GITHUB_UNREACHABLE = GITHUB_AREA.declare(
    "github-unreachable",
    (Outcome.ERROR, Outcome.NOTE),
    explanation="No connection to GitHub could be made, so the request was never sent.",
    remedy="Check the network, then run the command again.",
    example=Example(
        before="""
            # This machine reaches GitHub only through a proxy.
            kernel judge 12
        """,
        after="HTTPS_PROXY=http://proxy.example.com:3128 kernel judge 12",
    ),
)
GITHUB_RATE_LIMITED = GITHUB_AREA.declare(
    "github-rate-limited",
    (Outcome.ERROR, Outcome.NOTE),
    explanation="The token has reached GitHub's rate limit, or has too few requests left to judge a pull request. The "
    "required status stays pending.",
    remedy="Run the command again after the time that the finding gives.",
    example=Example(
        before="kernel judge 12",
        after="""
            # This waits for the limit to reset, and then judges.
            kernel judge 12 --wait
        """,
    ),
)
NO_WORK_BRANCH = GITHUB_AREA.declare(
    "no-work-branch",
    (Outcome.BLOCKED,),
    explanation="The command needs a feature branch, and you are on the default branch or on none.",
    remedy="Get a name from `kernel slug TITLE`, then run `git switch -c BRANCH`.",
)
PUSH_REJECTED = GITHUB_AREA.declare(
    "push-rejected",
    (Outcome.BLOCKED,),
    explanation="The remote branch has commits that yours lacks, and the kernel never pushes by force.",
    remedy="Run `kernel sync` to merge them in. If you amended or rebased your own commits, run `git push "
    "--force-with-lease` instead.",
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
    remedy="Run `kernel submit` to push your commits, or `kernel sync` to merge in those on GitHub.",
)
