"""Every rule, applied in turn."""

from dataclasses import replace

from thin_kernel.findings import Finding, catalogue, listed
from thin_kernel.tdd.tampering.configuration import find_configuration
from thin_kernel.tdd.tampering.deleted import find_deleted
from thin_kernel.tdd.tampering.deselected import find_deselected
from thin_kernel.tdd.tampering.expected import find_expected_edited
from thin_kernel.tdd.tampering.harness import find_early_exit, find_harness
from thin_kernel.tdd.tampering.implementation import find_always_equal, find_test_detection
from thin_kernel.tdd.tampering.inspection import Inspection
from thin_kernel.tdd.tampering.skipped import find_skipped
from thin_kernel.tdd.tampering.special_cases import find_special_cases
from thin_kernel.tdd.tampering.swallowed import find_swallowed
from thin_kernel.tdd.tampering.vacuous_tests import find_vacuous_tests
from thin_kernel.tdd.tampering.weakened import find_weakened

_MOST_IN_A_FILE = 3
_RULES = (
    find_deleted,
    find_skipped,
    find_weakened,
    find_swallowed,
    find_expected_edited,
    find_harness,
    find_configuration,
    find_early_exit,
    find_special_cases,
    find_test_detection,
    find_always_equal,
    find_vacuous_tests,
)


def apply_rules(inspection: Inspection) -> list[Finding]:
    """Apply every rule. That a test did not run is reported only when no other rule shows why."""
    found = [each for rule in _RULES for each in rule(inspection)]
    explained = {
        each.path for each in found if each.id in (catalogue.TAMPER_TEST_SKIPPED, catalogue.TAMPER_TEST_HIDDEN)
    }
    found += [each for each in find_deselected(inspection) if each.path not in explained]
    alike: dict[tuple[str, str | None], dict[int | None, Finding]] = {}
    for each in found:
        alike.setdefault((each.id, each.path), {}).setdefault(each.line, each)
    return [each for by_line in alike.values() for each in _first_few(list(by_line.values()))]


def _first_few(findings: list[Finding]) -> list[Finding]:
    if len(findings) <= _MOST_IN_A_FILE:
        return findings
    *shown, last = findings[:_MOST_IN_A_FILE]
    lines = listed(str(each.line) for each in findings[_MOST_IN_A_FILE:])
    return [*shown, replace(last, message=f"{last.message} The same kind of edit is at line {lines}.")]
