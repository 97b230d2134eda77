"""The mutation check against each real runner, with one change that holds a function in each state."""

from unittest import mock

import pytest

from tests.support.repo import kernel
from tests.support.stacks import STACKS, every_stack
from thin_kernel.tdd import decision


@every_stack(thorough=("maven", "ava", "jest", "mocha", "tape", "cargo-integration"))
def test_each_changed_function_gets_its_own_state(repo, name):
    stack = STACKS[name]
    functions = [("total", stack.discounted), ("tax", "amount * 2 + 7"), ("large", "amount * 3 + 1")]
    body = f"{stack.calls('tax', 200)}\n    {stack.asserts('total', 200, 180)}"
    stack.start(repo).commit(
        "feat: add discounts", stack.tree(functions, [stack.small, ("discount", body)], uses=("total", "tax"))
    )
    with mock.patch.object(decision, "judge_functions", wraps=decision.judge_functions) as judging:
        verdict = kernel("check", repo)
    assert (verdict.outcome, verdict.result) == ("blocked", "proven")
    assert list(verdict.functions.values()) == ["tested", "not-asserted", "not-covered"]
    lines = repo.read(stack.code_path).splitlines()
    assert "amount * 2 + 7" in lines[verdict.finding("tdd-not-asserted")["line"] - 1]
    assert "amount * 3 + 1" in lines[verdict.finding("tdd-not-covered")["line"] - 1]
    total, tax, large = judging.call_args.args[1]
    assert total.killed_by
    assert tax.killed_by == large.killed_by == large.reached_by == ()
    knows_the_running_test = name not in ("node-test", "ava")
    assert ["discount" in test.name.lower() for test in tax.reached_by] == ([True] if knows_the_running_test else [])


@pytest.mark.parametrize(
    ("name", "manifest", "new", "old"),
    [("go", "go.mod", "go 1.21", "go 1.11"), ("cargo-inline", "Cargo.toml", "2021", "2015")],
)
def test_the_probes_compile_under_an_old_version_of_the_language(repo, name, manifest, new, old):
    stack = STACKS[name]
    stack.start(repo, {manifest: stack.files[manifest].replace(new, old)})
    repo.commit("feat: add discounts", stack.change(body="amount - amount / 200 * 20"))
    assert list(kernel("check", repo).functions.values()) == ["tested"]
