"""Findings about a branch's name, and about changes that are of high risk."""

from thin_kernel.findings import Outcome
from thin_kernel.findings.declaration import AN_APPROVAL, Area, Example

SLUG_AND_RISK_AREA = Area(
    "Slug and risk",
    "A slug is the words of a title as they name a branch. [Slug and risk](slug-and-risk.md#risk) gives the rules "
    "for each category of risk.",
)
_ASK_FOR_APPROVAL = "Ask a person to review the change and approve it."

SLUG_MEANINGLESS = SLUG_AND_RISK_AREA.declare(
    "slug-meaningless",
    (Outcome.BLOCKED,),
    explanation="The title or the branch name says nothing about the work, as in `fix/stuff`.",
    remedy="Say in English what changes and where. `kernel slug TITLE` makes a branch name from that.",
    example=Example(
        before='kernel slug "Fix the bug"',
        after='kernel slug "Round cart totals to whole cents"',
    ),
)
SLUG_NOT_ENGLISH = SLUG_AND_RISK_AREA.declare(
    "slug-not-english",
    (Outcome.BLOCKED,),
    explanation="The title has words in a script other than Latin, which a branch name would lose.",
    remedy="Say in English what changes and where.",
    example=Example(
        before='kernel slug "添加购物车折扣"',
        after='kernel slug "Add cart discounts"',
    ),
)
SLUG_MALFORMED = SLUG_AND_RISK_AREA.declare(
    "slug-malformed",
    (Outcome.BLOCKED,),
    explanation="The branch name is not of the form `type/slug`, as in `feat/cart-discounts`.",
    remedy="Rename the branch with `git branch -m`. `kernel slug TITLE` gives a name.",
    example=Example(
        before="git switch -c CartDiscounts",
        after="git branch -m feat/cart-discounts",
    ),
)
SLUG_UNCHECKED = SLUG_AND_RISK_AREA.declare(
    "slug-unchecked",
    (Outcome.NOTE,),
    explanation="The branch name was not held to the rules, because someone other than the author chose it or no "
    "branch is checked out.",
    remedy="Nothing needs doing.",
    example=Example(
        before="""
            # No branch is checked out, so there is no name to judge.
            git switch --detach
            kernel check
        """,
        after="kernel check --branch feat/cart-discounts",
    ),
)
RISK_MIGRATIONS = SLUG_AND_RISK_AREA.declare(
    "risk-migrations",
    (Outcome.WAITING, Outcome.NOTE),
    explanation="The change is of high risk because a path's words say that it holds a database migration.",
    remedy=_ASK_FOR_APPROVAL,
    example=Example(
        before="""
            -- db/migrations/0007_discounts.sql
            ALTER TABLE carts ADD COLUMN discount integer;
        """,
        after=AN_APPROVAL,
    ),
)
RISK_AUTH = SLUG_AND_RISK_AREA.declare(
    "risk-auth",
    (Outcome.WAITING, Outcome.NOTE),
    explanation="The change is of high risk because a path's words say that it holds authentication code.",
    remedy=_ASK_FOR_APPROVAL,
    example=Example(
        before="""
            # shop/auth.py
            SESSION_HOURS = 24
        """,
        after=AN_APPROVAL,
    ),
)
RISK_PERMISSIONS = SLUG_AND_RISK_AREA.declare(
    "risk-permissions",
    (Outcome.WAITING, Outcome.NOTE),
    explanation="The change is of high risk because a path's words say that it holds access rules.",
    remedy=_ASK_FOR_APPROVAL,
    example=Example(
        before="""
            # shop/permissions.py
            MAY_REFUND = {"admin", "clerk"}
        """,
        after=AN_APPROVAL,
    ),
)
RISK_WORKFLOWS = SLUG_AND_RISK_AREA.declare(
    "risk-workflows",
    (Outcome.WAITING, Outcome.NOTE),
    explanation="The change is of high risk because it makes more than a routine edit to something in `.github/` "
    "that runs, or any edit to the release workflow or to what gathers the evidence.",
    remedy=_ASK_FOR_APPROVAL,
    example=Example(
        before="""
            # .github/workflows/ci.yml
            on: push
            permissions:
              contents: write
        """,
        after=AN_APPROVAL,
    ),
)
RISK_PUBLIC_API = SLUG_AND_RISK_AREA.declare(
    "risk-public-api",
    (Outcome.WAITING, Outcome.NOTE),
    explanation="The change is of high risk because it edits an API folder or a schema file, removes an exported "
    "name, or changes the signature of one.",
    remedy=_ASK_FOR_APPROVAL,
    example=Example(
        before="""
            # total(prices) gains a required parameter, which breaks its callers.
            def total(prices, percent_off): ...
        """,
        after="""
            # Every old call still works, so the risk is low.
            def total(prices, percent_off=0): ...
        """,
    ),
)
RISK_SECRETS = SLUG_AND_RISK_AREA.declare(
    "risk-secrets",
    (Outcome.WAITING, Outcome.NOTE),
    explanation="The change is of high risk because it touches a key file or an env file, or adds a line that holds "
    "a key.",
    remedy="Remove any real secret and replace it. Otherwise, ask a person to review the change and approve it.",
    example=Example(
        before="""
            # .env is committed.
            PAYMENT_KEY=the-real-key
        """,
        after="""
            # .gitignore keeps it out. Replace the key too, since the history holds it.
            .env
        """,
    ),
)
RISK_POLICY = SLUG_AND_RISK_AREA.declare(
    "risk-policy",
    (Outcome.WAITING, Outcome.NOTE),
    explanation="The change is of high risk because it edits the rules that changes are judged by, such as the "
    "Profile, a script that the Profile runs, CODEOWNERS or an agent's settings.",
    remedy=_ASK_FOR_APPROVAL,
    example=Example(
        before="""
            ## Project Profile
            - test command: `make quick-tests`
        """,
        after=AN_APPROVAL,
    ),
)
RISK_CUSTOM = SLUG_AND_RISK_AREA.declare(
    "risk-custom",
    (Outcome.WAITING, Outcome.NOTE),
    explanation="The change is of high risk because a path matches the Profile's `risk patterns`.",
    remedy=_ASK_FOR_APPROVAL,
    example=Example(
        before="""
            # The Profile has `risk patterns: billing/**`, and the change edits billing/tax.py.
            RATE = 21
        """,
        after=AN_APPROVAL,
    ),
)
RISK_DECLARED = SLUG_AND_RISK_AREA.declare(
    "risk-declared",
    (Outcome.WAITING, Outcome.NOTE),
    explanation="The change was declared to be of high risk, by `Risk: high` in a commit message or by the label "
    "`risk:high`.",
    remedy=_ASK_FOR_APPROVAL,
    example=Example(
        before="""
            fix: round totals down

            Risk: high
        """,
        after=AN_APPROVAL,
    ),
)
RISK_EXEMPTED = SLUG_AND_RISK_AREA.declare(
    "risk-exempted",
    (Outcome.NOTE,),
    explanation="The change would be of high risk, but the Profile's `risk exemptions` give standing consent for "
    "that category at that path.",
    remedy="Nothing to do. To have such changes reviewed again, remove the exemption.",
    example=Example(
        before="""
            # The change edits jwt/text.py, and waits for a person with `risk-auth`.
            ## Project Profile
        """,
        after="""
            # Once this has merged, the same change passes with this note.
            ## Project Profile
            - risk exemptions: `auth=jwt/text.py`
        """,
    ),
)
