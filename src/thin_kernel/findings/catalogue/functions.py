"""Findings of the mutation check, which asks whether tests run and check each changed function."""

from thin_kernel.findings import Outcome
from thin_kernel.findings.declaration import Area, Example

FUNCTIONS_AREA = Area(
    "Changed functions",
    "[The mutation check](mutation.md) asks whether tests run each changed statement, and notice when its function is "
    "broken. With `mutation check: report`, each of these is a note.",
    summary="Whether tests run and check each changed function",
)

TDD_NOT_COVERED = FUNCTIONS_AREA.declare(
    "tdd-not-covered",
    (Outcome.BLOCKED, Outcome.WAITING, Outcome.NOTE),
    explanation="No test runs some of the lines that the change adds or edits, so a bug in them would go unnoticed. "
    "With a waiver, this waits for a person.",
    remedy="Add a test that runs those lines and asserts what they do, or delete them.",
    example=Example(
        before="""
            # The change adds mean() and median(), and this is its only test.
            def test_mean():
                assert mean([1, 2, 6]) == 3
        """,
        after="""
            # median() gets a test too.
            def test_median():
                assert median([6, 1, 2]) == 2
        """,
    ),
)
TDD_NOT_ASSERTED = FUNCTIONS_AREA.declare(
    "tdd-not-asserted",
    (Outcome.BLOCKED, Outcome.WAITING, Outcome.NOTE),
    explanation="Tests run a changed function, but do not check what it does. The kernel broke its changed lines in "
    "two or more small ways, and the tests passed every time. The finding shows one of those faults. With a waiver, "
    "this waits for a person.",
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
    explanation="Tests check a changed function, but missed one of the small faults (mutants) that the kernel tried "
    "in it. That may be a gap in the tests, or a fault that no caller could see.",
    remedy="If the difference matters, add a test that notices it.",
    example=Example(
        before="""
            # `years >= 5` may become `years > 5`, and this still passes.
            assert discount(2000, years=8) == 200
        """,
        after="""
            # A test at the boundary notices that fault.
            assert discount(2000, years=5) == 200
        """,
    ),
)
TDD_NOT_MEASURED = FUNCTIONS_AREA.declare(
    "tdd-not-measured",
    (Outcome.NOTE,),
    explanation="The kernel could not measure whether tests check some changed code, so that code may be untested. "
    "The finding says why: for example, the kernel knows the test runner only by its report, or time ran out.",
    remedy="Read the tests of that code in review. If the project uses a runner that the kernel knows, let the test "
    "command run it.",
    example=Example(
        before="""
            ## Project Profile
            <!-- The tests run in a container, and the kernel sees only their report. -->
            - test command: `scripts/test-in-docker --junit {report}`
        """,
        after="""
            ## Project Profile
            - test command: `pytest`
        """,
    ),
)
TDD_COVERAGE_PRAGMA = FUNCTIONS_AREA.declare(
    "tdd-coverage-pragma",
    (Outcome.WAITING, Outcome.NOTE),
    explanation="The change puts a mark such as `# pragma: no cover` on its own code, or marks an existing file as "
    "generated. The kernel asks for no test of marked code, so a person must accept the mark.",
    remedy="Remove the mark and test the code, or ask a person to approve the change.",
    example=Example(
        before="""
            def refund(paid, used):  # pragma: no cover
                return paid - used
        """,
        after="""
            # The mark is gone, and a test runs the function.
            def test_refund():
                assert refund(paid=50, used=20) == 30
        """,
    ),
)
TDD_STUB = FUNCTIONS_AREA.declare(
    "tdd-stub",
    (Outcome.WAITING, Outcome.NOTE),
    explanation="New code looks like a placeholder: a function ignores its arguments and returns a constant, or the "
    "code says that it is not written yet. A method that overrides another may return a constant.",
    remedy="Write the real code. If the placeholder is intended, ask a person to approve the change.",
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
    explanation="New code catches every error, and does not raise, log or return it, so a real failure would look "
    "like success. In a language that cannot catch errors by type, this is accepted if tests assert both the success "
    "and the failure.",
    remedy="Catch only the error that you expect, or ask a person to approve the change.",
    example=Example(
        before="""
            try:
                return read_coupons(path)
            except Exception:
                return []
        """,
        after="""
            try:
                return read_coupons(path)
            except FileNotFoundError:
                return []
        """,
    ),
)
TDD_EXPECTATION_EDITED = FUNCTIONS_AREA.declare(
    "tdd-expectation-edited",
    (Outcome.NOTE,),
    explanation="The change edits the value that a test or a snapshot expects. That may be intended, or the test may "
    "have been edited to match a new bug. Only a reviewer can tell, so the finding shows both values.",
    remedy="Check in review that the new value is the one that was asked for.",
    example=Example(
        before="""
            -assert late_fee(4) == 100
            +assert late_fee(4) == 75
        """,
        after="""
            # The fee was not meant to change, so the code is fixed and the test stays.
            assert late_fee(4) == 100
        """,
    ),
)
