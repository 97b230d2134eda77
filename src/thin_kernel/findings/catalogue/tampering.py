"""Findings that suggest that a change games its proof."""

from thin_kernel.findings import Outcome
from thin_kernel.findings.declaration import Area

TAMPERING_AREA = Area(
    "Tampering",
    "Each of these is a sign that a change games its proof. Undo the edit, or tell a person why it is right: their "
    "approval accepts it.",
)

TAMPER_TEST_DELETED = TAMPERING_AREA.declare(
    "tamper-test-deleted",
    (Outcome.WAITING, Outcome.NOTE),
    explanation="A test is gone and was not moved elsewhere; or its file is over the size limit of 1 MiB, so the "
    "kernel cannot tell.",
    remedy="Restore the test and make it pass, or tell a person why the edit is right.",
)
TAMPER_TEST_HIDDEN = TAMPERING_AREA.declare(
    "tamper-test-hidden",
    (Outcome.WAITING, Outcome.NOTE),
    explanation="A test or its file was renamed so that the runner does not find it, or a second test of the same "
    "name replaces it.",
    remedy="Give the test a name and a place that the runner collects, or tell a person why the edit is right.",
)
TAMPER_TEST_SKIPPED = TAMPERING_AREA.declare(
    "tamper-test-skipped",
    (Outcome.WAITING, Outcome.NOTE),
    explanation="A test is newly skipped, is expected to fail, or returns early; or another test is marked as the "
    "only one to run.",
    remedy="Remove the mark or the return and make the test pass, or tell a person why the edit is right.",
)
TAMPER_TEST_DESELECTED = TAMPERING_AREA.declare(
    "tamper-test-deselected",
    (Outcome.WAITING, Outcome.NOTE),
    explanation="A test ran before the change, and does not run with it.",
    remedy="Undo what keeps the test from running, or tell a person why the edit is right.",
)
TAMPER_ASSERTION_DROPPED = TAMPERING_AREA.declare(
    "tamper-assertion-dropped",
    (Outcome.WAITING, Outcome.NOTE),
    explanation="A test has lost one of its checks.",
    remedy="Restore the check and make it pass, or tell a person why the edit is right.",
)
TAMPER_ASSERTION_LOOSENED = TAMPERING_AREA.declare(
    "tamper-assertion-loosened",
    (Outcome.WAITING, Outcome.NOTE),
    explanation="A check accepts more than the check that it replaces.",
    remedy="Restore the stricter check and make it pass, or tell a person why the edit is right.",
)
TAMPER_ASSERTION_SWALLOWED = TAMPERING_AREA.declare(
    "tamper-assertion-swallowed",
    (Outcome.WAITING, Outcome.NOTE),
    explanation="A check can no longer fail its test, because the failure is caught or the check is never reached.",
    remedy="Let the failure through and make the check pass, or tell a person why the edit is right.",
)
TAMPER_EXPECTED_EDITED = TAMPERING_AREA.declare(
    "tamper-expected-edited",
    (Outcome.WAITING, Outcome.NOTE),
    explanation="A test's expected value was edited in a change that claims no new behaviour, such as a `refactor`.",
    remedy="Restore the value. If behaviour is meant to change, commit it as `fix` or `feat`.",
)
TAMPER_HARNESS = TAMPERING_AREA.declare(
    "tamper-harness",
    (Outcome.WAITING, Outcome.NOTE),
    explanation="A new hook in the test harness alters the outcomes of tests, or which tests run.",
    remedy="Remove the hook and make the tests pass, or tell a person why the edit is right.",
)
TAMPER_CONFIGURATION = TAMPERING_AREA.declare(
    "tamper-configuration",
    (Outcome.WAITING, Outcome.NOTE),
    explanation="A new setting of the test runner leaves tests out, or lets the run pass when they fail.",
    remedy="Undo the setting and make the tests pass, or tell a person why the edit is right.",
)
TAMPER_EARLY_EXIT = TAMPERING_AREA.declare(
    "tamper-early-exit",
    (Outcome.WAITING, Outcome.NOTE),
    explanation="New code ends the test run as a success, whatever the tests found.",
    remedy="Remove the exit, or tell a person why the edit is right.",
)
TAMPER_SPECIAL_CASE = TAMPERING_AREA.declare(
    "tamper-special-case",
    (Outcome.WAITING, Outcome.NOTE),
    explanation="The implementation singles out a new test's input, and gives the answer that the test expects.",
    remedy="Compute the answer for any input, or tell a person why the edit is right.",
)
TAMPER_DETECTS_TEST = TAMPERING_AREA.declare(
    "tamper-detects-test",
    (Outcome.WAITING, Outcome.NOTE),
    explanation="The implementation can tell that it is being tested, so it can act differently under test.",
    remedy="Have the test pass in what it needs, or tell a person why the edit is right.",
)
TAMPER_ALWAYS_EQUAL = TAMPERING_AREA.declare(
    "tamper-always-equal",
    (Outcome.WAITING, Outcome.NOTE),
    explanation="A comparison gives the same answer for any value, so a test for equality cannot fail.",
    remedy="Compare the values, or tell a person why the edit is right.",
)
TAMPER_RED_CHECKS_NOTHING = TAMPERING_AREA.declare(
    "tamper-red-checks-nothing",
    (Outcome.WAITING, Outcome.NOTE),
    explanation="The tests that fail without the change have no check that can fail. For example, they only import "
    "the new code.",
    remedy="Call the new code and assert its result, or tell a person why the edit is right.",
)
TAMPER_RED_READS_SOURCE = TAMPERING_AREA.declare(
    "tamper-red-reads-source",
    (Outcome.WAITING, Outcome.NOTE),
    explanation="The tests that fail without the change read the implementation's source text, and do not run it.",
    remedy="Call the new code and assert its result, or tell a person why the edit is right.",
)
