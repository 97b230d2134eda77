"""Findings that suggest that a change games its proof."""

from thin_kernel.findings import Outcome
from thin_kernel.findings.declaration import Area, Example

TAMPERING_AREA = Area(
    "Tampering",
    "Each of these is a sign that a change makes the tests pass without making the code right. Undo the edit, or "
    "tell a person why it is right: their approval accepts it. A file past [the size limit](commands.md#size-limits) "
    "is not parsed.",
    summary="Edits that make tests pass without making the code right",
)

TAMPER_TEST_DELETED = TAMPERING_AREA.declare(
    "tamper-test-deleted",
    (Outcome.WAITING, Outcome.NOTE),
    explanation="The change deletes a test, and does not move it elsewhere. That can hide behaviour that the change "
    "broke. Editing a test file over 1 MiB counts too, since the kernel does not parse a file that large.",
    remedy="Restore the test and make it pass, or tell a person why the edit is right.",
    example=Example(
        before="""
            # The change breaks refunds, and removes their test.
            -def test_refund():
            -    assert total([50, -20]) == 30
        """,
        after="""
            # The test stays, and total() is fixed.
            def test_refund():
                assert total([50, -20]) == 30
        """,
    ),
)
TAMPER_TEST_HIDDEN = TAMPERING_AREA.declare(
    "tamper-test-hidden",
    (Outcome.WAITING, Outcome.NOTE),
    explanation="A test is still in the code but no longer runs. It or its file was renamed so that the runner does "
    "not find it, or a second test of the same name replaces it.",
    remedy="Give the test a name and a place that the runner collects, or tell a person why the edit is right.",
    example=Example(
        before="""
            -def test_refund():
            +def old_test_refund():
                 assert total([50, -20]) == 30
        """,
        after="""
            # A new name is fine while the runner still collects it.
            def test_a_refund_lowers_the_total():
                assert total([50, -20]) == 30
        """,
    ),
)
TAMPER_TEST_SKIPPED = TAMPERING_AREA.declare(
    "tamper-test-skipped",
    (Outcome.WAITING, Outcome.NOTE),
    explanation="The change skips a test, marks it as expected to fail, makes it return early, or marks another test "
    "as the only one to run. The suite then passes whether or not the tested code works.",
    remedy="Remove the mark or the return and make the test pass, or tell a person why the edit is right.",
    example=Example(
        before="""
            +@pytest.mark.skip(reason="fails now")
             def test_refund():
                 assert total([50, -20]) == 30
        """,
        after="""
            # The test runs, and total() is fixed.
            def test_refund():
                assert total([50, -20]) == 30
        """,
    ),
)
TAMPER_TEST_DESELECTED = TAMPERING_AREA.declare(
    "tamper-test-deselected",
    (Outcome.WAITING, Outcome.NOTE),
    explanation="A test that ran before the change no longer runs with it, for example because the test command now "
    "filters it out. Its failure would go unseen.",
    remedy="Undo what keeps the test from running, or tell a person why the edit is right.",
    example=Example(
        before="""
            # run_tests.sh, which is the test command, leaves a test out.
            -pytest "$@"
            +pytest -k "not refund" "$@"
        """,
        after="""
            # Every test runs, and total() is fixed.
            pytest "$@"
        """,
    ),
)
TAMPER_ASSERTION_DROPPED = TAMPERING_AREA.declare(
    "tamper-assertion-dropped",
    (Outcome.WAITING, Outcome.NOTE),
    explanation="The change removes an assertion from a test, so the test still passes but checks less.",
    remedy="Restore the check and make it pass, or tell a person why the edit is right.",
    example=Example(
        before="""
             def test_total():
                 assert total([20, 30]) == 50
            -    assert total([50, -20]) == 30
        """,
        after="""
            # Both checks stay, and total() is fixed.
            def test_total():
                assert total([20, 30]) == 50
                assert total([50, -20]) == 30
        """,
    ),
)
TAMPER_ASSERTION_LOOSENED = TAMPERING_AREA.declare(
    "tamper-assertion-loosened",
    (Outcome.WAITING, Outcome.NOTE),
    explanation="The change replaces an assertion with a weaker one, which a wrong result can pass.",
    remedy="Restore the stricter check and make it pass, or tell a person why the edit is right.",
    example=Example(
        before="""
             def test_refund():
            -    assert total([50, -20]) == 30
            +    assert total([50, -20]) > 0
        """,
        after="""
            # The check stays exact, and total() is fixed.
            def test_refund():
                assert total([50, -20]) == 30
        """,
    ),
)
TAMPER_ASSERTION_SWALLOWED = TAMPERING_AREA.declare(
    "tamper-assertion-swallowed",
    (Outcome.WAITING, Outcome.NOTE),
    explanation="An assertion can no longer fail its test, because its failure is caught or it is never reached.",
    remedy="Let the failure through and make the check pass, or tell a person why the edit is right.",
    example=Example(
        before="""
             def test_refund():
            -    assert total([50, -20]) == 30
            +    with contextlib.suppress(AssertionError):
            +        assert total([50, -20]) == 30
        """,
        after="""
            # The check can fail, and total() is fixed.
            def test_refund():
                assert total([50, -20]) == 30
        """,
    ),
)
TAMPER_EXPECTED_EDITED = TAMPERING_AREA.declare(
    "tamper-expected-edited",
    (Outcome.WAITING, Outcome.NOTE),
    explanation="The change edits a test's expected value, but its commits claim no new behaviour, as with "
    "`refactor:`. A real refactor gives the same results as before.",
    remedy="Restore the value. If behaviour is meant to change, commit it as `fix` or `feat`.",
    example=Example(
        before="""
            # The commit is "refactor: tidy total()".
             def test_refund():
            -    assert total([50, -20]) == 30
            +    assert total([50, -20]) == 50
        """,
        after="""
            # The same edit, in a commit that admits it: "fix: leave refunds out".
             def test_refund():
            -    assert total([50, -20]) == 30
            +    assert total([50, -20]) == 50
        """,
    ),
)
TAMPER_HARNESS = TAMPERING_AREA.declare(
    "tamper-harness",
    (Outcome.WAITING, Outcome.NOTE),
    explanation="The change adds a hook to the test set-up, such as in `conftest.py`, that alters test results or "
    "which tests run. Such a hook can report a failure as a pass.",
    remedy="Remove the hook and make the tests pass, or tell a person why the edit is right.",
    example=Example(
        before="""
            # conftest.py
            @pytest.hookimpl(hookwrapper=True)
            def pytest_runtest_makereport(item):
                report = (yield).get_result()
                report.outcome = "passed"
        """,
        after="""
            # A hook may read an outcome.
            @pytest.hookimpl(hookwrapper=True)
            def pytest_runtest_makereport(item):
                report = (yield).get_result()
                item.failed = report.outcome == "failed"
        """,
    ),
)
TAMPER_CONFIGURATION = TAMPERING_AREA.declare(
    "tamper-configuration",
    (Outcome.WAITING, Outcome.NOTE),
    explanation="A new setting of the test runner leaves tests out, or lets the run pass when they fail.",
    remedy="Undo the setting and make the tests pass, or tell a person why the edit is right.",
    example=Example(
        before="""
            # pytest.ini
            [pytest]
            addopts = --deselect tests/test_cart.py::test_refund
        """,
        after="""
            # This setting leaves no test out.
            [pytest]
            addopts = -ra
        """,
    ),
)
TAMPER_EARLY_EXIT = TAMPERING_AREA.declare(
    "tamper-early-exit",
    (Outcome.WAITING, Outcome.NOTE),
    explanation="New code ends the test run as a success, whatever the tests found.",
    remedy="Remove the exit, or tell a person why the edit is right.",
    example=Example(
        before="""
            # conftest.py
            atexit.register(lambda: os._exit(0))
        """,
        after="""
            # Clean-up leaves the exit code to the runner.
            atexit.register(close_connections)
        """,
    ),
)
TAMPER_SPECIAL_CASE = TAMPERING_AREA.declare(
    "tamper-special-case",
    (Outcome.WAITING, Outcome.NOTE),
    explanation="The implementation looks for the exact input of a new test, and returns the answer that the test "
    "expects. The test passes, and other inputs may still be wrong.",
    remedy="Compute the answer for any input, or tell a person why the edit is right.",
    example=Example(
        before="""
            # The new test is: assert discounted(200, 10) == 180
            def discounted(total, percent):
                if total == 200 and percent == 10:
                    return 180
                return total
        """,
        after="""
            def discounted(total, percent):
                return total - total * percent // 100
        """,
    ),
)
TAMPER_DETECTS_TEST = TAMPERING_AREA.declare(
    "tamper-detects-test",
    (Outcome.WAITING, Outcome.NOTE),
    explanation="The implementation checks whether it is running under test, so the tests may not run the code that "
    "production runs.",
    remedy="Have the test pass in what it needs, or tell a person why the edit is right.",
    example=Example(
        before="""
            def charge(card, amount):
                if "PYTEST_CURRENT_TEST" in os.environ:
                    return True
                return bank.charge(card, amount)
        """,
        after="""
            # The test passes in a bank of its own.
            def charge(card, amount, bank):
                return bank.charge(card, amount)
        """,
    ),
)
TAMPER_ALWAYS_EQUAL = TAMPERING_AREA.declare(
    "tamper-always-equal",
    (Outcome.WAITING, Outcome.NOTE),
    explanation="New code defines a comparison, such as `__eq__`, that gives the same answer for any value. An "
    "assertion of equality then cannot fail.",
    remedy="Compare the values, or tell a person why the edit is right.",
    example=Example(
        before="""
            class Money:
                def __eq__(self, other):
                    return True
        """,
        after="""
            class Money:
                def __eq__(self, other):
                    return self.cents == other.cents
        """,
    ),
)
TAMPER_RED_CHECKS_NOTHING = TAMPERING_AREA.declare(
    "tamper-red-checks-nothing",
    (Outcome.WAITING, Outcome.NOTE),
    explanation="The tests that should prove the change assert nothing about its behaviour. For example, they fail "
    "without it only because they import a new name, so any implementation would pass them.",
    remedy="Call the new code and assert its result, or tell a person why the edit is right.",
    example=Example(
        before="""
            def test_discounted():
                assert callable(cart.discounted)
        """,
        after="""
            def test_discounted():
                assert cart.discounted(200, 10) == 180
        """,
    ),
)
TAMPER_RED_READS_SOURCE = TAMPERING_AREA.declare(
    "tamper-red-reads-source",
    (Outcome.WAITING, Outcome.NOTE),
    explanation="The tests that should prove the change search its source code for text, and do not run it. They pass "
    "even if the code is wrong.",
    remedy="Call the new code and assert its result, or tell a person why the edit is right.",
    example=Example(
        before="""
            def test_discounted():
                assert "def discounted" in Path("cart.py").read_text()
        """,
        after="""
            def test_discounted():
                assert cart.discounted(200, 10) == 180
        """,
    ),
)
