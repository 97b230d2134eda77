"""Suites with tests that already fail, fail at random, are retried or have no steady id."""

import pytest

from tests.support.repo import kernel, profile
from tests.support.shop import CART, HONEST, SHOP, TESTS, WITH_DISCOUNT

BROKEN = {"tests/test_old.py": "def test_old():\n    assert False\n"}
UNTESTED = {"cart.py": CART + "\n\ndef tax(net):\n    return 1 / 0\n"}


def judged(repo, base, files):
    repo.start(SHOP | base).commit("fix: add discounts", files)
    return kernel("check", repo)


@pytest.mark.parametrize("broken", [BROKEN, {"tests/test_old.py": "import gone\n"}], ids=["fails", "does not load"])
def test_a_tested_fix_is_proven_though_the_base_fails(repo, broken):
    verdict = judged(repo, broken, HONEST)
    assert (verdict.result, verdict.finding_ids) == ("proven", ["tdd-base-failing"])
    assert verdict.functions == {"total": "tested"}


def test_an_untested_change_is_blocked_though_the_base_fails(repo):
    verdict = judged(repo, BROKEN, UNTESTED)
    assert (verdict.outcome, verdict.finding_ids) == ("blocked", ["tdd-no-test", "tdd-base-failing"])


def shaky(folder, check="assert tries not in (1, 2, 3, 4)"):
    """A test that counts its runs on head, and fails in some of them."""
    test = f"""
        import pathlib

        import cart


        def test_shaky():
            log = pathlib.Path("{folder}/tries")
            if "amount" in pathlib.Path(cart.__file__).read_text():
                log.write_text(log.read_text() + "x" if log.exists() else "x")
                tries = len(log.read_text())
                {check}
    """
    return {"tests/test_shaky.py": test} | profile(parallel_test_runs="off")


def test_a_random_failure_that_never_reaches_the_change_is_a_note(repo, tmp_path):
    verdict = judged(repo, shaky(tmp_path), HONEST)
    assert (verdict.outcome, verdict.result, verdict.finding_ids) == ("pass", "proven", ["tdd-flaky"])
    assert "test_shaky fails at random" in verdict.finding("tdd-flaky")["message"]


def test_a_random_failure_that_reaches_the_change_blocks_it(repo, tmp_path):
    base = shaky(tmp_path, "assert cart.total([1]) and tries not in (1, 2, 3, 4)")
    assert judged(repo, base, HONEST).finding_ids == ["tdd-failing"]


def test_a_test_that_a_new_one_upsets_is_not_random(repo):
    victim = {"tests/test_z.py": "import os\n\n\ndef test_clean():\n    assert 'LEAK' not in os.environ\n"}
    leaks = HONEST["tests/test_cart.py"] + "    __import__('os').environ['LEAK'] = '1'\n"
    assert judged(repo, victim, HONEST | {"tests/test_cart.py": leaks}).finding_ids == ["tdd-failing"]


@pytest.mark.usefixtures("red_and_green_only")
def test_a_test_that_passes_on_its_runners_retry_is_a_note(repo):
    retried = "tries = []\n\n\ndef test_settles(subtests):\n    tries.append(1)\n    with subtests.test():\n"
    base = {"tests/test_shaky.py": retried + "        assert len(tries) > 1\n"}
    verdict = judged(repo, base | profile(test_command="python -m pytest -p pytest_rerunfailures --reruns 1"), HONEST)
    assert (verdict.result, verdict.finding_ids) == ("proven", ["tdd-flaky"])


@pytest.mark.parametrize(("want", "functions"), [("180", {"total": "tested"}), ("total([150, 50])", None)])
def test_an_id_with_a_random_part_is_one_test(repo, want, functions):
    test = f"""

@__import__("pytest").mark.parametrize("order", [__import__("uuid").uuid4().hex])
def test_discount(order):
    assert total([150, 50]) == {want}
"""
    verdict = judged(repo, {}, {"cart.py": WITH_DISCOUNT, "tests/test_cart.py": TESTS + test})
    assert (verdict.functions if verdict.result == "proven" else None) == functions


@pytest.mark.usefixtures("red_and_green_only")
def test_a_test_that_the_base_skips_is_not_said_to_pass_there(repo):
    test = "\n\ndef test_tax():\n    assert __import__('pytest').importorskip('tax').RATE == 2\n"
    verdict = judged(repo, {}, {"tax.py": "RATE = 2\n", "tests/test_cart.py": TESTS + test})
    assert "test_tax is skipped on the base" in verdict.finding("tdd-never-red")["message"]


def test_a_new_test_in_a_file_that_already_does_not_load_is_not_called_idle(repo):
    sound = {"tests/test_cart.py": "import gone\n" + TESTS, "tests/test_other.py": TESTS}
    verdict = judged(repo, sound, HONEST | {"tests/test_cart.py": "import gone\n" + HONEST["tests/test_cart.py"]})
    assert (verdict.result, verdict.finding_ids) == ("failing", ["tdd-base-failing"])


def test_an_old_test_that_fails_on_the_base_by_chance_is_not_red(repo, tmp_path):
    base = shaky(tmp_path, "assert tries != 4\n            else:\n                assert False")
    verdict = judged(repo, base, {"cart.py": WITH_DISCOUNT})
    assert (verdict.result, verdict.finding_ids) == ("unproven", ["tdd-no-test", "tdd-flaky"])
