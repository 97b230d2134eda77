"""Findings of the mutation check, which asks whether tests run and check each changed function."""

from thin_kernel.findings import Outcome
from thin_kernel.findings.declaration import AN_APPROVAL, Area, Example

FUNCTIONS_AREA = Area(
    "Changed functions",
    "[The mutation check](mutation.md) asks whether tests run each changed statement, and notice when its function is "
    "broken. With `mutation check: report`, each of these is a note.",
)

TDD_NOT_COVERED = FUNCTIONS_AREA.declare(
    "tdd-not-covered",
    (Outcome.BLOCKED, Outcome.WAITING, Outcome.NOTE),
    explanation="No test runs some lines that the change wrote. With a waiver, this waits for a person.",
    remedy="Add a test that runs those lines and asserts what they do, or delete them.",
    example=Example(
        before="""
            # The change adds mean() and median(), and this is its only test.
            def test_mean():
                assert mean([1, 2, 6]) == 3
        """,
        after="""
            def test_median():
                assert median([6, 1, 2]) == 2
        """,
    ),
)
TDD_NOT_ASSERTED = FUNCTIONS_AREA.declare(
    "tdd-not-asserted",
    (Outcome.BLOCKED, Outcome.WAITING, Outcome.NOTE),
    explanation="Tests run a changed function, but pass with each of two or more small faults in its changed lines. "
    "The finding shows one. With a waiver, this waits for a person.",
    remedy="Assert the function's exact result, for an input on which the change matters.",
    example=Example(
        before="""
            def test_median():
                assert median([6, 1, 2]) is not None
        """,
        after="""
            def test_median():
                assert median([6, 1, 2]) == 2
        """,
    ),
)
TDD_MUTANT_SURVIVED = FUNCTIONS_AREA.declare(
    "tdd-mutant-survived",
    (Outcome.NOTE,),
    explanation="Tests check a changed function, but pass with one particular fault in it. Some such faults change "
    "nothing that a caller can see.",
    remedy="If the difference matters, add a test that notices it.",
    example=Example(
        before="""
            # `years >= 5` may become `years > 5`, and this still passes.
            assert discount(2000, years=8) == 200
        """,
        after="""
            assert discount(2000, years=5) == 200
        """,
    ),
)
TDD_NOT_MEASURED = FUNCTIONS_AREA.declare(
    "tdd-not-measured",
    (Outcome.NOTE,),
    explanation="The kernel could not learn whether tests check some changed code. The finding says why: for example, "
    "the runner only gives a report, or the time for mutants ran out.",
    remedy="Read the tests of that code in review.",
    example=Example(
        before="""
            - test command: `run-tests --junit {report}`
        """,
        after="""
            <!-- Where the project uses a runner that the kernel knows, let the kernel detect it. -->
        """,
    ),
)
TDD_COVERAGE_PRAGMA = FUNCTIONS_AREA.declare(
    "tdd-coverage-pragma",
    (Outcome.WAITING, Outcome.NOTE),
    explanation="The change adds a coverage pragma over code that it wrote, or marks an existing file as generated. "
    "Such a mark exempts code from tests, as a waiver does.",
    remedy="Remove the mark and test the code, or ask a person to approve the change.",
    example=Example(
        before="""
            def refund(paid, used):  # pragma: no cover
                return paid - used
        """,
        after=AN_APPROVAL,
    ),
)
TDD_STUB = FUNCTIONS_AREA.declare(
    "tdd-stub",
    (Outcome.WAITING, Outcome.NOTE),
    explanation="A new function ignores its arguments and returns a constant, or new code says that it is not written "
    "yet. A method that overrides another may do the first.",
    remedy="Write the code. If it is meant to be so, ask a person to approve the change.",
    example=Example(
        before="""
            def is_valid_card(number):
                return True
        """,
        after="""
            def is_valid_card(number):
                return checksum(number) == 0
        """,
    ),
)
TDD_ERROR_HIDDEN = FUNCTIONS_AREA.declare(
    "tdd-error-hidden",
    (Outcome.WAITING, Outcome.NOTE),
    explanation="New code catches every error, and neither raises, logs nor returns it. Where a language cannot catch "
    "by type, that is accepted if tests assert both paths.",
    remedy="Catch only the error that you expect, or ask a person to approve the change.",
    example=Example(
        before="""
            except Exception:
                return []
        """,
        after="""
            except FileNotFoundError:
                return []
        """,
    ),
)
TDD_EXPECTATION_EDITED = FUNCTIONS_AREA.declare(
    "tdd-expectation-edited",
    (Outcome.NOTE,),
    explanation="A test or a snapshot now expects something else than it did. The finding shows the old and the new, "
    "since only a reviewer can tell an intended change from a regression that the test was fitted to.",
    remedy="Check in review that the new value is the one that was asked for.",
    example=Example(
        before="""
            -assert late_fee(4) == 100
            +assert late_fee(4) == 75
        """,
        after="""
            # If the fee was not meant to change, the code is mended and the test stays.
            assert late_fee(4) == 100
        """,
    ),
)
