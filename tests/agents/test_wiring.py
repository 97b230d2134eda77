import json
import re
import shutil
import tomllib

import click
import pytest
import yaml

from tests.support.repo import kernel
from tests.support.tools import PROJECT
from thin_kernel.agents.prompts import prompts
from thin_kernel.cli.main import kernel as root
from thin_kernel.hosts import HOSTS
from thin_kernel.syntax.settings import JsonSettings

CLAUDE = """{
    "model": "caf\u00e9",
    "hooks": {"PreToolUse": [{"matcher": "Bash", "hooks": [{"command": "mine"}]}]}
}
"""
OPENCODE = """// Mine.
{
\t"instructions": ["a//b.md",], /* Yes. */
\t"permission": {"edit": "allow", "bash": {"z": "deny", "a": "ask"}},
}"""
# This is what the release 963727a wrote.
RELEASED_CODEX = """[mcp_servers.kernel]
command = "kernel"
args = ["mcp"]
tool_timeout_sec = 3600
env_vars = ["GH_TOKEN", "GITHUB_TOKEN"]
"""


def wire(repo, *hosts):
    return kernel("setup", repo, *(f"--agent={host}" for host in hosts))


def keeps(before, after):
    rest = iter(after)
    return all(byte in rest for byte in before)


@pytest.mark.parametrize("host", HOSTS)
def test_each_host_gets_the_skills_commands_and_roles_and_a_second_run_changes_nothing(repo, host):
    files = wire(repo, host)["files"]
    skills = [path for path in files if re.search(r"skills/flow-\w+/SKILL.md", path)]
    assert len(skills) == 8
    for name in ("setup", "requirements", "design", "tasks", "code", "review", "release", "test"):
        assert any(path.endswith((f"/{name}.md", f"/kernel-{name}/SKILL.md")) for path in files)
        assert any(path.endswith((f"/kernel-{name}.md", f"/kernel-{name}/SKILL.md")) for path in files)
    assert sum(f".{host}/agents/" in path for path in files) == 5
    for path in files:
        if path.endswith(".md") and path != "CONTEXT.md":
            front = yaml.safe_load(repo.read(path).split("---\n")[1])
            assert 0 < len(front["description"]) <= 1024
            assert not path.endswith("SKILL.md") or front["name"] == path.split("/")[-2]
            assert not re.search(r"\{\{|\{role\}|\{skill\}", repo.read(path))
        elif path.endswith((".toml", ".json")):
            assert (tomllib if path.endswith(".toml") else json).loads(repo.read(path))
    assert wire(repo, host)["files"] == []


@pytest.mark.parametrize("saved", [str.encode, lambda text: text.replace("\n", "\r\n").encode("utf-8-sig")])
def test_the_users_settings_keep_every_byte(repo, saved):
    mine = {
        ".claude/settings.json": CLAUDE,
        ".mcp.json": "",
        "opencode.jsonc": OPENCODE,
        ".codex/config.toml": '# Mine.\n[mcp_servers.other]\ncommand = "x"',
    }
    repo.write({path: saved(text) for path, text in mine.items()})
    wire(repo, *HOSTS)
    after = {path: (repo.path / path).read_bytes() for path in mine}
    assert all(keeps(saved(text), after[path]) for path, text in mine.items())
    hooks = json.loads(after[".claude/settings.json"])["hooks"]
    assert [group["hooks"][0]["command"] for group in hooks["PreToolUse"]] == ["mine", "kernel hook"]
    opencode = JsonSettings(after["opencode.jsonc"]).get()
    assert opencode["instructions"] == ["a//b.md", "CONTEXT.md"]
    assert list(opencode["permission"]["edit"].items())[:2] == [("*", "allow"), ("CONTEXT.md", "ask")]
    assert list(tomllib.loads(after[".codex/config.toml"].decode("utf-8-sig"))["mcp_servers"]) == ["other", "kernel"]


@pytest.mark.parametrize(
    ("data", "cause"),
    [(b'{\n"a": }', "line 2"), (b"[]", "object"), (b'{"hooks": []}', "`hooks`"), ("{}".encode("utf-16"), "UTF-8")],
)
def test_settings_that_cannot_be_read_are_named_and_nothing_is_written(repo, data, cause):
    repo.write({".claude/settings.json": data})
    before = repo.state()
    assert cause in wire(repo, "pi", "claude").finding("host-settings-invalid")["message"]
    assert repo.state() == before


def test_a_file_that_the_user_wrote_or_edited_stays(repo):
    repo.write({".claude/commands/review.md": "Mine.\n"})
    wire(repo, "claude")
    edited = repo.read(".claude/agents/developer.md").replace("Commit", "Sign and commit")
    repo.write({".claude/agents/developer.md": edited})
    assert "developer.md" in wire(repo, "claude").finding("host-file-kept")["message"]
    assert (repo.read(".claude/commands/review.md"), repo.read(".claude/agents/developer.md")) == ("Mine.\n", edited)


def test_a_command_that_the_host_hides_is_there_under_a_name_of_its_own(repo):
    wire(repo, "claude")
    repo.write({f".claude/commands/kernel-{name}.md": None for name in ("tasks", "review")})
    assert wire(repo, "claude")["files"] == [f".claude/commands/kernel-{name}.md" for name in ("tasks", "review")]
    assert repo.read(".claude/commands/kernel-review.md") == repo.read(".claude/commands/review.md")


def test_a_context_is_started_where_there_is_none(repo):
    assert "CONTEXT.md" in wire(repo, "pi")["files"]
    context = kernel("context", repo)
    assert ("## Terms" in context["text"], context.finding_ids) == (True, [])


@pytest.mark.parametrize("make", [lambda path: path.touch(), lambda path: path.symlink_to("docs/terms.md")])
def test_a_context_that_is_empty_or_only_a_link_is_left_alone(repo, make):
    make(repo.path / "CONTEXT.md")
    assert "CONTEXT.md" not in wire(repo, "pi")["files"]


@pytest.mark.parametrize(
    "config",
    [
        "",
        RELEASED_CODEX,
        RELEASED_CODEX.replace("\n", "\r\n"),
        "\ufeff# Caf\u00e9\n" + RELEASED_CODEX.replace('["GH', '[ # Mine.\n{name = "MINE"}, "GH') + "[other]\na = 1",
        '[mcp_servers."kernel"]\ncommand = "/opt/kernel"\nargs = ["mcp"] # Mine.\n[mcp_servers.kernel.env]\nA = "1"',
    ],
)
def test_codex_passes_the_tools_what_they_need_to_reach_github(repo, config):
    repo.write({".codex/config.toml": config.encode()})
    wire(repo, "codex")
    after = (repo.path / ".codex/config.toml").read_bytes()
    names = tomllib.loads(after.decode("utf-8-sig"))["mcp_servers"]["kernel"]["env_vars"]
    needed = ("GH_TOKEN", "SSH_AUTH_SOCK", "HTTPS_PROXY", "no_proxy", "KERNEL_ROLE", "KERNEL_AGENT")
    assert [names.count(name) for name in needed] == [1] * len(needed)
    assert keeps(config.encode(), after)
    assert after.count(b"\r\n") in (0, after.count(b"\n"))
    assert wire(repo, "codex")["files"] == []


@pytest.mark.parametrize(
    ("config", "noted"),
    [
        ('[mcp_servers.kernel]\ncommand = "jupyter"\n', "Another server"),
        ('[mcp_servers]\nkernel = {command = "kernel", args = ["mcp"]}\n', "SSH_AUTH_SOCK"),
    ],
)
def test_a_codex_server_that_cannot_be_added_to_is_noted_and_left_alone(repo, config, noted):
    repo.write({".codex/config.toml": config})
    assert any(noted in finding["message"] for finding in wire(repo, "codex")["findings"])
    assert repo.read(".codex/config.toml") == config


def test_every_command_flag_and_skill_that_the_texts_messages_and_docs_name_exists():
    bodies = [text.body for kind in ("skills", "roles", "commands") for text in prompts(kind)]
    assert set(re.findall(r"`(flow-\w+)`", "".join(bodies))) <= {skill.name for skill in prompts("skills")}
    bodies += [path.read_text() for pattern in ("src/**/*.py", "docs/*.md", "*.md") for path in PROJECT.glob(pattern)]
    for line in re.findall(r"`(?:\w+=\S+ )?kernel ([a-z][^`\n]*)", "\n".join(bodies)):
        command, words = root, line.split()
        while isinstance(command, click.Group) and words and words[0][0].isalpha():
            assert words[0] in command.commands, line
            command = command.commands[words.pop(0)]
        flags = {"--help", *(flag for param in command.params for flag in (*param.opts, *param.secondary_opts))}
        assert set(re.findall(r"--[a-z][a-z-]*", line)) <= flags, line


def test_a_host_that_could_not_run_the_guard_is_noted(repo, tmp_path, monkeypatch):
    (tmp_path / "only-git").mkdir()
    (tmp_path / "only-git/git").symlink_to(shutil.which("git"))
    monkeypatch.setenv("PATH", str(tmp_path / "only-git"))
    assert "`kernel` is not on PATH" in kernel("setup", repo, "--agent", "pi").finding("host-not-ready")["message"]
