import tempfile
from dataclasses import replace

import pytest

from tests.support.repo import kernel, profile
from tests.support.shop import HONEST, SHOP
from thin_kernel.languages.shared import runner as interface
from thin_kernel.process import supervisor
from thin_kernel.setup import demo


def test_a_folder_that_is_not_a_repository(tmp_path):
    verdict = kernel("check", tmp_path)
    assert (verdict.outcome, verdict.finding_ids) == ("error", ["not-a-repository"])
    assert [verdict[field] for field in ("base", "head", "risk", "tdd")] == [None] * 4


@pytest.mark.parametrize("flag", ["--base", "--head"])
@pytest.mark.parametrize("ref", ["nowhere", "--output=x"])
def test_an_unknown_ref(shop, flag, ref):
    assert kernel("check", shop, f"{flag}={ref}").finding_ids == ["unknown-ref"]


def test_no_merge_base(shop):
    shop.git("switch", "--quiet", "--orphan", "feat/other-root")
    shop.commit("chore: start again")
    assert kernel("check", shop).finding_ids == ["no-merge-base"]


@pytest.mark.parametrize("words", [["check", "--only", "all"], ["check", "--nope"], ["slug"], ["replay", "-n", "0"]])
def test_a_usage_error_is_json_too(words):
    verdict = kernel(words[0], None, *words[1:])
    assert (verdict["schema"], verdict.outcome, verdict.finding_ids) == (1, "error", ["usage"])


def test_a_missing_runner_shows_its_output_and_names_the_key(repo):
    repo.start(SHOP | profile(test_command="no-such-runner")).commit("feat: add discounts", HONEST)
    finding = kernel("check", repo).finding("tdd-inconclusive")
    assert "not installed" in finding["message"]
    assert "no-such-runner" in finding["output"]
    assert "`test command`" in finding["next"]


@pytest.mark.parametrize("command", ["yes", "head -c 2000000 /dev/zero > {report}"])
def test_output_and_reports_past_their_limits_are_refused(repo, monkeypatch, command):
    monkeypatch.setattr(supervisor, "MAX_OUTPUT_BYTES", 2**20)
    monkeypatch.setattr(interface, "MAX_REPORT_BYTES", 2**20)
    repo.start(SHOP | profile(test_command=command)).commit("feat: add discounts", HONEST)
    assert "limit of" in kernel("check", repo).finding("tdd-inconclusive")["message"]


def test_project_code_sees_neither_the_token_nor_the_command_files(repo, tmp_path, monkeypatch):
    secrets = {"GH_TOKEN": "token-one-1234", "COPY": "x token-one-1234", "GITHUB_ENV": "/env", "ACTIONS_X": "token-two"}
    for name, value in (secrets | {"DATABASE_URL": "kept"}).items():
        monkeypatch.setenv(name, value)
    dump = f"env >> {tmp_path}/seen"
    repo.start(SHOP | profile(setup_command=dump, test_command=f"{dump}; pytest")).commit("feat: discounts", HONEST)
    assert kernel("check", repo).result == "proven"
    names = {line.partition("=")[0] for line in (tmp_path / "seen").read_text().splitlines()}
    assert names & {*secrets, "DATABASE_URL"} == {"DATABASE_URL"}


def test_git_is_not_installed(repo, tmp_path, monkeypatch):
    monkeypatch.setenv("PATH", str(tmp_path / "empty"))
    assert kernel("check", repo).finding_ids == ["git-missing"]


def test_the_flag_for_a_workflow_is_used_outside_one(repo):
    assert "GITHUB_EVENT_PATH" in kernel("check", repo, "--pull-request").finding("no-event")["message"]


def test_the_system_refuses_a_temporary_folder(shop, tmp_path, monkeypatch):
    shop.commit("feat: add discounts", HONEST)
    monkeypatch.setattr(tempfile, "tempdir", str(shop.path / "cart.py"))
    assert "Not a directory" in kernel("check", shop).finding("system-error")["message"]


def test_a_misspelt_profile_key_is_noted_with_the_nearest(repo):
    answer = kernel("profile", repo.start(SHOP | profile(test_comand="make test")))
    assert "`test command: <value>`" in answer.finding("profile-unknown-key")["next"]


def test_a_profile_that_is_all_in_a_code_fence_is_noted_as_empty(repo):
    repo.start(SHOP | {"AGENTS.md": "## Project Profile\n\n```\n- test command: make test\n```\n"})
    assert kernel("profile", repo).finding_ids == ["profile-empty"]


def test_the_demo_says_so_when_a_sample_gets_the_wrong_verdict(monkeypatch):
    monkeypatch.setattr(demo, "_STORIES", [replace(demo._STORIES[0], branch="feat/stuff")])
    assert "feat/stuff should be pass, but is blocked" in kernel("demo", None).finding("demo-failed")["message"]
