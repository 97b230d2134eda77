"""The findings of the area "TDD"."""

from thin_kernel.findings import Outcome
from thin_kernel.findings.declaration import Area

TDD_AREA = Area("TDD")

TDD_NO_TEST = TDD_AREA.declare(
    "tdd-no-test",
    Outcome.BLOCKED,
    explanation="Implementation changed, and no test did",
    remedy="Add a test, or a waiver",
)
TDD_NEVER_RED = TDD_AREA.declare(
    "tdd-never-red",
    Outcome.BLOCKED,
    explanation="The tests pass without the change",
    remedy="Assert the new behaviour, or add a waiver",
)
TDD_FAILING = TDD_AREA.declare(
    "tdd-failing", Outcome.BLOCKED, explanation="The suite fails on head", remedy="Make it pass"
)
TDD_BASE_FAILING = TDD_AREA.declare(
    "tdd-base-failing", Outcome.WAITING, explanation="The base fails in the same way", remedy="A person decides"
)
TDD_INCONCLUSIVE = TDD_AREA.declare(
    "tdd-inconclusive", Outcome.ERROR, explanation="A run showed nothing", remedy="Set the Profile key that it names"
)
TDD_RED_NOT_REPEATED = TDD_AREA.declare(
    "tdd-red-not-repeated", Outcome.ERROR, explanation="A test was red only once", remedy="Make it steady"
)
TDD_WAIVED = TDD_AREA.declare(
    "tdd-waived", Outcome.WAITING, explanation="A waiver, or a refactor", remedy="A person decides"
)
TDD_PRESERVED = TDD_AREA.declare(
    "tdd-preserved", Outcome.WAITING, explanation="A waiver, or a refactor", remedy="A person decides"
)
TDD_FLAKY = TDD_AREA.declare(
    "tdd-flaky", Outcome.NOTE, explanation="A test failed once and passed once", remedy="Make it steady"
)
