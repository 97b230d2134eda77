"""A change with no red test, by what its subject claims and what the tests show of its lines."""

import pytest

from tests.support.repo import kernel, profile
from tests.support.shop import CART, SHOP, TESTS

LOOP = "def total(prices):\n    amount = 0\n    for price in prices:\n        amount += price\n    return amount\n"
WITH_A_BRANCH = LOOP.replace("    return", "    if amount > 500:\n        amount -= 50\n    return")
WITH_A_SURVIVOR = LOOP.replace("return amount", "return min(amount, 500)")


@pytest.mark.parametrize(
    ("mode", "subject", "code", "result", "outcome"),
    [
        ("strict", "Use a loop", LOOP, "preserved", "waiting"),
        ("strict", "Use a loop", WITH_A_BRANCH, "unproven", "blocked"),
        ("strict", "fix: use a loop", LOOP, "unproven", "blocked"),
        ("strict", "Use a loop", f"{LOOP}\n\ndef count(prices):\n    return len(prices)\n", "unproven", "blocked"),
        ("relaxed", "Use a loop", LOOP, "preserved", "pass"),
        ("relaxed", "refactor: use a loop", WITH_A_BRANCH, "preserved", "waiting"),
        ("relaxed", "refactor: use a loop", WITH_A_SURVIVOR, "preserved", "waiting"),
    ],
    ids=["plain", "plain and uncovered", "a fix", "a new export", "relaxed", "uncovered", "a survivor"],
)
def test_a_change_with_no_red_test(repo, mode, subject, code, result, outcome):
    repo.start(SHOP | profile(tdd_default_mode=mode)).commit(subject, {"cart.py": code})
    verdict = kernel("check", repo, "--only", "tdd")
    assert (verdict.result, verdict.outcome) == (result, outcome)


def test_a_plain_change_that_only_deletes_is_preserved(repo):
    repo.start(SHOP | {"cart.py": CART.replace("    return", "    prices = list(prices)\n    return")})
    repo.commit("Drop a needless copy", {"cart.py": CART})
    assert kernel("check", repo).result == "preserved"


def test_red_tests_that_only_follow_a_new_name_prove_nothing(shop):
    files = {"cart.py": CART.replace("total", "amount"), "tests/test_cart.py": TESTS.replace(" total", " amount")}
    shop.commit("refactor: rename total()", files)
    assert kernel("check", shop, "--only", "tdd").result == "preserved"
