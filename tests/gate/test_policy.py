import pytest

from tests.support.repo import kernel, profile
from tests.support.shop import HONEST, SHOP, WITH_DISCOUNT

pytestmark = pytest.mark.usefixtures("red_and_green_only")


def test_a_change_cannot_loosen_the_mode_that_judges_it(shop):
    shop.commit("feat: add discounts", {"cart.py": WITH_DISCOUNT} | profile(tdd_default_mode="bypass"))
    verdict = kernel("check", shop)
    assert (verdict.result, verdict.categories) == ("unproven", ["policy"])


def test_a_change_that_brings_a_bad_value_is_blocked(shop):
    shop.commit("chore: set the timeout", profile(test_timeout="soon"))
    finding = kernel("check", shop).finding("profile-invalid")
    assert (finding["outcome"], finding["line"]) == ("blocked", 5)


def test_a_bad_profile_on_the_base_is_an_error_until_a_change_mends_it(repo):
    repo.start(SHOP | profile(test_timeout="soon")).commit("feat: add discounts", HONEST)
    assert kernel("check", repo).finding("profile-invalid")["outcome"] == "error"
    repo.commit("chore: mend the Profile", profile(test_timeout=60))
    verdict = kernel("check", repo)
    assert (verdict.outcome, verdict.result) == ("waiting", "proven")


def test_a_change_that_mends_the_test_command_is_proven_under_its_own_and_waits(repo):
    repo.start(SHOP | profile(test_command="no-such-runner"))
    repo.commit("feat: add discounts", HONEST | profile(test_command="pytest"))
    verdict = kernel("check", repo, "--only", "tdd")
    assert (verdict.result, verdict.outcome, verdict.finding_ids) == ("proven", "waiting", ["profile-from-head"])


def test_a_repositorys_first_tests_are_detected_from_head(repo):
    repo.start({"cart.py": SHOP["cart.py"]}).commit("feat: add discounts", HONEST)
    verdict = kernel("check", repo)
    assert (verdict.outcome, verdict.result) == ("pass", "proven")


def test_uncommitted_work_is_blocked_when_it_is_all_there_is_and_a_note_otherwise(shop):
    shop.write(HONEST)
    assert kernel("check", shop).finding("nothing-committed")["outcome"] == "blocked"
    shop.commit("feat: add discounts")
    shop.write({"cart.py": "broken("})
    verdict = kernel("check", shop)
    assert (verdict.outcome, verdict.finding_ids) == ("pass", ["uncommitted-changes"])
