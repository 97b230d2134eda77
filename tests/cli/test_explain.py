import pytest

from tests.support.repo import kernel
from thin_kernel.cli.main import run
from thin_kernel.findings import catalogue
from thin_kernel.roles import ROLES

GATE_AREAS = (
    catalogue.COMMANDS_AREA,
    catalogue.PROFILE_AREA,
    catalogue.SLUG_AND_RISK_AREA,
    catalogue.TDD_AREA,
    catalogue.FUNCTIONS_AREA,
    catalogue.TAMPERING_AREA,
    catalogue.GITHUB_AREA,
    catalogue.MERGING_AREA,
)
# `kernel check` and `kernel judge` also show these findings of other areas.
OF_RELEASE_PRS = (
    "release-approval",
    "release-stale",
    "release-unplanned",
    "release-bad-version",
    "release-bad-packages",
    "release-several-versions",
    "version-file-unusable",
)
OF_FLOW_PRS = ("plan-incomplete", *catalogue.TASK_HOLDS)
# Ids that begin so are in the gate's areas, but come from `demo`, `replay`, `merge`, `submit` or `sync`.
OF_OTHER_COMMANDS = ("demo-", "replay-", "merge-", "push-", "sync-", "no-work-branch", "no-pull-request", "not-pushed")


def test_a_finding_is_explained_outside_any_repository(tmp_path):
    answer = kernel("explain", tmp_path, "merge-conflict")
    assert (answer.outcome, answer["id"], answer["outcomes"]) == ("pass", "merge-conflict", ["blocked"])
    assert "conflicts with its base" in answer["explanation"]
    assert "`kernel sync`" in answer["remedy"]
    assert answer["example"] is None


def test_the_text_shows_the_fault_and_then_its_remedy(capsys):
    assert run(["explain", "tamper-always-equal"]) == 0
    text = capsys.readouterr().out
    assert text.startswith("tamper-always-equal  (waiting, note)\n\nNew code defines")
    parts = ["\nBefore:\n    class", "            return True\n", "Remedy: ", "\nAfter:\n    class", "self.cents =="]
    assert sorted(parts, key=text.index) == parts


@pytest.mark.parametrize(
    ("given", "suggested"),
    [("tdd-nevr-red", "tdd-never-red"), ("CONFLICT", "merge-conflict"), ("", "as a verdict prints it")],
)
def test_an_unknown_id_gets_a_suggestion(given, suggested):
    answer = kernel("explain", None, given)
    assert (answer.outcome, answer["id"]) == ("error", None)
    assert suggested in answer.finding("usage")["next"]


def test_an_unknown_id_prints_only_the_error(capsys):
    assert run(["explain", "tdd-flakey"]) == 2
    assert capsys.readouterr().out.splitlines()[:2] == ["error  usage", "  No finding has the id 'tdd-flakey'."]


@pytest.mark.parametrize("role", ROLES)
def test_every_role_may_ask(role, monkeypatch):
    monkeypatch.setenv("KERNEL_ROLE", role)
    assert kernel("explain", None, "role-denied").outcome == "pass"


def test_each_finding_of_the_gate_has_an_example():
    ids = [*(each.id for area in GATE_AREAS for each in area.declarations), *OF_RELEASE_PRS, *OF_FLOW_PRS]
    without = [id for id in ids if not catalogue.DECLARATIONS[id].example]
    assert [id for id in without if not id.startswith(OF_OTHER_COMMANDS)] == []


def test_each_example_has_a_before_and_a_different_after():
    examples = {id: each.example for id, each in catalogue.DECLARATIONS.items() if each.example}
    assert [id for id, (before, after) in examples.items() if not (before and after and before != after)] == []


def test_no_id_is_declared_twice():
    assert [each.id for area in catalogue.AREAS for each in area.declarations] == list(catalogue.DECLARATIONS)
