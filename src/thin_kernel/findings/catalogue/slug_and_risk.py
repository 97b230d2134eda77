"""The findings of the area "Slug and risk"."""

from thin_kernel.findings import Outcome
from thin_kernel.findings.declaration import Area

SLUG_AND_RISK_AREA = Area("Slug and risk")

SLUG_MEANINGLESS = SLUG_AND_RISK_AREA.declare(
    "slug-meaningless",
    Outcome.BLOCKED,
    explanation="The title or name says nothing, or is in another script",
    remedy="Say in English what changes",
)
SLUG_NOT_ENGLISH = SLUG_AND_RISK_AREA.declare(
    "slug-not-english",
    Outcome.BLOCKED,
    explanation="The title or name says nothing, or is in another script",
    remedy="Say in English what changes",
)
SLUG_MALFORMED = SLUG_AND_RISK_AREA.declare(
    "slug-malformed", Outcome.BLOCKED, explanation="The branch is not `type/slug`", remedy="Rename it"
)
SLUG_UNCHECKED = SLUG_AND_RISK_AREA.declare(
    "slug-unchecked", Outcome.NOTE, explanation="Someone else named the branch", remedy=""
)
RISK_MIGRATIONS = SLUG_AND_RISK_AREA.declare(
    "risk-migrations", Outcome.WAITING, explanation="A [hazard](slug-and-risk.md#risk)", remedy="A person decides"
)
RISK_AUTH = SLUG_AND_RISK_AREA.declare(
    "risk-auth", Outcome.WAITING, explanation="A [hazard](slug-and-risk.md#risk)", remedy="A person decides"
)
RISK_PERMISSIONS = SLUG_AND_RISK_AREA.declare(
    "risk-permissions", Outcome.WAITING, explanation="A [hazard](slug-and-risk.md#risk)", remedy="A person decides"
)
RISK_WORKFLOWS = SLUG_AND_RISK_AREA.declare(
    "risk-workflows", Outcome.WAITING, explanation="A [hazard](slug-and-risk.md#risk)", remedy="A person decides"
)
RISK_PUBLIC_API = SLUG_AND_RISK_AREA.declare(
    "risk-public-api", Outcome.WAITING, explanation="A [hazard](slug-and-risk.md#risk)", remedy="A person decides"
)
RISK_SECRETS = SLUG_AND_RISK_AREA.declare(
    "risk-secrets", Outcome.WAITING, explanation="A [hazard](slug-and-risk.md#risk)", remedy="A person decides"
)
RISK_POLICY = SLUG_AND_RISK_AREA.declare(
    "risk-policy", Outcome.WAITING, explanation="A [hazard](slug-and-risk.md#risk)", remedy="A person decides"
)
RISK_CUSTOM = SLUG_AND_RISK_AREA.declare(
    "risk-custom", Outcome.WAITING, explanation="A [hazard](slug-and-risk.md#risk)", remedy="A person decides"
)
RISK_DECLARED = SLUG_AND_RISK_AREA.declare(
    "risk-declared", Outcome.WAITING, explanation="A [hazard](slug-and-risk.md#risk)", remedy="A person decides"
)
