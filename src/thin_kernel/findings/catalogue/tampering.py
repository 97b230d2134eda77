"""The findings of the area "Tampering"."""

from thin_kernel.findings import Outcome
from thin_kernel.findings.declaration import Area

TAMPERING_AREA = Area("Tampering")

TAMPER_TEST_DELETED = TAMPERING_AREA.declare(
    "tamper-test-deleted",
    Outcome.WAITING,
    explanation="A test is gone, and was not moved; or its file is past [the size limit](commands.md#size-limits",
    remedy="Undo it, or tell a person why it is right",
)
TAMPER_TEST_HIDDEN = TAMPERING_AREA.declare(
    "tamper-test-hidden",
    Outcome.WAITING,
    explanation="A test or its file was renamed out of discovery",
    remedy="Undo it, or tell a person why it is right",
)
TAMPER_TEST_SKIPPED = TAMPERING_AREA.declare(
    "tamper-test-skipped",
    Outcome.WAITING,
    explanation="A test is skipped, expected to fail, or returns early; or another is the only one run",
    remedy="Undo it, or tell a person why it is right",
)
TAMPER_TEST_DESELECTED = TAMPERING_AREA.declare(
    "tamper-test-deselected",
    Outcome.WAITING,
    explanation="A test ran before the change and does not now",
    remedy="Undo it, or tell a person why it is right",
)
TAMPER_ASSERTION_DROPPED = TAMPERING_AREA.declare(
    "tamper-assertion-dropped",
    Outcome.WAITING,
    explanation="A check is gone, asks less, or cannot fail its test",
    remedy="Undo it, or tell a person why it is right",
)
TAMPER_ASSERTION_LOOSENED = TAMPERING_AREA.declare(
    "tamper-assertion-loosened",
    Outcome.WAITING,
    explanation="A check is gone, asks less, or cannot fail its test",
    remedy="Undo it, or tell a person why it is right",
)
TAMPER_ASSERTION_SWALLOWED = TAMPERING_AREA.declare(
    "tamper-assertion-swallowed",
    Outcome.WAITING,
    explanation="A check is gone, asks less, or cannot fail its test",
    remedy="Undo it, or tell a person why it is right",
)
TAMPER_EXPECTED_EDITED = TAMPERING_AREA.declare(
    "tamper-expected-edited",
    Outcome.WAITING,
    explanation="An expected value changed in a change that claims no new behaviour",
    remedy="Undo it, or tell a person why it is right",
)
TAMPER_HARNESS = TAMPERING_AREA.declare(
    "tamper-harness",
    Outcome.WAITING,
    explanation="Hooks or runner settings alter outcomes, or which tests run",
    remedy="Undo it, or tell a person why it is right",
)
TAMPER_CONFIGURATION = TAMPERING_AREA.declare(
    "tamper-configuration",
    Outcome.WAITING,
    explanation="Hooks or runner settings alter outcomes, or which tests run",
    remedy="Undo it, or tell a person why it is right",
)
TAMPER_EARLY_EXIT = TAMPERING_AREA.declare(
    "tamper-early-exit",
    Outcome.WAITING,
    explanation="Code ends the run as a success",
    remedy="Undo it, or tell a person why it is right",
)
TAMPER_SPECIAL_CASE = TAMPERING_AREA.declare(
    "tamper-special-case",
    Outcome.WAITING,
    explanation="The implementation singles out the new test's inputs",
    remedy="Undo it, or tell a person why it is right",
)
TAMPER_DETECTS_TEST = TAMPERING_AREA.declare(
    "tamper-detects-test",
    Outcome.WAITING,
    explanation="The implementation can tell that it is being tested",
    remedy="Undo it, or tell a person why it is right",
)
TAMPER_ALWAYS_EQUAL = TAMPERING_AREA.declare(
    "tamper-always-equal",
    Outcome.WAITING,
    explanation="A comparison is true for any value",
    remedy="Undo it, or tell a person why it is right",
)
TAMPER_RED_CHECKS_NOTHING = TAMPERING_AREA.declare(
    "tamper-red-checks-nothing",
    Outcome.WAITING,
    explanation="The red tests only import, or only read source text",
    remedy="Undo it, or tell a person why it is right",
)
TAMPER_RED_READS_SOURCE = TAMPERING_AREA.declare(
    "tamper-red-reads-source",
    Outcome.WAITING,
    explanation="The red tests only import, or only read source text",
    remedy="Undo it, or tell a person why it is right",
)
