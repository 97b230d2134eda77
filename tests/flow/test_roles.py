import pytest

from tests.support.repo import kernel
from tests.support.surface import commands

ARGUMENTS = {
    "flow create": ("Cart", "--goal", "g"),
    "task create": ("Cart",),
    "task review": ("--head", "a", "--specification", "pass", "--quality", "pass"),
    "release bump": ("1.0.0",),
    "flow repair": ("0" * 40,),
    "slug": ("Cart",),
    "explain": ("usage",),
    "assess": ("Cart",),
    "plan": ("Cart",),
    "cleave": ("Cart",),
}
READING = {
    *("check", "slug", "profile", "explain", "replay", "doctor", "context", "release plan", "release verify-tag"),
    *("assess", "plan", "review diff", "flow status", "task status", "task next", "tdd status"),
    *("suite", "toolchain", "release notes"),
}
BEYOND_READING = {
    "developer": {"tdd red", "tdd green", "tdd regression"},
    "architect": {"flow plan start", "flow plan submit"},
    "reviewer": {"task review"},
    "goal-verify": {"flow complete"},
}


NAMES = {name for name, _ in commands()} - {"demo", "hook", "mcp"}


def allowed(role, tmp_path, monkeypatch):
    """Outside any repository, a command that is allowed goes no further than saying so."""
    monkeypatch.setenv("KERNEL_ROLE", role)
    answers = {name: kernel(name, tmp_path, *ARGUMENTS.get(name, ())) for name in NAMES}
    return {name for name, answer in answers.items() if answer.finding_ids != ["role-denied"]}


@pytest.mark.parametrize("role", BEYOND_READING)
def test_a_subagent_reads_and_does_its_own_job_and_no_more(role, tmp_path, monkeypatch):
    assert allowed(role, tmp_path, monkeypatch) == READING | BEYOND_READING[role]


def test_the_primary_agent_does_all_but_review_and_verify(tmp_path, monkeypatch):
    assert NAMES - allowed("", tmp_path, monkeypatch) == {"task review"}
    assert kernel("flow complete", tmp_path, "--holds", "1: seen").finding_ids == ["role-denied"]


def test_an_unknown_role_may_do_nothing(tmp_path, monkeypatch):
    monkeypatch.setenv("KERNEL_ROLE", "admin")
    assert kernel("slug", tmp_path, "Cart").finding_ids == ["usage"]
