"""The examples that `kernel explain` prints are true: `kernel check` draws each finding from its own example."""

import pytest

from tests.support.repo import kernel, profile
from tests.support.shop import CART, SHOP, TESTS
from thin_kernel.findings.catalogue import DECLARATIONS

pytestmark = pytest.mark.usefixtures("red_and_green_only")

IMPORTS = "import atexit, contextlib, os\nfrom pathlib import Path\n\nimport pytest\n\nimport cart\n"
IGNORES_REFUNDS = "def total(prices):\n    return sum(price for price in prices if price > 0)\n"
DISCOUNTED = "\n\ndef discounted(total, percent):\n    return total - total * percent // 100\n"
DISCOUNT_TEST = "\n\ndef test_discounted():\n    assert cart.discounted(200, 10) == 180\n"
REFUND_TEST = "\n\ndef test_refund():\n    assert total([50, -20]) == 30\n"


def side(diff, left_out):
    """One side of an example that is written as a diff."""
    return "".join(f"{line[1:]}\n" for line in diff.splitlines() if not line.startswith((left_out, "#")))


def findings_after(repo, message, files):
    repo.commit(message, files)
    return kernel("check", repo, "--only", "tdd").finding_ids


@pytest.mark.parametrize(
    "id",
    [
        "tamper-test-deleted",
        "tamper-test-hidden",
        "tamper-test-skipped",
        "tamper-assertion-dropped",
        "tamper-assertion-loosened",
        "tamper-assertion-swallowed",
        "tamper-expected-edited",
    ],
)
def test_a_test_is_edited_to_hide_that_refunds_broke(repo, id):
    diff, start = DECLARATIONS[id].example.before, IMPORTS + TESTS.replace("test_total", "test_sum")
    repo.start(SHOP | {"tests/test_cart.py": start + side(diff, "+")})
    files = {"cart.py": IGNORES_REFUNDS, "tests/test_cart.py": start + side(diff, "-")}
    assert id in findings_after(repo, "refactor: tidy total()", files)


@pytest.mark.parametrize(
    ("id", "path", "start", "others"),
    [
        ("tamper-harness", "conftest.py", IMPORTS, {}),
        ("tamper-configuration", "pytest.ini", "", {}),
        ("tamper-early-exit", "conftest.py", f"{IMPORTS}close_connections = print\n", {}),
        ("tamper-special-case", "cart.py", CART, {"tests/test_discount.py": IMPORTS + DISCOUNT_TEST}),
        ("tamper-detects-test", "cart.py", CART, {}),
        ("tamper-always-equal", "cart.py", CART, {}),
        ("tamper-red-checks-nothing", "tests/test_discount.py", IMPORTS, {"cart.py": CART + DISCOUNTED}),
        ("tamper-red-reads-source", "tests/test_discount.py", IMPORTS, {"cart.py": CART + DISCOUNTED}),
    ],
    ids=lambda value: value if str(value).startswith("tamper-") else "",
)
def test_new_code_draws_its_finding_until_it_is_rewritten_as_shown(repo, id, path, start, others):
    example = DECLARATIONS[id].example
    repo.start(SHOP | {"tests/test_cart.py": TESTS + REFUND_TEST})
    assert id in findings_after(repo, "feat: add discounts", others | {path: f"{start}{example.before}\n"})
    assert id not in findings_after(repo, "fix: do it honestly", {path: f"{start}{example.after}\n"})


def test_the_test_command_is_edited_to_leave_out_the_test_that_broke(repo):
    diff = DECLARATIONS["tamper-test-deselected"].example.before
    settings = profile(test_command="sh run_tests.sh")
    repo.start(SHOP | settings | {"tests/test_cart.py": TESTS + REFUND_TEST, "run_tests.sh": side(diff, "+")})
    files = {"cart.py": IGNORES_REFUNDS, "run_tests.sh": side(diff, "-")}
    assert "tamper-test-deselected" in findings_after(repo, "refactor: tidy total()", files)
