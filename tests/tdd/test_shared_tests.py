"""Tests that reach the change through hooks, fixtures, base classes, tables, mocks and snapshots."""

import pytest

from tests.support.repo import kernel
from tests.support.shop import CART, DISCOUNT_TEST, SHOP, TESTS, WITH_DISCOUNT
from tests.support.stacks import CARGO, JEST, NODE_TEST, VITEST

pytestmark = pytest.mark.usefixtures("red_and_green_only")

FAST = "def quick(prices):\n    return sum(prices)\n"
CHECKS = "class Checks:\n    def test_small(self):\n        assert self.total([120]) == 120\n"
SUITE = (
    "from cart import total\nfrom checks import Checks\n\n\nclass TestCart(Checks):\n    total = staticmethod(total)\n"
)
FIXTURE = """\
import pytest
from cart import total


@pytest.fixture(params=[total])
def add(request):
    return request.param
"""


def judge(repo, files, message="feat: change the cart"):
    repo.commit(message, files)
    return kernel("check", repo, "--only", "tdd")


@pytest.mark.parametrize(
    ("stack", "header"),
    [
        (VITEST, 'import { beforeAll as before, describe, it, assert } from "vitest";'),
        (NODE_TEST, 'import { before, describe, it } from "node:test";\nimport assert from "node:assert";'),
    ],
    ids=["vitest", "node-test"],
)
def test_a_new_class_that_a_hook_builds(repo, stack, header):
    suite = 'describe("Cart", () => {\nlet cart;\nbefore(() => { cart = new shop.Cart(); });\n'
    suite += 'it("is empty", () => assert.equal(cart.size(), 0));\n});\n'
    files = {
        stack.code_path: stack.base[stack.code_path] + "export class Cart { size() { return 0; } }\n",
        "test/new.test.js": f'{header}\nimport * as shop from "../{stack.code_path}";\n{suite}',
    }
    verdict = judge(stack.start(repo), files)
    assert (verdict.outcome, verdict.red) == ("pass", {"test/new.test.js > Cart > is empty": "missing"})


def test_a_new_suite_of_inherited_tests(repo):
    repo.start({"cart.py": CART, "tests/checks.py": CHECKS, "tests/test_cart.py": SUITE, "pytest.ini": ""})
    added = "\n\nclass TestQuick(Checks):\n    total = staticmethod(quick)\n"
    verdict = judge(repo, {"fast.py": FAST, "tests/test_cart.py": "from fast import quick\n" + SUITE + added})
    assert (verdict.outcome, verdict.red) == ("pass", {"tests/test_cart.py::TestQuick::test_small": "missing"})


def test_a_new_parameter_of_a_fixture(repo):
    repo.start(
        SHOP | {"tests/conftest.py": FIXTURE, "tests/test_add.py": "def test_add(add):\n    assert add([1]) == 1\n"}
    )
    fixture = "from fast import quick\n" + FIXTURE.replace("[total]", "[total, quick]")
    verdict = judge(repo, {"fast.py": FAST, "tests/conftest.py": fixture})
    assert (verdict.outcome, verdict.red["tests/test_add.py::test_add[quick]"]) == ("pass", "missing")
    assert "tests/test_cart.py::test_total" not in verdict.red


def test_a_mock_of_a_new_module(repo):
    files = JEST.change(body='amount < 100 ? amount : amount * require("./rates").rate()')
    files[JEST.test_path] = 'jest.mock("./rates", () => ({ rate: () => 0.9 }));\n' + files[JEST.test_path]
    verdict = judge(JEST.start(repo), files | {"src/rates.js": "exports.rate = () => 0.9;\n"})
    assert (verdict.outcome, verdict.red) == ("pass", {"src/cart.test.js > discount": "missing"})


def test_dropping_a_base_class_deselects_its_tests(repo):
    repo.start({"cart.py": CART, "tests/checks.py": CHECKS, "tests/test_cart.py": SUITE, "pytest.ini": ""})
    files = {"cart.py": WITH_DISCOUNT, "tests/test_cart.py": SUITE.replace("(Checks)", "") + DISCOUNT_TEST}
    assert judge(repo, files).finding_ids == ["tamper-test-deselected"]


def test_a_second_test_of_the_same_name_hides_the_first(shop):
    files = {"cart.py": WITH_DISCOUNT, "tests/test_cart.py": TESTS + DISCOUNT_TEST.replace("discount", "total")}
    assert judge(shop, files).finding_ids == ["tamper-test-hidden"]


def test_overwriting_a_row_that_the_change_breaks_drops_it_and_editing_its_result_does_not(repo):
    def table(*rows):
        test = f'test.each({list(rows)})("%i is %i", (n, want) => {{\n  expect(total(n)).toBe(want);\n}});\n'
        return {JEST.test_path: JEST.tests() + test, JEST.code_path: JEST.code(("total", "amount * 0.9"))}

    JEST.start(repo, {JEST.test_path: table([0, 0], [50, 50])[JEST.test_path]})
    assert judge(repo, table([0, 0], [200, 180])).finding_ids == ["tamper-assertion-dropped"]
    assert judge(repo, table([0, 0], [50, 45])).finding_ids == []


@pytest.mark.parametrize("stack", [VITEST, JEST], ids=["vitest", "jest"])
def test_a_snapshot_that_was_never_committed_fails_as_it_would_in_ci(repo, monkeypatch, stack):
    monkeypatch.delenv("CI", raising=False)
    assert judge(stack.start(repo), stack.change("expect(total(200)).toMatchSnapshot();")).result == "failing"


def test_a_function_may_share_its_name_with_a_conversion(repo):
    files = CARGO.tree([("total", "amount"), ("of", "amount / 5")], [CARGO.small, ("of", CARGO.asserts("of", 30, 6))])
    assert judge(CARGO.start(repo), files).finding_ids == []


def test_a_removal_is_offered_the_waiver_first(repo):
    repo.start(
        SHOP | {"fast.py": FAST, "tests/test_fast.py": TESTS.replace("cart import total", "fast import quick as total")}
    )
    finding = judge(repo, {"fast.py": None, "tests/test_fast.py": None}, "refactor: drop it").finding("tdd-no-test")
    assert finding["next"].startswith("Add the trailer `TDD-Waiver")
