"""The examples that `kernel explain` prints for slugs and risks are true."""

import shlex

import pytest

from tests.support.repo import kernel, profile
from tests.support.shop import SHOP
from thin_kernel.findings.catalogue import DECLARATIONS


@pytest.mark.parametrize("id", ["slug-meaningless", "slug-not-english"])
def test_the_first_title_is_refused_and_the_second_is_taken(id):
    titles = [shlex.split(command)[-1] for command in DECLARATIONS[id].example]
    assert [kernel("slug", None, title).finding_ids for title in titles] == [[id], []]


@pytest.mark.parametrize(
    ("id", "path"),
    [
        ("risk-migrations", "db/migrations/0007_discounts.sql"),
        ("risk-auth", "shop/auth.py"),
        ("risk-permissions", "shop/permissions.py"),
        ("risk-workflows", ".github/workflows/ci.yml"),
        ("risk-public-api", "cart.py"),
        ("risk-secrets", ".env"),
        ("risk-policy", "AGENTS.md"),
        ("risk-custom", "billing/tax.py"),
    ],
)
def test_the_edit_is_of_high_risk(repo, id, path):
    repo.start(SHOP | profile(risk_patterns="billing/**"))
    repo.commit("feat: change the shop", {path: DECLARATIONS[id].example.before})
    assert kernel("check", repo, "--only", "risk").finding_ids == [id]
