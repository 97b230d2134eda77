"""The examples that `kernel explain` prints for slugs, risks, the Profile and the state of a clone are true."""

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


def findings_of(script, repo):
    """Run an example's shell lines, and give the findings of its last `kernel` command. `check` runs no tests."""
    for program, *words in filter(None, (shlex.split(line, comments=True) for line in script.splitlines())):
        if program == "git":
            repo.git(*words)
        elif program == "echo":
            repo.write({words[-1]: words[0]})
        else:
            quick = ["--only", "slug"] if words[0] == "check" else []
            ids = kernel(words[0], repo, *words[1:], *quick).finding_ids
    return ids


def before_and_after(id, repo):
    return [findings_of(script, repo) for script in DECLARATIONS[id].example]


@pytest.mark.parametrize("id", ["slug-unchecked", "unknown-ref", "unknown-base", "no-event", "nothing-committed"])
def test_the_first_commands_draw_the_finding_and_the_second_settle_it(shop, id):
    assert before_and_after(id, shop) == [[id], []]


def test_an_edit_beside_commits_is_noted_until_it_is_committed(shop):
    shop.commit("docs: add notes", {"NOTES.md": "Notes"})
    assert before_and_after("uncommitted-changes", shop) == [["uncommitted-changes"], []]


def test_a_shallow_clone_has_no_merge_base_until_it_is_deepened(shop, tmp_path):
    shop.commit("docs: add notes", {"NOTES.md": "Notes"})
    shop.git("switch", "--quiet", "main")
    shop.commit("docs: add a guide", {"GUIDE.md": "Guide"})
    clone = shop.clone(tmp_path / "shallow", "--depth=1", "--no-single-branch", "--branch=feat/cart-discounts")
    assert before_and_after("no-merge-base", clone) == [["no-merge-base"], []]


def test_an_edited_profile_is_not_in_force_until_it_is_named(shop):
    shop.write(profile(test_timeout=600))
    assert before_and_after("profile-not-in-force", shop) == [["profile-not-in-force"], []]


@pytest.mark.parametrize("id", ["profile-invalid", "profile-unknown-key", "profile-empty", "profile-idle-exemption"])
def test_the_first_profile_draws_the_finding_and_the_second_does_not(shop, id):
    def findings_with(text):
        shop.write({"AGENTS.md": text})
        return kernel("profile", shop, "--profile", shop.path / "AGENTS.md").finding_ids

    assert [findings_with(text) for text in DECLARATIONS[id].example] == [[id], []]
