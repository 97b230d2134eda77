import pytest

from tests.support.repo import kernel
from thin_kernel.cli.main import run
from thin_kernel.findings import catalogue
from thin_kernel.roles import ROLES


def test_a_finding_is_explained_outside_any_repository(tmp_path):
    answer = kernel("explain", tmp_path, "merge-conflict")
    assert (answer.outcome, answer["id"], answer["outcomes"]) == ("pass", "merge-conflict", ["blocked"])
    assert "conflicts with its base" in answer["explanation"]
    assert "`kernel sync`" in answer["remedy"]
    assert answer["example"] is None


def test_the_text_shows_the_fault_and_then_its_remedy(capsys):
    assert run(["explain", "tamper-always-equal"]) == 0
    text = capsys.readouterr().out
    assert text.startswith("tamper-always-equal  (waiting, note)\n\nA comparison")
    assert text.index("            return True\n") < text.index("Remedy: ") < text.index("self.cents == other.cents")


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


@pytest.mark.parametrize("area", [catalogue.SLUG_AND_RISK_AREA, catalogue.TDD_AREA, catalogue.TAMPERING_AREA])
def test_each_finding_of_the_gate_has_an_example(area):
    assert [declaration.id for declaration in area.declarations if not declaration.example] == []


def test_no_id_is_declared_twice():
    assert [each.id for area in catalogue.AREAS for each in area.declarations] == list(catalogue.DECLARATIONS)
