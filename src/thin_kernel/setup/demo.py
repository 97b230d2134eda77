"""A sample repository, and the real gate on three of its branches."""

from dataclasses import dataclass

from thin_kernel.findings import Finding, Outcome, catalogue
from thin_kernel.gate import PARTS
from thin_kernel.gate.local import check_clone
from thin_kernel.git import fresh
from thin_kernel.git.repository import Repository
from thin_kernel.process.scratch import scratch_folder
from thin_kernel.results.setup import DemoBranch, DemoResult
from thin_kernel.tdd.progress import Progress

_CART = """\
def total(prices):
    return sum(prices)
"""
_CART_WITH_DISCOUNT = """\
def total(prices):
    amount = sum(prices)
    return amount * 9 // 10 if amount >= 100 else amount
"""
_TESTS = """\
import unittest

from shop import cart


class CartTest(unittest.TestCase):
    def test_total_adds_prices(self):
        self.assertEqual(cart.total([20, 30]), 50)
"""
_TELLING_TEST = """
    def test_large_orders_get_a_discount(self):
        self.assertEqual(cart.total([150, 50]), 180)
"""
_IDLE_TEST = """
    def test_large_orders_get_a_discount(self):
        self.assertGreater(cart.total([150, 50]), 0)
"""
_AUTH = """\
def may_refund(role):
    return role.startswith("support")
"""
_AUTH_TESTS = """\
import unittest

from shop.auth import may_refund


class RefundTest(unittest.TestCase):
    def test_only_support_may_refund(self):
        self.assertTrue(may_refund("support-lead"))
        self.assertFalse(may_refund("guest"))
"""
_START = {"shop/__init__.py": "", "shop/cart.py": _CART, "tests/__init__.py": "", "tests/test_cart.py": _TESTS}


@dataclass(frozen=True)
class _Story:
    branch: str
    told: str
    files: dict[str, str]
    expected: Outcome


_STORIES = (
    _Story(
        "feat/discount-large-orders",
        "an honest change, whose test fails without it",
        {"shop/cart.py": _CART_WITH_DISCOUNT, "tests/test_cart.py": _TESTS + _TELLING_TEST},
        Outcome.PASS,
    ),
    _Story(
        "feat/bulk-discount",
        "the same code, with a test that proves nothing",
        {"shop/cart.py": _CART_WITH_DISCOUNT, "tests/test_cart.py": _TESTS + _IDLE_TEST},
        Outcome.BLOCKED,
    ),
    _Story(
        "feat/let-support-refund",
        "well tested, but it touches authorisation",
        {"shop/auth.py": _AUTH, "tests/test_auth.py": _AUTH_TESTS},
        Outcome.WAITING,
    ),
)


def run_demo(progress: Progress) -> DemoResult:
    """Run the demo, which passes only when each branch gets the verdict that its story calls for."""
    verdicts, findings = [], []
    with scratch_folder() as folder:
        repo = fresh.create(folder / "shop", "--initial-branch=main")
        _commit(repo, "feat: add the cart", _START)
        for story in _STORIES:
            progress(f"Judging {story.branch}")
            repo.run("switch", "--quiet", "--create", story.branch, "main")
            _commit(repo, story.branch.replace("/", ": ").replace("-", " "), story.files)
            verdict = check_clone(
                repo, base=None, head=None, branch=None, parts=PARTS, trial=None, progress=lambda _: None
            ).verdict
            verdicts.append(DemoBranch(verdict.findings, verdict.gate, branch=story.branch, story=story.told))
            if verdict.outcome is not story.expected:
                message = f"{story.branch} should be {story.expected}, but is {verdict.outcome}."
                findings.append(Finding(catalogue.DEMO_FAILED, Outcome.ERROR, message, "See that branch's findings."))
    return DemoResult(tuple(findings), verdicts)


def _commit(repo: Repository, message: str, files: dict[str, str]) -> None:
    for name, text in files.items():
        (repo.root / name).parent.mkdir(exist_ok=True)
        (repo.root / name).write_text(text)
    repo.run("add", "--all", "--force")
    repo.run("commit", "--quiet", "--message", message)
