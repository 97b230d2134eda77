"""Findings about planning, preparing, tagging and publishing a release."""

from thin_kernel.findings import Outcome
from thin_kernel.findings.declaration import Area, Example

RELEASES_AREA = Area(
    "Releases",
    "A [release](releases.md) begins as a release PR, which holds the version and its notes. The release workflow "
    "is the project's own, and publishes from the tag.",
    summary="Versions, the release PR and tags",
)
_DELETE_THE_TAG = "Delete the tag if it was made by hand, and dispatch the release, which makes its own."

RELEASE_UNCLASSIFIED = RELEASES_AREA.declare(
    "release-unclassified",
    (Outcome.WAITING,),
    explanation="A commit's subject has no conventional type, such as `fix:`, so the next version cannot be worked "
    "out.",
    remedy="Have a person give each such commit a type, with `--classify SHA=TYPE` or the `classify` input.",
)
RELEASE_NOTHING = RELEASES_AREA.declare(
    "release-nothing",
    (Outcome.NOTE,),
    explanation="Nothing has changed since the last release.",
    remedy="Nothing needs doing.",
)
RELEASE_PREVIEW = RELEASES_AREA.declare(
    "release-preview",
    (Outcome.NOTE,),
    explanation="The plan is for a commit other than the tip of the default branch, which is what a release would "
    "take.",
    remedy="To plan the real release, pass the default branch as `--head`.",
)
RELEASE_VERSION_TAKEN = RELEASES_AREA.declare(
    "release-version-taken",
    (Outcome.NOTE,),
    explanation="The next version already has a tag, so a later version is proposed.",
    remedy="Nothing needs doing.",
)
RELEASE_LOWER_VERSION = RELEASES_AREA.declare(
    "release-lower-version",
    (Outcome.NOTE,),
    explanation="The chosen version is lower than the one that the commits call for, or than an earlier prerelease.",
    remedy="Tell whoever approves the release why.",
)
RELEASE_OUT_OF_STEP = RELEASES_AREA.declare(
    "release-out-of-step",
    (Outcome.NOTE,),
    explanation="The version files do not hold the version of the last release's tag.",
    remedy="If that tag was never released, have a person delete it. If the files are right, choose the version "
    "yourself.",
)
RELEASE_API_BREAK = RELEASES_AREA.declare(
    "release-api-break",
    (Outcome.NOTE,),
    explanation="An exported name is gone or has another signature since the last release, and the release is not "
    "major.",
    remedy="If users rely on the name, restore it, or have a person classify the commit as `breaking`.",
)
RELEASE_SQUASHED_BREAK = RELEASES_AREA.declare(
    "release-squashed-break",
    (Outcome.NOTE,),
    explanation="A squash commit's body lists a breaking change, such as `* feat!: drop x`, but its subject is not "
    "marked as breaking. So the proposed version may be too low.",
    remedy="Have a person give the commit a type with `--classify`: `breaking` if the break reaches users, or else "
    "the type in its subject.",
)
RELEASE_GO_MODULE_PATH = RELEASES_AREA.declare(
    "release-go-module-path",
    (Outcome.NOTE,),
    explanation="The module path in go.mod does not fit the release's major version, as when v2.0.0 has no `/v2`. "
    "`go get` would refuse the tag.",
    remedy="Change the path in go.mod and in the module's own imports before the release, or choose another version.",
)
RELEASE_UNCHECKED = RELEASES_AREA.declare(
    "release-unchecked",
    (Outcome.NOTE,),
    explanation="The release is too large to analyse in full. Some exported names were not compared, or some commits "
    "with no type were not classified from their diffs.",
    remedy="Have a person look at what the note names.",
)
RELEASE_OTHER_TAGS = RELEASES_AREA.declare(
    "release-other-tags",
    (Outcome.NOTE,),
    explanation="A tag with a higher version is not in the Profile's `tag format`, so it does not count as a release.",
    remedy="Set `tag format`, or choose the version yourself.",
)
RELEASE_NO_VERSION_FILE = RELEASES_AREA.declare(
    "release-no-version-file",
    (Outcome.NOTE,),
    explanation="No file holds the project's version, so only the tag will.",
    remedy="If a file should hold it, name that file as `version file` in the Profile.",
)
RELEASE_VERSION_LEFT_BEHIND = RELEASES_AREA.declare(
    "release-version-left-behind",
    (Outcome.NOTE,),
    explanation="A file still states the old version, and the release does not update that file.",
    remedy="If that is the project's version, add the file to `version file` in the Profile.",
)
RELEASE_RANGE_OUTGROWN = RELEASES_AREA.declare(
    "release-range-outgrown",
    (Outcome.NOTE,),
    explanation="One package depends on another in this repository, with a version range that excludes the new "
    "version. The release does not update that range.",
    remedy="Widen the range before the release, or pin one exact version, which releases do update.",
)
RELEASE_VERSION_COMPUTED = RELEASES_AREA.declare(
    "release-version-computed",
    (Outcome.NOTE,),
    explanation="The build computes the version, so the release cannot update it, and the published package may not "
    "match its tag.",
    remedy="Write the version out, or name the file that it is computed from as `version file` in the Profile.",
)
RELEASE_RESUMED = RELEASES_AREA.declare(
    "release-resumed",
    (Outcome.NOTE,),
    explanation="An earlier release is not finished, so it was resumed and no new one was prepared.",
    remedy="For a new release, run the command again once that one is over.",
)
RELEASE_REPLACES = RELEASES_AREA.declare(
    "release-replaces",
    (Outcome.NOTE,),
    explanation="An earlier release PR merged but could not be released, so this release takes its place.",
    remedy="Nothing needs doing.",
)
SHALLOW_CLONE = RELEASES_AREA.declare(
    "shallow-clone",
    (Outcome.ERROR,),
    explanation="The clone is shallow, so the last release and the commits since it cannot all be seen.",
    remedy="Run `git fetch --unshallow --tags`, or set `fetch-depth: 0` in the workflow.",
)
RELEASE_BAD_VERSION = RELEASES_AREA.declare(
    "release-bad-version",
    (Outcome.BLOCKED, Outcome.NOTE),
    explanation="The version is not above the last release, already has a tag, or is one that the project's "
    "tools would not accept, as with some prerelease names in Python.",
    remedy="Choose another version, or let the kernel propose one.",
    example=Example(
        before="""
            # Python would read this as a version that comes after 1.4.0.
            kernel release prepare --version 1.4.0-1
        """,
        after="kernel release prepare --version 1.4.0-rc.1",
    ),
)
RELEASE_SEVERAL_VERSIONS = RELEASES_AREA.declare(
    "release-several-versions",
    (Outcome.BLOCKED, Outcome.NOTE),
    explanation="The repository's version files hold different versions, and a release has only one.",
    remedy="Give them one version, or name one file as `version file` in the Profile.",
    example=Example(
        before="""
            pyproject.toml:  version = "1.3.0"
            package.json:    "version": "0.9.0"
        """,
        after="""
            ## Project Profile
            - version file: `pyproject.toml`
        """,
    ),
)
RELEASE_BAD_PACKAGES = RELEASES_AREA.declare(
    "release-bad-packages",
    (Outcome.BLOCKED,),
    explanation="The Profile's `packages` names a folder that holds no package, or two packages that share a name or "
    "a tag prefix.",
    remedy="Correct the folders, give each package its own name, or leave a folder out with `!folder`.",
    example=Example(
        before="""
            <!-- The packages are in packages/api and packages/web. -->
            ## Project Profile
            - packages: `libs/*`
        """,
        after="""
            ## Project Profile
            - packages: `packages/*`
        """,
    ),
)
VERSION_FILE_UNUSABLE = RELEASES_AREA.declare(
    "version-file-unusable",
    (Outcome.ERROR, Outcome.BLOCKED, Outcome.NOTE),
    explanation="The version file cannot be read, or holds no version. `kernel doctor` reports this as blocked.",
    remedy="Correct the file, or name the right one as `version file` in the Profile.",
    example=Example(
        before="""
            <!-- The version is in pyproject.toml, and not in this file. -->
            ## Project Profile
            - version file: `package.json`
        """,
        after="""
            ## Project Profile
            - version file: `pyproject.toml`
        """,
    ),
)
CHANGELOG_UNUSABLE = RELEASES_AREA.declare(
    "changelog-unusable",
    (Outcome.ERROR,),
    explanation="The changelog is not a file of UTF-8 text in the repository.",
    remedy="Save the changelog as an ordinary UTF-8 file.",
)
RELEASE_PULLS_FORBIDDEN = RELEASES_AREA.declare(
    "release-pulls-forbidden",
    (Outcome.BLOCKED, Outcome.NOTE),
    explanation="The repository does not let GitHub Actions open pull requests, so the release PR cannot be opened.",
    remedy="Have an admin turn on 'Allow GitHub Actions to create and approve pull requests' in the Actions settings.",
)
RELEASE_NO_WORKFLOW = RELEASES_AREA.declare(
    "release-no-workflow",
    (Outcome.BLOCKED, Outcome.NOTE),
    explanation="No workflow publishes from a tag, so the release would stall.",
    remedy="Run `kernel setup`, which drafts one, or name yours as `release workflow` in the Profile.",
)
RELEASE_NOT_DISPATCHABLE = RELEASES_AREA.declare(
    "release-not-dispatchable",
    (Outcome.BLOCKED, Outcome.NOTE),
    explanation="The kernel starts the release workflow with `workflow_dispatch`. The workflow lacks that trigger, or "
    "would skip some of its work under it, so the release would stall.",
    remedy="Apply the patch that the finding prints, or make the edit that it names.",
)
RELEASE_UNVERIFIED = RELEASES_AREA.declare(
    "release-unverified",
    (Outcome.BLOCKED, Outcome.NOTE),
    explanation="The release workflow does not wait for the `verify-tag` job, so anyone who can push a tag can "
    "publish.",
    remedy="Apply the patch that the finding prints.",
)
RELEASE_OFF_BRANCH = RELEASES_AREA.declare(
    "release-off-branch",
    (Outcome.BLOCKED,),
    explanation="The release was started on, or merged into, a branch that is neither the default branch nor one of "
    "the Profile's `release branches`.",
    remedy="Start the release on the default branch, or add the branch to `release branches` in the default branch's "
    "Profile.",
)
RELEASE_UNPROTECTED = RELEASES_AREA.declare(
    "release-unprotected",
    (Outcome.BLOCKED,),
    explanation="The maintenance branch is not protected. Any writer can push such a branch, with any code in it.",
    remedy="Have an admin add a ruleset that requires pull requests for the branch.",
)
RELEASE_OUTSIDE_LINE = RELEASES_AREA.declare(
    "release-outside-line",
    (Outcome.BLOCKED,),
    explanation="The version does not belong to the maintenance branch, as 3.0.0 does not to `2.x`.",
    remedy="Revert the commit that needs that version, or have a person choose a version that fits the branch.",
)
RELEASE_NOT_LATEST = RELEASES_AREA.declare(
    "release-not-latest",
    (Outcome.NOTE,),
    explanation="This maintenance release is older than the newest release, but the release workflow may publish it "
    'as "latest". The kernel corrects that on GitHub, and cannot on a package registry.',
    remedy="Have the release workflow read the outputs `latest` and `floating-tags` of `verify-tag`.",
)
RELEASE_BRANCH_TAKEN = RELEASES_AREA.declare(
    "release-branch-taken",
    (Outcome.BLOCKED,),
    explanation="A branch that the kernel did not make has the release branch's name, so preparing would lose "
    "someone's work.",
    remedy="Rename that branch, or delete it.",
)
RELEASE_NOTES_CONFLICT = RELEASES_AREA.declare(
    "release-notes-conflict",
    (Outcome.BLOCKED,),
    explanation="Older release notes were edited on both the release branch and the default branch, so preparing "
    "again would lose an edit.",
    remedy="Make those notes the same on both branches, then prepare the release again.",
)
RELEASE_APPROVAL = RELEASES_AREA.declare(
    "release-approval",
    (Outcome.WAITING, Outcome.NOTE),
    explanation="The pull request is a release PR, which always needs a person's approval.",
    remedy="Ask a person to approve the release PR and merge it.",
    example=Example(
        before="""
            # This opens the release PR, number 12.
            kernel release prepare
        """,
        after="""
            # A person with write access approves it, and then merges it on GitHub.
            gh pr review 12 --approve
        """,
    ),
)
RELEASE_STALE = RELEASES_AREA.declare(
    "release-stale",
    (Outcome.BLOCKED,),
    explanation="The branch being released has new commits since the release PR was prepared, so its version and "
    "notes may be out of date.",
    remedy="Dispatch the release again, or run `kernel release prepare`.",
    example=Example(
        before="""
            kernel release prepare
            # Another pull request merges before the release PR does.
            kernel merge 13
        """,
        after="""
            # This refreshes the release PR.
            kernel release prepare
        """,
    ),
)
RELEASE_UNPLANNED = RELEASES_AREA.declare(
    "release-unplanned",
    (Outcome.BLOCKED,),
    explanation="The release PR changes something other than the version and the notes, or its changelog lacks the "
    "version's heading. The gate runs no tests for a release PR, so no code may ride along in it.",
    remedy="Undo that on the release branch. If the release PR has merged, start a new release.",
    example=Example(
        before="""
            # On the release PR's branch.
            git commit -m "fix: round totals down" cart.py
            git push
        """,
        after="""
            # The fix goes in a pull request of its own.
            git revert --no-edit HEAD
            git push
        """,
    ),
)
RELEASE_UNAPPROVED = RELEASES_AREA.declare(
    "release-unapproved",
    (Outcome.BLOCKED,),
    explanation="The release PR merged without the approval of a person with write access, or was not merged by a "
    "person.",
    remedy="Dispatch a new release, and have a person approve and merge it.",
)
RELEASE_CI_FAILED = RELEASES_AREA.declare(
    "release-ci-failed",
    (Outcome.BLOCKED,),
    explanation="CI is not green for the release PR that merged.",
    remedy="Make CI pass, then dispatch the release again. If CI still fails, a new release replaces this one.",
)
RELEASE_TAG_ELSEWHERE = RELEASES_AREA.declare(
    "release-tag-elsewhere",
    (Outcome.BLOCKED,),
    explanation="The release's tag exists on a commit other than the approved one, and a tag is never moved.",
    remedy="Dispatch a new release, which takes the next version.",
)
RELEASE_NOT_MERGED = RELEASES_AREA.declare(
    "release-not-merged",
    (Outcome.WAITING,),
    explanation="No release PR has merged, so there is nothing to tag.",
    remedy="Dispatch the release, or have a person approve and merge the release PR that is open.",
)
RELEASE_CI_PENDING = RELEASES_AREA.declare(
    "release-ci-pending",
    (Outcome.WAITING,),
    explanation="CI has not finished on the release PR.",
    remedy="Run the command again once CI has finished.",
)
RELEASE_RUN_PENDING = RELEASES_AREA.declare(
    "release-run-pending",
    (Outcome.WAITING,),
    explanation="The release workflow is still running.",
    remedy="Run `kernel release finish` again later.",
)
RELEASE_TAG_REFUSED = RELEASES_AREA.declare(
    "release-tag-refused",
    (Outcome.WAITING,),
    explanation="GitHub refused to create the release's tag.",
    remedy="Give the token `contents: write` and let it bypass any tag ruleset, or have a person run `kernel release "
    "finish` with their own token.",
)
RELEASE_RUN_MISSING = RELEASES_AREA.declare(
    "release-run-missing",
    (Outcome.WAITING,),
    explanation="The tag exists, and GitHub has started no run of the release workflow for it.",
    remedy="Have a person start the workflow as the finding says, then run `kernel release finish`.",
)
RELEASE_RUN_HELD = RELEASES_AREA.declare(
    "release-run-held",
    (Outcome.WAITING,),
    explanation="GitHub holds the release workflow's run until a person allows it.",
    remedy="Ask a person to allow the run that the finding links to.",
)
RELEASE_FAILED = RELEASES_AREA.declare(
    "release-failed",
    (Outcome.BLOCKED,),
    explanation="The release workflow failed. The kernel has opened an issue, called a Corrective Flow, for the fix.",
    remedy="Merge a fix under that issue, then dispatch a new release. If the cause lay outside the code, have a "
    "person re-run the failed run.",
)
TAG_NOT_A_RELEASE = RELEASES_AREA.declare(
    "tag-not-a-release",
    (Outcome.BLOCKED,),
    explanation="The release workflow was started from something that is not a version tag in the Profile's `tag "
    "format`.",
    remedy=_DELETE_THE_TAG,
)
TAG_OFF_BRANCH = RELEASES_AREA.declare(
    "tag-off-branch",
    (Outcome.BLOCKED,),
    explanation="The tag is on a commit that the default branch does not hold, and that no release PR "
    "brought to a maintenance branch.",
    remedy=_DELETE_THE_TAG,
)
TAG_VERSION_DIFFERS = RELEASES_AREA.declare(
    "tag-version-differs",
    (Outcome.BLOCKED,),
    explanation="The tag names one version, and the version files hold another.",
    remedy=_DELETE_THE_TAG,
)
TAG_UNAPPROVED = RELEASES_AREA.declare(
    "tag-unapproved",
    (Outcome.BLOCKED,),
    explanation="The tag is not on the commit that an approved release PR made.",
    remedy=_DELETE_THE_TAG,
)
RELEASE_OTHER_BRANCH = RELEASES_AREA.declare(
    "release-other-branch",
    (Outcome.NOTE,),
    explanation="The branch that is checked out makes no releases, so the plan is for the default branch.",
    remedy="To plan a maintenance branch, or the work that is checked out, name it with `--head`.",
)
