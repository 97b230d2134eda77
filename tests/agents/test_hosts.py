"""A host is one record: whatever names a host follows from it."""

import os
from typing import get_args

import pytest

from tests.support.hooks import ruling
from thin_kernel.agents.tool_definitions import cleave_run
from thin_kernel.agents.wiring import wire
from thin_kernel.cleave.agent import Agent
from thin_kernel.gate.risk.paths import in_any_path
from thin_kernel.hosts import HOSTS
from thin_kernel.hosts.model import Host, SettingsFile
from thin_kernel.hosts.stream import Stream


class NewStream(Stream):
    def read(self, event):
        self.text = event["said"]


NEW = Host(
    name="new",
    folder=".new",
    skills_folder=".shared/skills",
    commands_folder=".new/commands",
    role_file=lambda role, only_reads: (f"{role.name}.txt", role.body),
    settings=(SettingsFile(("new.json",), lambda data: b"{}"),),
    hook_files=("new.json",),
    headless_command=("new", "--headless"),
    trailing_arguments=("-",),
    stream=NewStream,
)


@pytest.fixture
def add_host(monkeypatch):
    return lambda: monkeypatch.setitem(HOSTS, NEW.name, NEW)


def is_policy(path):
    return [hazard.category for hazard in in_any_path(path)] == ["policy"]


@pytest.mark.parametrize("path", ["new.json", ".new", ".new/plugins"])
def test_the_guard_asks_about_the_wiring_that_a_record_names(tmp_path, add_host, path):
    (tmp_path / ".git").mkdir()
    assert ruling(tmp_path, "Write", {"file_path": path})[0] == "allow"
    add_host()
    assert ruling(tmp_path, "Write", {"file_path": path})[0] == "ask"


@pytest.mark.parametrize("path", [".new/notes.md", ".shared/notes.md"])
def test_the_architect_may_not_write_in_the_folders_that_a_record_names(tmp_path, add_host, path):
    (tmp_path / ".git").mkdir()
    assert ruling(tmp_path, "Write", {"file_path": path}, agent_type="architect")[0] == "allow"
    add_host()
    assert ruling(tmp_path, "Write", {"file_path": path}, agent_type="architect")[0] == "deny"


@pytest.mark.parametrize("path", ["new.json", "web/new.json", ".new/a.md", "web/.shared/skills/a.md"])
def test_the_paths_that_a_record_names_are_policy_risk(add_host, path):
    assert not is_policy(path)
    add_host()
    assert is_policy(path)


def test_every_file_that_is_written_for_a_host_is_policy_risk(repo, add_host):
    add_host()
    files = wire(repo.path, list(HOSTS)).files
    assert {"new.json", ".new/agents/reviewer.txt", ".new/commands/code.md"} <= set(files)
    assert [path for path in files if not is_policy(path)] == []


def test_cleave_runs_the_command_of_a_record_and_reads_its_stream(tmp_path, monkeypatch, add_host):
    (tmp_path / "new").write_text("""#!/bin/sh\ncat > /dev/null; printf '{"said": "%s"}\\n' "$*"\n""")
    (tmp_path / "new").chmod(0o755)
    monkeypatch.setenv("PATH", f"{tmp_path}:{os.environ['PATH']}")
    add_host()
    assert Agent(host="new").ask("Go.", tmp_path, "m", print, {}).text == "--headless --model m -"


def test_the_cleave_tool_offers_every_host():
    names, _ = get_args(cleave_run.__annotations__["agent"])
    assert get_args(names) == tuple(HOSTS)
