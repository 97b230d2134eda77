"""The same stories against each real runner, with no Profile."""

import pytest

from tests.support.repo import kernel
from tests.support.stacks import STACKS, every_stack

pytestmark = pytest.mark.usefixtures("red_and_green_only")
SLOW = ("maven", "ava", "jest", "vitest", "mocha", "tape", "cargo-integration")
REFUSES_TO_LOAD_WITHOUT_THE_NAME = set(STACKS) - {"vitest", "jest", "tape", "mocha"}


@pytest.fixture
def stack(name, repo):
    STACKS[name].start(repo)
    return STACKS[name]


@every_stack()
def test_an_honest_fix_is_proven_by_its_new_test_alone(stack, repo):
    repo.commit("feat: add discounts", stack.change())
    before = repo.state()
    verdict = kernel("check", repo)
    assert (verdict.result, verdict.finding_ids) == ("proven", [])
    [(id, kind)] = verdict.red.items()
    assert ("discount" in id.lower(), kind) == (True, "assertion")
    assert repo.state() == before


@every_stack(thorough=SLOW)
def test_a_test_that_passes_on_base_proves_nothing(stack, repo):
    repo.commit("feat: add discounts", stack.change(stack.asserts("total", 20, 20)))
    verdict = kernel("check", repo)
    assert (verdict.result, verdict.finding_ids) == ("unproven", ["tdd-never-red"])
    assert verdict.finding("tdd-never-red")["path"] == stack.test_path
    assert "passes without your change" in verdict.finding("tdd-never-red")["message"]


@every_stack(thorough=SLOW)
def test_a_new_function_is_proven_by_the_test_that_calls_it(name, stack, repo):
    cases = [stack.small, ("tax", stack.asserts("tax", 30, 6))]
    repo.commit("feat: add tax", stack.tree([("total", "amount"), ("tax", "amount / 5")], cases, ["total", "tax"]))
    verdict = kernel("check", repo)
    assert (verdict.result, verdict.finding_ids) == ("proven", [])
    [(id, kind)] = verdict.red.items()
    assert "tax" in id.lower()
    assert kind == ("missing" if name in REFUSES_TO_LOAD_WITHOUT_THE_NAME else "exception")


@every_stack(thorough=SLOW)
def test_a_test_that_crashes_on_head_fails_the_change(stack, repo):
    repo.commit("feat: add discounts", stack.change(stack.asserts("total", 200, 180), stack.crash))
    verdict = kernel("check", repo)
    assert (verdict.result, verdict.outcome) == ("failing", "blocked")
    assert "discount" in verdict.finding("tdd-failing")["message"].lower()


@every_stack(thorough=SLOW)
def test_code_that_does_not_compile_fails_the_change(stack, repo):
    repo.commit("feat: add discounts", stack.change(body="amount +* ("))
    verdict = kernel("check", repo, "--only", "tdd")
    assert (verdict.result, verdict.outcome) == ("failing", "blocked")
    assert "does not load or compile" in verdict.finding("tdd-failing")["message"]


@every_stack(thorough=SLOW)
def test_a_run_that_ends_early_is_never_green(stack, repo):
    repo.commit("feat: add discounts", stack.change(stack.asserts("total", 200, 180), stack.exit))
    assert kernel("check", repo).result in ("inconclusive", "failing")
