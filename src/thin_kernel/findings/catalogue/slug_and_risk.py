"""Findings about a branch's name, and about changes that are of high risk."""

from thin_kernel.findings import Outcome
from thin_kernel.findings.declaration import AN_APPROVAL, Area, Example

SLUG_AND_RISK_AREA = Area(
    "Slug and risk",
    "A slug is the `cart-discounts` of the branch `feat/cart-discounts`. [Slug and risk](slug-and-risk.md#risk) "
    "gives the rules for each category of risk.",
    summary="Branch names, and changes that need a person's approval",
)
_ASK_FOR_APPROVAL = "Ask a person to review the change and approve it."

SLUG_MEANINGLESS = SLUG_AND_RISK_AREA.declare(
    "slug-meaningless",
    (Outcome.BLOCKED,),
    explanation="The title or the branch name says nothing about the work, as in `fix/stuff`. Nobody could tell such "
    "a branch from the next one.",
    remedy="Say in English what changes and where. `kernel slug TITLE` makes a branch name from that.",
    example=Example(
        before='kernel slug "Fix the bug"',
        after='kernel slug "Round cart totals to whole cents"',
    ),
)
SLUG_NOT_ENGLISH = SLUG_AND_RISK_AREA.declare(
    "slug-not-english",
    (Outcome.BLOCKED,),
    explanation="The title has words in a script other than Latin. A branch name holds only `a-z`, digits and "
    "hyphens, so those words would be lost.",
    remedy="Say in English what changes and where.",
    example=Example(
        before='kernel slug "添加购物车折扣"',
        after='kernel slug "Add cart discounts"',
    ),
)
SLUG_MALFORMED = SLUG_AND_RISK_AREA.declare(
    "slug-malformed",
    (Outcome.BLOCKED,),
    explanation="The branch name is not a type, a slash, and lower-case words joined by hyphens, as in "
    "`feat/cart-discounts`.",
    remedy="Rename the branch with `git branch -m`. `kernel slug TITLE` gives a name. To allow your team's own form, "
    "set `branch patterns` in the Profile.",
    example=Example(
        before="git switch -c CartDiscounts",
        after="git branch -m feat/cart-discounts",
    ),
)
SLUG_UNCHECKED = SLUG_AND_RISK_AREA.declare(
    "slug-unchecked",
    (Outcome.NOTE,),
    explanation="The branch name was not checked. Either no branch is checked out, or the branch is exempt: for "
    "example, it is the default branch, a fork's or a bot's, or it matches the Profile's `branch patterns`.",
    remedy="Nothing needs doing. If no branch is checked out, give the name with `--branch`.",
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
    explanation="The change edits a file whose path names a database migration. That is high risk, since a revert "
    "does not bring back lost data.",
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
    explanation="The change edits a file whose path names authentication, such as `shop/auth.py`. That is high risk, "
    "since a mistake can let the wrong person in while every test passes.",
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
    explanation="The change edits a file whose path names access rules, such as `shop/permissions.py`. That is high "
    "risk, since a mistake can grant too much while every test passes.",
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
    explanation="The change edits a workflow, or something else in `.github/` that runs, in more than a routine way: "
    "for example, it widens a job's permissions. That is high risk, since workflows can reach secrets and decide what "
    "is tested. Any edit to the release workflow, or to the workflow that runs the gate's tests, counts.",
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
    explanation="The change removes an exported name, changes the signature of one, or edits an API folder or a "
    "schema file. That is high risk, since it can break callers that this repository's tests do not cover.",
    remedy="Keep old calls working, or ask a person to review the change and approve it.",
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
    explanation="The change touches a key file or an env file, or adds a line that holds a key. That is high risk, "
    "since anyone who can read the history can read the secret.",
    remedy="Remove any real secret, and revoke it. If it is not real, ask a person to review the change and approve "
    "it.",
    example=Example(
        before="""
            # .env is committed.
            PAYMENT_KEY=the-real-key
        """,
        after="""
            # .env is out of the branch's commits, and the key is revoked.
            # .gitignore
            .env
        """,
    ),
)
RISK_POLICY = SLUG_AND_RISK_AREA.declare(
    "risk-policy",
    (Outcome.WAITING, Outcome.NOTE),
    explanation="The change edits the rules that changes are judged by, such as the Profile, a script that the "
    "Profile runs, CODEOWNERS or an agent's settings. That is high risk, since it could weaken the gate for every "
    "later change.",
    remedy=_ASK_FOR_APPROVAL,
    example=Example(
        before="""
            <!-- AGENTS.md: the change sets another test command. -->
            ## Project Profile
            - test command: `make quick-tests`
        """,
        after=AN_APPROVAL,
    ),
)
RISK_CUSTOM = SLUG_AND_RISK_AREA.declare(
    "risk-custom",
    (Outcome.WAITING, Outcome.NOTE),
    explanation="The change edits a path that matches the Profile's `risk patterns`, which list what your team wants "
    "a person to review.",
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
    explanation="Someone marked the change as high risk, with `Risk: high` in a commit message or with the label "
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
    explanation="The change would be high risk, but the Profile's `risk exemptions` exempt that category of risk at "
    "that path. It needs no approval.",
    remedy="Nothing to do. To have such changes reviewed again, remove the exemption.",
    example=Example(
        before="""
            # jwt/text.py only formats messages, but the word "jwt" in its path
            # makes every edit to it wait for a person, with risk-auth.
            kernel check
        """,
        after="""
            <!-- Once this has merged, such an edit passes, with this note. -->
            ## Project Profile
            - risk exemptions: `auth=jwt/text.py`
        """,
    ),
)
