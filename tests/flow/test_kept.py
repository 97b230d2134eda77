"""A criterion of the kind "still refuses X" cannot go red, and is recorded as kept behaviour."""

import pytest

from tests.support.shop import CART, DISCOUNT_TEST, HONEST, TESTS
from tests.support.stacks import GO
from tests.support.tools import need

pytestmark = pytest.mark.usefixtures("red_and_green_only")

SMALL_TEST = "\n\ndef test_small():\n    assert total([10, 15]) == 25\n"
WITH_BOTH = HONEST | {"tests/test_cart.py": TESTS + DISCOUNT_TEST + SMALL_TEST}


@pytest.fixture
def worktree(flows, flow, hosted):
    task = flows.must("task create", "Price large orders", "-c", "They cost less", "-c", "Small ones do not")["task"]
    hosted.repo = flows.start(task)
    return hosted.repo


def test_kept_behaviour_has_its_own_test_which_must_still_be_there_at_the_submit(flows, worktree):
    worktree.commit("feat: discount", WITH_BOTH)
    assert flows.must("tdd green", "-c", 1, "--kept", 2)["kept"] == ["tests/test_cart.py::test_small"]
    status = flows.must("tdd status")
    assert (status["cycles"], status["kept"]) == ([1, None], [False, True])
    assert "2. Small ones do not (kept behaviour)" in flows.must("task status").text
    worktree.commit("test: drop it", HONEST)
    assert "criterion 2" in flows.run("task submit").finding("task-uncovered")["message"]


def test_a_test_that_exists_may_be_named(flows, worktree):
    worktree.write(HONEST)
    assert flows.run("tdd green", "--kept", 2, "--test", "test_totals").finding_ids == ["checkpoint-not-kept"]
    assert flows.must("tdd green", "--kept", 2, "--test", "test_total")["kept"] == ["tests/test_cart.py::test_total"]
    assert flows.run("tdd green", "--kept", 1, "--test", "test_total").finding_ids == ["checkpoint-not-kept"]


def test_a_test_of_new_behaviour_keeps_nothing(flows, worktree):
    worktree.write(HONEST)
    assert flows.run("tdd green", "--kept", 2).finding_ids == ["checkpoint-not-kept"]


def test_a_kept_test_may_share_a_file_that_cannot_load_on_the_baseline(flows, worktree):
    tests = TESTS.replace("import total", "import tax, total") + "\n\ndef test_tax():\n    assert tax(100) == 20\n"
    code = CART + "\n\ndef tax(amount):\n    return amount // 5\n"
    worktree.write({"cart.py": code, "tests/test_cart.py": tests + SMALL_TEST})
    assert flows.must("tdd green", "--kept", 2)["kept"] == ["tests/test_cart.py::test_small"]


def test_a_criterion_that_cannot_go_red_is_sent_to_kept_and_not_to_anothers_test(flows, worktree):
    worktree.write({"tests/test_cart.py": TESTS + SMALL_TEST})
    assert "`kernel tdd green --task 3 --kept 2`" in flows.run("tdd red", "-c", 2).finding("checkpoint-not-red")["next"]
    worktree.write(WITH_BOTH)
    assert flows.must("tdd green", "-c", 1, "-c", 2).finding_ids == ["checkpoint-shared-test"]


def test_a_kept_test_may_have_the_name_of_a_red_one(flows, worktree):
    suite = "\n\nclass Test{}:\n    def test_price(self):\n        assert total([{}]) == {}\n"
    tests = TESTS + suite.format("Large", 100, 90) + suite.format("Small", 99, 99)
    worktree.write(HONEST | {"tests/test_cart.py": tests})
    assert flows.must("tdd green", "-c", 1, "--kept", 2)["kept"] == ["tests/test_cart.py::TestSmall::test_price"]


def test_a_kept_test_may_be_a_subtest_beside_a_red_one(flows, flow, hosted):
    need("go")
    flows.catch_up()
    flows.repo.commit("chore: move to Go", dict.fromkeys(HONEST) | GO.base)
    flows.github.push(flows.repo, "main")
    hosted.repo = flows.start(flows.task("Price large orders", "-c", "Small ones stay"))
    rows = {"large": GO.asserts("total", 200, 180), "edge": GO.asserts("total", 99, 99)}
    hosted.repo.write(
        GO.change("\n".join(f't.Run("{name}", func(t *testing.T) {{ {row} }})' for name, row in rows.items()))
    )
    assert flows.must("tdd green", "-c", 1, "-c", 2).finding_ids == ["checkpoint-shared-test"]
    [kept] = flows.must("tdd green", "-c", 1, "--kept", 2)["kept"]
    assert kept.endswith("/edge")
