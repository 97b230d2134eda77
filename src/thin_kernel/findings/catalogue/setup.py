"""Findings of `kernel setup` and `kernel doctor`."""

from thin_kernel.findings import Outcome
from thin_kernel.findings.declaration import Area

SETUP_AREA = Area(
    "Set-up and doctor",
    "`kernel setup` prepares a repository, and `kernel doctor` [checks that it is ready](adoption.md#doctor).",
    summary="`kernel setup` and `kernel doctor`",
)

SETUP_UNCONFIRMED = SETUP_AREA.declare(
    "setup-unconfirmed",
    (Outcome.WAITING,),
    explanation="Nothing was written, because nobody has confirmed the proposed Profile.",
    remedy="Have a person read the Profile, then pass `--yes`.",
)
RULESET_TOO_EARLY = SETUP_AREA.declare(
    "ruleset-too-early",
    (Outcome.WAITING,),
    explanation="The gate has never posted its status on a pull request, so making that status required could block "
    "every merge.",
    remedy="Merge the set-up, open any pull request, wait for its status, then run the command again.",
)
SETUP_OFFLINE = SETUP_AREA.declare(
    "setup-offline",
    (Outcome.NOTE,),
    explanation="GitHub could not be asked who may write to the repository.",
    remedy="Run the command again with a token. If you work alone, you can add `solo maintainer: <login>` to the "
    "Profile instead.",
)
SETUP_UNPINNED = SETUP_AREA.declare(
    "setup-unpinned",
    (Outcome.NOTE,),
    explanation="GitHub could not be reached to look up the kernel's commit, so the workflows call the kernel by a "
    "branch or a tag, which can move.",
    remedy="Run the command again with a token, or give `--uses` a commit.",
)
SETUP_NO_TESTS = SETUP_AREA.declare(
    "setup-no-tests",
    (Outcome.NOTE,),
    explanation="No tests were found that the kernel knows how to run.",
    remedy="Add a test, or set `test command` in the Profile.",
)
SETUP_OWN_JOB = SETUP_AREA.declare(
    "setup-own-job",
    (Outcome.NOTE,),
    explanation="Your CI uses service containers, such as a database. So the gate's tests run in a job that you can "
    "edit, with those services and no secrets.",
    remedy="Add to that job any steps and values that your tests need.",
)
PUSH_WORKFLOWS_SKIPPED = SETUP_AREA.declare(
    "push-workflows-skipped",
    (Outcome.NOTE,),
    explanation="A merge made with `GITHUB_TOKEN` starts no `push` workflow, so auto merge will not start the "
    "workflows named.",
    remedy="Merge as a GitHub App: give the merge job the App's `client-id` and `private-key`.",
)
DOCTOR_GIT = SETUP_AREA.declare(
    "doctor-git",
    (Outcome.BLOCKED,),
    explanation="git is too old, or does not know who you are.",
    remedy="Install git 2.38 or later, and set `user.name` and `user.email`.",
)
DOCTOR_GITHUB = SETUP_AREA.declare(
    "doctor-github",
    (Outcome.BLOCKED,),
    explanation="The token cannot push to the repository.",
    remedy="Use a token that can.",
)
DOCTOR_PROFILE = SETUP_AREA.declare(
    "doctor-profile",
    (Outcome.BLOCKED,),
    explanation="The default branch's `AGENTS.md` has no Profile block.",
    remedy="Run `kernel setup`, and merge what it writes.",
)
DOCTOR_TESTS = SETUP_AREA.declare(
    "doctor-tests",
    (Outcome.BLOCKED,),
    explanation="The test suite fails, or cannot be run, on the default branch.",
    remedy="Make the suite pass, or set the Profile key that the finding names.",
)
DOCTOR_CI = SETUP_AREA.declare(
    "doctor-ci",
    (Outcome.BLOCKED,),
    explanation="None of the project's own workflows runs on pull requests. Or the branch has a merge queue, and auto "
    "merge lacks the GitHub App that it needs to use one.",
    remedy="Add `pull_request` to the events of your CI. If there is no CI, the first `kernel setup` drafts one.",
)
DOCTOR_WORKFLOWS = SETUP_AREA.declare(
    "doctor-workflows",
    (Outcome.BLOCKED, Outcome.NOTE),
    explanation="The default branch lacks the kernel's workflows. As a note, it means that the judge does not run "
    "again when one of your CI workflows ends.",
    remedy="Run `kernel setup`, and merge what it writes. For the note, list that workflow under the judge's "
    "`workflow_run`.",
)
CALLERS_BEHIND = SETUP_AREA.declare(
    "callers-behind",
    (Outcome.BLOCKED, Outcome.NOTE),
    explanation="The `kernel-*.yml` workflows were written by an earlier release. They still judge and merge, but "
    "they do not support a merge queue, nor run the suite after a merge. This blocks if the branch has a merge queue.",
    remedy="Run `kernel setup --uses OWNER/thin-kernel@REF` with the new release, and merge what it writes.",
)
DOCTOR_PROTECTION = SETUP_AREA.declare(
    "doctor-protection",
    (Outcome.BLOCKED,),
    explanation="The default branch does not require the judge's status, so a pull request can merge without it.",
    remedy="Have an admin run `kernel setup --apply-ruleset`.",
)
DOCTOR_RELEASE = SETUP_AREA.declare(
    "doctor-release",
    (Outcome.BLOCKED, Outcome.NOTE),
    explanation="The default branch lacks the workflow that starts releases.",
    remedy="Run `kernel setup`, and merge what it writes.",
)
DOCTOR_SOLO_MAINTAINER = SETUP_AREA.declare(
    "doctor-solo-maintainer",
    (Outcome.NOTE,),
    explanation="The Profile lets one maintainer approve their own changes. That is weaker, since an agent with "
    "their token can too.",
    remedy="Give agents an account of their own, then remove `solo maintainer` from the Profile.",
)
DOCTOR_CONTEXT = SETUP_AREA.declare(
    "doctor-context",
    (Outcome.NOTE,),
    explanation="An agent's host is wired in, but the default branch has no `CONTEXT.md` to give agents the "
    "project's terms.",
    remedy="Run `kernel setup --agent HOST`, which starts one. Add your terms, and merge it.",
)
DOCTOR_DEFAULT_TOKEN = SETUP_AREA.declare(
    "doctor-default-token",
    (Outcome.NOTE,),
    explanation="The repository's default workflow token can write, and some jobs state no `permissions`. The gate "
    "assumes that such a job is read-only, so it would rate a new version of an action in that job as low risk.",
    remedy="State `permissions` in those workflows, or make the default read-only under Settings, Actions, General.",
)
DOCTOR_PROTECTION_UNKNOWN = SETUP_AREA.declare(
    "doctor-protection-unknown",
    (Outcome.NOTE,),
    explanation="The default branch is protected, and the token cannot see whether the protection requires the "
    "judge's status.",
    remedy="Run `kernel doctor` with an admin's token.",
)
SETUP_JUDGE_FIRST = SETUP_AREA.declare(
    "setup-judge-first",
    (Outcome.NOTE,),
    explanation="An upgrade takes two pull requests. A pull request runs its own copy of the evidence workflow, but is "
    "judged by the default branch's judge, and an older judge cannot read newer evidence.",
    remedy="Merge the pull request that moves the pins in `kernel-judge.yml`. Then run the same `kernel setup --pr` "
    "again for the rest.",
)
SETUP_SUGGESTED_PROFILE = SETUP_AREA.declare(
    "setup-suggested-profile",
    (Outcome.NOTE,),
    explanation="Some recent commits would have waited for a person, for a reason that a Profile line can exempt. The "
    "finding shows that line. `kernel setup` leaves it to you to add.",
    remedy="Add what you agree with to the Profile. `kernel replay` also runs the tests, and suggests more.",
)
