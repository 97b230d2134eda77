import re

import pytest
from hypothesis import given
from hypothesis import strategies as st

from tests.support.repo import kernel, profile
from tests.support.shop import SHOP
from thin_kernel.findings import Refusal
from thin_kernel.gate.branch import Branch, check_branch
from thin_kernel.gate.slug import slug_of


@pytest.mark.parametrize(
    ("title", "slug"),
    [
        ("Add a discount to the cart", "add-a-discount-to-the-cart"),
        ("Café crème: naïve résumé", "cafe-creme-naive-resume"),
        ("Add OAuth2", "add-oauth2"),
        ("Fix S3", "fix-s3"),
        ("Don't  crash -- on $(empty) input!", "dont-crash-on-empty-input"),
        ("pagination " * 9, "-".join(["pagination"] * 5)),
    ],
)
def test_a_title_names_the_branch_and_the_worktree(title, slug):
    answer = kernel("slug", None, title, "--type", "fix")
    assert (answer["slug"], answer["branch"], answer["worktree"]) == (slug, f"fix/{slug}", f".worktree/{slug}")


@pytest.mark.parametrize("title", ["Task 001", "task1", "implement-task", "fix the bug", "step-2", "", "!!!"])
def test_a_title_that_says_nothing_is_refused(title):
    answer = kernel("slug", None, title)
    assert (answer.outcome, answer.finding_ids, answer["slug"]) == ("blocked", ["slug-meaningless"], None)


@pytest.mark.parametrize("title", ["修复购物车", "Fix корзина totals"])
def test_a_title_in_another_script_is_refused(title):
    assert kernel("slug", None, title).finding_ids == ["slug-not-english"]


@given(st.text(max_size=200))
def test_any_slug_passes_the_branch_check_and_is_its_own_slug(title):
    try:
        slug = slug_of(title)
    except Refusal:
        return
    assert re.fullmatch(r"[a-z0-9-]{1,60}", slug)
    assert slug_of(slug) == slug
    assert check_branch(Branch(f"feat/{slug}"), (), ()) == []


@pytest.mark.parametrize(
    ("branch", "ids"),
    [
        ("feat/cart-discounts", []),
        ("feat/task-1", ["slug-meaningless"]),
        ("Feature/Cart", ["slug-malformed"]),
        ("dependabot/pip/rich-14", ["slug-unchecked"]),
        ("copilot/fix-12", ["slug-unchecked"]),
        ("revert-12-feat/cart", ["slug-unchecked"]),
        ("SHOP-12/cart", ["slug-unchecked"]),
        ("main", ["slug-unchecked"]),
    ],
)
def test_the_branch_check(repo, branch, ids):
    repo.start(SHOP | profile(branch_patterns="SHOP-*/*"))
    assert kernel("check", repo, "--only", "slug", "--branch", branch).finding_ids == ids


def test_a_detached_head_gets_a_note(shop):
    shop.git("switch", "--quiet", "--detach")
    verdict = kernel("check", shop, "--only", "slug")
    assert (verdict.outcome, verdict.finding_ids) == ("pass", ["slug-unchecked"])


def test_a_refusal_suggests_a_name_from_the_commits(repo):
    repo.start(SHOP, "wip").commit("fix: round cart totals")
    assert "fix/round-cart-totals" in kernel("check", repo, "--only", "slug").finding("slug-malformed")["next"]
