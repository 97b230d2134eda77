"""Findings of the proof that a test fails without the change and passes with it."""

from thin_kernel.findings import Outcome
from thin_kernel.findings.declaration import AN_APPROVAL, Area, Example

TDD_AREA = Area(
    "TDD",
    "[The proof](tdd.md) asks for one red test: a test that fails without the change and passes with it. A waiver "
    "is a commit trailer, `TDD-Waiver: <reason>`, that asks a person to accept a change without one.",
    summary="Whether a test fails without the change and passes with it",
)

TDD_NO_TEST = TDD_AREA.declare(
    "tdd-no-test",
    (Outcome.BLOCKED,),
    explanation="The change edits the implementation, and adds or edits no test. So nothing shows that the new code "
    "works.",
    remedy="Add a test that fails without the change. If none can, add the commit trailer `TDD-Waiver: <reason>`, "
    "and a person decides.",
    example=Example(
        before="""
            # cart.py gains a function, and no test changes.
            def discounted(total, percent):
                return total - total * percent // 100
        """,
        after="""
            # tests/test_cart.py gains a test, which fails without the function.
            def test_a_discount_lowers_the_total():
                assert discounted(200, 10) == 180
        """,
    ),
)
TDD_NEVER_RED = TDD_AREA.declare(
    "tdd-never-red",
    (Outcome.BLOCKED,),
    explanation="The change adds or edits tests, but they also pass without the change, so they do not prove it.",
    remedy="Assert the new behaviour. If no test can, add the commit trailer `TDD-Waiver: <reason>`, and a person "
    "decides.",
    example=Example(
        before="""
            # The change makes total() apply a discount. This test passed already.
            def test_discount():
                assert total([100, 100]) == 200
        """,
        after="""
            def test_discount():
                assert total([100, 100], percent_off=10) == 180
        """,
    ),
)
TDD_FAILING = TDD_AREA.declare(
    "tdd-failing",
    (Outcome.BLOCKED,),
    explanation="The test suite fails with the change. The finding shows what failed.",
    remedy="Make the suite pass, commit, and run `kernel check`.",
    example=Example(
        before="""
            # The new parameter is required, so the older tests of total(prices) fail.
            def total(prices, percent_off): ...
        """,
        after="""
            def total(prices, percent_off=0): ...
        """,
    ),
)
TDD_BASE_FAILING = TDD_AREA.declare(
    "tdd-base-failing",
    (Outcome.WAITING, Outcome.NOTE),
    explanation="The test suite fails with the change, and fails in the same way without it, so the change is not "
    "the cause. The proof still runs, on the tests that pass.",
    remedy="Fix the suite on the base branch, or ask a person to approve the change as it is.",
    example=Example(
        before="""
            # This fails on the base too, since the coupon has expired.
            def test_coupon():
                assert is_valid(COUPON, on=date.today())
        """,
        after="""
            # A change of its own fixes the test, and merges first.
            def test_coupon():
                assert is_valid(COUPON, on=date(2024, 1, 1))
        """,
    ),
)
TDD_INCONCLUSIVE = TDD_AREA.declare(
    "tdd-inconclusive",
    (Outcome.ERROR, Outcome.WAITING, Outcome.BLOCKED, Outcome.NOTE),
    explanation="The tests gave no usable result: for example, installing dependencies failed, the runner reported no "
    "test, or the run went over its time or memory limit. With a waiver, this waits for a person. In a part that "
    "`kernel cleave` builds, it blocks.",
    remedy="Set the Profile key that the finding names, such as `test command` or `test timeout`.",
    example=Example(
        before="""
            ## Project Profile
            <!-- The suite takes five minutes, so every run is stopped. -->
            - test timeout: 60
        """,
        after="""
            ## Project Profile
            <!-- This takes effect once it has merged into the base. -->
            - test timeout: 600
        """,
    ),
)
TDD_RED_NOT_REPEATED = TDD_AREA.declare(
    "tdd-red-not-repeated",
    (Outcome.ERROR, Outcome.WAITING, Outcome.BLOCKED, Outcome.NOTE),
    explanation="Without the change, a test failed once and then passed when it ran again. A failure by chance does "
    "not prove the change. With a waiver, this waits for a person. In a part that `kernel cleave` builds, it blocks.",
    remedy="Make the test give the same result each time. If two runs of the suite at once disturb each other, as "
    "with a fixed port, set `parallel test runs: off` in the Profile.",
    example=Example(
        before="""
            # The change sorts the tags. Without it, they are in order only by chance.
            def test_tags_are_sorted():
                assert tags({"b", "a"}) == ["a", "b"]
        """,
        after="""
            # A list keeps its order, so without the change this always fails.
            def test_tags_are_sorted():
                assert tags(["b", "a"]) == ["a", "b"]
        """,
    ),
)
TDD_WAIVED = TDD_AREA.declare(
    "tdd-waived",
    (Outcome.WAITING, Outcome.NOTE),
    explanation="No test proves the change, and its author gave a reason in a `TDD-Waiver` commit trailer, or a "
    "maintainer did in a `/kernel waive` comment. A person must accept that reason in place of a test.",
    remedy="Ask a person to read the reason and approve the change.",
    example=Example(
        before="""
            fix: retry when the card reader times out

            TDD-Waiver: only the real reader shows the fault
        """,
        after=AN_APPROVAL,
    ),
)
TDD_PRESERVED = TDD_AREA.declare(
    "tdd-preserved",
    (Outcome.WAITING, Outcome.NOTE),
    explanation="The change is a refactor: it claims to keep behaviour as it is, and the base branch's tests still "
    "pass. No test can fail without such a change, so a person must check the claim.",
    remedy="Ask a person to review the change and approve it. With `tdd default mode: relaxed` in the Profile, a "
    "well-tested refactor passes by itself.",
    example=Example(
        before="""
            # refactor: add up the prices with sum()
             def total(prices):
            -    amount = 0
            -    for price in prices:
            -        amount += price
            -    return amount
            +    return sum(prices)
        """,
        after=AN_APPROVAL,
    ),
)
TDD_FLAKY = TDD_AREA.declare(
    "tdd-flaky",
    (Outcome.NOTE,),
    explanation="A test both failed and passed on the same code, when the kernel or the test runner ran it again. It "
    "does not block this change, but it can hide a real failure or stop a later change.",
    remedy="Make the test give the same result each time. If two runs of the suite at once disturb each other, as "
    "with a fixed port, set `parallel test runs: off` in the Profile.",
    example=Example(
        before="""
            def test_the_receipt_is_sent():
                send_in_background(receipt)
                time.sleep(0.1)
                assert outbox == [receipt]
        """,
        after="""
            def test_the_receipt_is_sent():
                send_in_background(receipt).join()
                assert outbox == [receipt]
        """,
    ),
)
TDD_OUTDATED_PACKAGES = TDD_AREA.declare(
    "tdd-outdated-packages",
    (Outcome.NOTE,),
    explanation="The change updates a package in a lock file, but the old version is still installed. The tests ran "
    "with the old version, so they show nothing about the new one.",
    remedy="Install what the lock file says, then run `kernel check`.",
    example=Example(
        before="""
            # package-lock.json has a new version, and node_modules has the old one.
            kernel check
        """,
        after="""
            npm ci
            kernel check
        """,
    ),
)
