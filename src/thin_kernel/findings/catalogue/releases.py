"""The findings of the area "Releases"."""

from thin_kernel.findings import Outcome
from thin_kernel.findings.declaration import Area

RELEASES_AREA = Area("Releases")

RELEASE_UNCLASSIFIED = RELEASES_AREA.declare(
    "release-unclassified",
    Outcome.WAITING,
    explanation="A commit does not say what kind it is",
    remedy="A person classifies it",
)
RELEASE_NOTHING = RELEASES_AREA.declare(
    "release-nothing", Outcome.NOTE, explanation="Something to know about this release", remedy=""
)
RELEASE_PREVIEW = RELEASES_AREA.declare(
    "release-preview", Outcome.NOTE, explanation="Something to know about this release", remedy=""
)
RELEASE_VERSION_TAKEN = RELEASES_AREA.declare(
    "release-version-taken", Outcome.NOTE, explanation="Something to know about this release", remedy=""
)
RELEASE_LOWER_VERSION = RELEASES_AREA.declare(
    "release-lower-version", Outcome.NOTE, explanation="Something to know about this release", remedy=""
)
RELEASE_OUT_OF_STEP = RELEASES_AREA.declare(
    "release-out-of-step", Outcome.NOTE, explanation="Something to know about this release", remedy=""
)
RELEASE_OTHER_TAGS = RELEASES_AREA.declare(
    "release-other-tags", Outcome.NOTE, explanation="Something to know about this release", remedy=""
)
RELEASE_NO_VERSION_FILE = RELEASES_AREA.declare(
    "release-no-version-file", Outcome.NOTE, explanation="Something to know about this release", remedy=""
)
RELEASE_RESUMED = RELEASES_AREA.declare(
    "release-resumed", Outcome.NOTE, explanation="Something to know about this release", remedy=""
)
RELEASE_REPLACES = RELEASES_AREA.declare(
    "release-replaces", Outcome.NOTE, explanation="Something to know about this release", remedy=""
)
SHALLOW_CLONE = RELEASES_AREA.declare(
    "shallow-clone",
    Outcome.ERROR,
    explanation="The last release cannot be seen",
    remedy="`git fetch --unshallow --tags`",
)
RELEASE_BAD_VERSION = RELEASES_AREA.declare(
    "release-bad-version",
    Outcome.BLOCKED,
    explanation="The chosen version is too low, taken, or not one for Python",
    remedy="Choose another",
)
RELEASE_SEVERAL_VERSIONS = RELEASES_AREA.declare(
    "release-several-versions",
    Outcome.BLOCKED,
    explanation="The version files disagree",
    remedy="Give them one version, or name one",
)
VERSION_FILE_UNUSABLE = RELEASES_AREA.declare(
    "version-file-unusable",
    Outcome.ERROR,
    explanation="The file cannot be read, or holds no version",
    remedy="Correct it, or `version file`",
)
CHANGELOG_UNUSABLE = RELEASES_AREA.declare(
    "changelog-unusable",
    Outcome.ERROR,
    explanation="The file cannot be read, or holds no version",
    remedy="Correct it, or `version file`",
)
RELEASE_PULLS_FORBIDDEN = RELEASES_AREA.declare(
    "release-pulls-forbidden",
    Outcome.BLOCKED,
    explanation="The release would stall, or any tag could publish",
    remedy="Apply the patch that it prints",
)
RELEASE_NO_WORKFLOW = RELEASES_AREA.declare(
    "release-no-workflow",
    Outcome.BLOCKED,
    explanation="The release would stall, or any tag could publish",
    remedy="Apply the patch that it prints",
)
RELEASE_NOT_DISPATCHABLE = RELEASES_AREA.declare(
    "release-not-dispatchable",
    Outcome.BLOCKED,
    explanation="The release would stall, or any tag could publish",
    remedy="Apply the patch that it prints",
)
RELEASE_UNVERIFIED = RELEASES_AREA.declare(
    "release-unverified",
    Outcome.BLOCKED,
    explanation="The release would stall, or any tag could publish",
    remedy="Apply the patch that it prints",
)
RELEASE_OFF_BRANCH = RELEASES_AREA.declare(
    "release-off-branch", Outcome.BLOCKED, explanation="It is not from the default branch", remedy="Start it there"
)
RELEASE_BRANCH_TAKEN = RELEASES_AREA.declare(
    "release-branch-taken", Outcome.BLOCKED, explanation="Preparing would lose someone's work", remedy="Move that work"
)
RELEASE_NOTES_CONFLICT = RELEASES_AREA.declare(
    "release-notes-conflict",
    Outcome.BLOCKED,
    explanation="Preparing would lose someone's work",
    remedy="Move that work",
)
RELEASE_APPROVAL = RELEASES_AREA.declare(
    "release-approval", Outcome.WAITING, explanation="It is a release", remedy="A person approves and merges it"
)
RELEASE_STALE = RELEASES_AREA.declare(
    "release-stale", Outcome.BLOCKED, explanation="The default branch has moved", remedy="Dispatch it again"
)
RELEASE_UNPLANNED = RELEASES_AREA.declare(
    "release-unplanned",
    Outcome.BLOCKED,
    explanation="It is not what was planned, approved and tested",
    remedy="Undo that; once it has merged, dispatch a new release",
)
RELEASE_UNAPPROVED = RELEASES_AREA.declare(
    "release-unapproved",
    Outcome.BLOCKED,
    explanation="It is not what was planned, approved and tested",
    remedy="Undo that; once it has merged, dispatch a new release",
)
RELEASE_CI_FAILED = RELEASES_AREA.declare(
    "release-ci-failed",
    Outcome.BLOCKED,
    explanation="It is not what was planned, approved and tested",
    remedy="Undo that; once it has merged, dispatch a new release",
)
RELEASE_TAG_ELSEWHERE = RELEASES_AREA.declare(
    "release-tag-elsewhere",
    Outcome.BLOCKED,
    explanation="It is not what was planned, approved and tested",
    remedy="Undo that; once it has merged, dispatch a new release",
)
RELEASE_NOT_MERGED = RELEASES_AREA.declare(
    "release-not-merged", Outcome.WAITING, explanation="That step is not over", remedy="Run it again later"
)
RELEASE_CI_PENDING = RELEASES_AREA.declare(
    "release-ci-pending", Outcome.WAITING, explanation="That step is not over", remedy="Run it again later"
)
RELEASE_RUN_PENDING = RELEASES_AREA.declare(
    "release-run-pending", Outcome.WAITING, explanation="That step is not over", remedy="Run it again later"
)
RELEASE_TAG_REFUSED = RELEASES_AREA.declare(
    "release-tag-refused",
    Outcome.WAITING,
    explanation="GitHub refused the tag, started no run, or holds it",
    remedy="A person does what it says",
)
RELEASE_RUN_MISSING = RELEASES_AREA.declare(
    "release-run-missing",
    Outcome.WAITING,
    explanation="GitHub refused the tag, started no run, or holds it",
    remedy="A person does what it says",
)
RELEASE_RUN_HELD = RELEASES_AREA.declare(
    "release-run-held",
    Outcome.WAITING,
    explanation="GitHub refused the tag, started no run, or holds it",
    remedy="A person does what it says",
)
RELEASE_FAILED = RELEASES_AREA.declare(
    "release-failed", Outcome.BLOCKED, explanation="The release workflow failed", remedy="Work its Corrective Flow"
)
TAG_NOT_A_RELEASE = RELEASES_AREA.declare(
    "tag-not-a-release",
    Outcome.BLOCKED,
    explanation="The tag is not an approved release",
    remedy="Delete it, and dispatch the release",
)
TAG_OFF_BRANCH = RELEASES_AREA.declare(
    "tag-off-branch",
    Outcome.BLOCKED,
    explanation="The tag is not an approved release",
    remedy="Delete it, and dispatch the release",
)
TAG_VERSION_DIFFERS = RELEASES_AREA.declare(
    "tag-version-differs",
    Outcome.BLOCKED,
    explanation="The tag is not an approved release",
    remedy="Delete it, and dispatch the release",
)
TAG_UNAPPROVED = RELEASES_AREA.declare(
    "tag-unapproved",
    Outcome.BLOCKED,
    explanation="The tag is not an approved release",
    remedy="Delete it, and dispatch the release",
)
