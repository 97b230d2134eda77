"""The table of results, a row at a time, on a real Python project."""

import pytest

from tests.support.repo import kernel, profile
from tests.support.shop import CART, DISCOUNT_TEST, HONEST, SHOP, TESTS, WITH_DISCOUNT
from tests.support.stacks import STACKS
from thin_kernel.git.repository import Repository
from thin_kernel.profile.keys import Profile
from thin_kernel.profile.kinds import Kinds
from thin_kernel.tdd.analysis import analyse
from thin_kernel.tdd.change import Change

pytestmark = pytest.mark.usefixtures("red_and_green_only")

REFACTORED = "def total(prices):\n    return sum(list(prices))\n"
BROKEN_TEST = "\n\ndef test_broken():\n    assert total([]) == 1\n"
WAIVER = "\n\nTDD-Waiver: needs real hardware"


def judge(repo, files, message="feat: change the cart"):
    repo.commit(message, files)
    verdict = kernel("check", repo, "--only", "tdd")
    return verdict.result, verdict.outcome, *verdict.finding_ids


def flaky_test(marker, first, later):
    return f"""

def test_flaky():
    import os, pathlib
    marker = pathlib.Path({str(marker)!r} + str(total([500])))
    seen = marker.exists()
    marker.touch()
    assert ({later}) if seen else ({first})
"""


def test_documentation_runs_no_test(repo):
    repo.start(SHOP | profile(test_command="exit 1"))
    assert judge(repo, {"README.md": "# Shop\n"}) == ("not-applicable", "pass")


def test_a_regression_fails(shop):
    assert judge(shop, {"cart.py": CART.replace("sum", "max")}) == ("failing", "blocked", "tdd-failing")


def test_a_failure_that_the_base_shares_waits(repo):
    repo.start(SHOP | {"tests/test_old.py": TESTS + BROKEN_TEST})
    assert judge(repo, HONEST) == ("proven", "waiting", "tdd-base-failing")


def test_a_waiver_does_not_excuse_a_failure(shop):
    assert judge(shop, {"cart.py": "broken("}, "fix: cart" + WAIVER)[:2] == ("failing", "blocked")


def test_a_failure_that_passes_the_second_time_is_a_note(shop, tmp_path):
    files = {"tests/test_cart.py": TESTS + flaky_test(tmp_path / "seen", False, True)}
    assert judge(shop, files) == ("not-applicable", "pass", "tdd-flaky")


def test_a_red_that_does_not_repeat_is_inconclusive(shop, tmp_path):
    test = flaky_test(tmp_path / "seen", "total([500]) == 450", True)
    files = {"cart.py": WITH_DISCOUNT, "tests/test_cart.py": TESTS + test}
    assert judge(shop, files)[:3] == ("inconclusive", "error", "tdd-red-not-repeated")


@pytest.mark.parametrize(
    "settings", [{"setup_command": "exit 3"}, {"test_command": "true"}, {"test_command": "pytest -k nothing"}]
)
def test_a_run_that_shows_nothing_is_an_error_and_waits_with_a_waiver(repo, settings):
    repo.start(SHOP | profile(**settings))
    assert judge(repo, HONEST) == ("inconclusive", "error", "tdd-inconclusive")
    assert judge(repo, {}, "chore: give up" + WAIVER)[:2] == ("inconclusive", "waiting")


def test_an_exact_revert_passes_though_it_deletes_a_test(repo):
    repo.commit("chore: start", SHOP)
    feature = repo.commit("feat: add discounts", HONEST)
    repo.start({"tax.py": "RATE = 5\n"}, "fix/drop-discounts")
    repo.git("revert", "--no-edit", feature)
    assert judge(repo, {}) == ("reverted", "pass")
    assert judge(repo, {"tax.py": "RATE = 6\n"})[0] == "unproven"


@pytest.mark.parametrize(
    "files",
    [
        {"tests/test_more.py": TESTS},
        {"ruff.toml": "line-length = 100\n"},
        {"cart.py": f"# The cart.\n{CART}"},
        {"cart.py": "def total(\n    prices,\n):\n    return sum( prices )\n"},
        {"cart.py": CART.replace("(prices):", "(prices: list) -> int:")},
        {"about.py": '__version__ = "1.1"\nMIN_TLS_VERSION = "1.2"\n'},
    ],
)
def test_a_change_that_alters_no_behaviour_needs_no_red_test(repo, files):
    repo.start(SHOP | {"about.py": '__version__ = "1.0"\nMIN_TLS_VERSION = "1.2"\n'})
    assert judge(repo, files) == ("not-applicable", "pass")


def test_another_version_than_the_projects_own_is_behaviour(repo):
    repo.start(SHOP | {"about.py": 'MIN_TLS_VERSION = "1.2"\n'})
    assert judge(repo, {"about.py": 'MIN_TLS_VERSION = "1.0"\n'}) == ("unproven", "blocked", "tdd-no-test")


@pytest.mark.parametrize("name", ["vitest", "go", "cargo-inline", "maven"])
def test_comments_are_exempt_in_each_language_with_a_grammar(repo, name):
    stack = STACKS[name]
    base = repo.start(stack.base).git("rev-parse", "HEAD")

    def is_inert(text):
        head = repo.commit("chore: edit", {stack.code_path: text})
        return analyse(Change.between(Repository.open(repo.path), base, head, Kinds(Profile()))).inert

    assert is_inert("// The cart.\n" + stack.base[stack.code_path])
    assert not is_inert(stack.change()[stack.code_path])


def test_nothing_is_exempt_in_a_language_with_no_grammar(repo):
    repo.start(SHOP | {"cart.rb": "puts 1\n"})
    assert judge(repo, {"cart.rb": "# One.\nputs 1\n"})[0] == "unproven"


def test_code_that_hides_among_the_tests_is_implementation(repo):
    repo.start(SHOP | {"cart.py": "from tests.rules import total\n", "tests/rules.py": CART})
    assert judge(repo, {"tests/rules.py": WITH_DISCOUNT})[0] == "unproven"


def test_bypass_still_needs_green(repo):
    repo.start(SHOP | profile(tdd_default_mode="bypass"))
    assert judge(repo, {"cart.py": WITH_DISCOUNT}) == ("bypassed", "pass")
    assert judge(repo, {"cart.py": CART.replace("sum", "max")})[0] == "failing"


def test_a_waiver_waits_and_a_red_test_makes_it_needless(shop):
    assert judge(shop, {"cart.py": WITH_DISCOUNT}, "feat: discounts" + WAIVER) == ("waived", "waiting", "tdd-waived")
    assert judge(shop, HONEST) == ("proven", "pass")


@pytest.mark.parametrize(("mode", "outcome"), [("strict", "waiting"), ("relaxed", "pass")])
def test_a_refactor_is_preserved(repo, mode, outcome):
    repo.start(SHOP | profile(tdd_default_mode=mode))
    assert judge(repo, {"cart.py": REFACTORED}, "refactor: copy the prices")[:2] == ("preserved", outcome)


@pytest.mark.parametrize(
    ("files", "message"),
    [
        ({"cart.py": REFACTORED}, "fix: copy the prices"),
        ({"cart.py": REFACTORED + "\n\ndef tax():\n    return 5\n"}, "refactor: add tax"),
    ],
)
def test_anything_else_is_unproven_and_is_offered_the_waiver(shop, files, message):
    assert judge(shop, files, message) == ("unproven", "blocked", "tdd-no-test")
    assert "TDD-Waiver" in kernel("check", shop).finding("tdd-no-test")["next"]


def test_a_new_module_is_missing_on_the_base(shop):
    test = "from tax import rate\n\n\ndef test_rate():\n    assert rate(30) == 6\n"
    shop.commit("feat: add tax", {"tax.py": "def rate(amount):\n    return amount // 5\n", "tests/test_tax.py": test})
    assert kernel("check", shop).red == {"tests/test_tax.py::test_rate": "missing"}


def test_importing_a_new_name_proves_nothing(shop):
    files = {"cart.py": WITH_DISCOUNT + "\nRATE = 9\n", "tests/test_cart.py": "from cart import RATE\n" + TESTS}
    assert judge(shop, files)[0] == "unproven"


@pytest.mark.parametrize(
    "body",
    [
        "import no_such_package",
        "raise OSError(-3, 'Temporary failure in name resolution')",
        "__import__('pytest').skip()",
    ],
)
def test_a_missing_package_the_network_and_a_skip_are_never_red(repo, body):
    repo.start(SHOP | {"cart.py": f"def total(prices):\n    if sum(prices) > 99:\n        {body}\n    return 50\n"})
    assert judge(repo, HONEST) == ("unproven", "blocked", "tdd-never-red")


def test_a_test_that_fails_on_the_base_already_is_red_for_its_fix(repo):
    repo.start(SHOP | {"tests/test_cart.py": TESTS + DISCOUNT_TEST})
    assert judge(repo, {"cart.py": WITH_DISCOUNT}) == ("proven", "pass")


TABLE = """\
import json, pathlib, pytest
from cart import total

ROWS = [([20, 30], 50)] + json.loads(pathlib.Path(__file__).with_name("rows.json").read_text())


@pytest.mark.parametrize(("prices", "want"), ROWS)
def test_total(prices, want):
    assert total(prices) == want
"""


@pytest.mark.parametrize(
    "files",
    [
        {"tests/rows.json": "[[[200], 180]]"},
        {"tests/test_cart.py": TABLE.replace("[([20", "[([300], 270), ([20")},
    ],
)
def test_a_fixture_or_a_row_is_enough(repo, files):
    repo.start(SHOP | {"tests/test_cart.py": TABLE, "tests/rows.json": "[]"})
    assert judge(repo, {"cart.py": WITH_DISCOUNT} | files) == ("proven", "pass")


def test_an_honest_fix_may_edit_an_expected_value(repo):
    repo.start(SHOP | {"tests/test_cart.py": TESTS + DISCOUNT_TEST.replace("180", "200")})
    assert judge(repo, HONEST, "fix: give the discount") == ("proven", "pass")


def test_a_doctest_that_changes_with_the_code_is_not_the_same_test(repo):
    def cart(want):
        return f'def total(prices):\n    """\n    >>> total([1])\n    {want}\n    """\n    return sum(prices)\n'

    repo.start(SHOP | {"cart.py": cart(2), "pytest.ini": "[pytest]\naddopts = --doctest-modules\n"})
    assert judge(repo, {"cart.py": cart(1) + "\nRATE = 9\n"})[0] == "unproven"
