"""Tool calls that leave something out: a field, its type, or the folder in which a command runs."""

import json

import pytest

from tests.agents.commands import EVASIVE, HARMLESS
from tests.support.hooks import as_process, event, on_bash, ruling
from thin_kernel.agents.hook import answer

ODD = [None, True, 3, 1.5, "", "\0\ud800", [], [None], [["a"]], ["a", 3], {}, {"a": {}}]
FIELDS = ["command", "cmd", "workdir", "file_path", "path", "patchText", "action", "role", "number", "criteria"]
TOOLS = ["Bash", "Monitor", "Write", "apply_patch", "mcp__kernel__task_control", "Read"]
CODEX = {"turn_id": "t1"}


@pytest.fixture
def root(repo):
    files = ["CONTEXT.md", "docs/a.md", "cart.py", ".codex/hooks.json", ".git/thin-kernel/drivers.json"]
    repo.write({".worktree/cart/.git": "gitdir: ../../.git\n", **dict.fromkeys(files, "")})
    repo.git("config", "alias.ship", "push origin")
    return repo.path


def test_a_monitor_that_runs_no_command_is_allowed(root):
    watching = {"description": "Deploys", "ws": {"url": "wss://events.invalid"}}
    done = as_process(event("PreToolUse", root, tool_name="Monitor", tool_input=watching))
    assert (done.returncode, done.stdout, done.stderr) == (0, "", "")


@pytest.mark.parametrize("tool", TOOLS)
def test_every_shape_of_input_gets_a_ruling(root, tool):
    usual = {"command": "touch a", "file_path": "a", "action": "status"}
    for given in (*ODD, *(usual | {field: value} for field in FIELDS for value in ODD)):
        decision, why = ruling(root, tool, given)
        assert decision == "allow" or "Next: " in why, given


@pytest.mark.parametrize("field", ["cwd", "session_id", "agent_type", "agent_id", "tool_name"])
def test_an_odd_field_of_the_event_lets_no_push_through(root, field):
    push = event("PreToolUse", root, tool_name="Bash", tool_input={"command": "touch a; git push"})
    for value in (each for each in ODD if field != "tool_name" or each != "\0\ud800"):
        assert answer(push | {field: value})["hookSpecificOutput"]["permissionDecision"] == "deny", value


@pytest.mark.parametrize(
    "given",
    [
        "git push",
        ["git", "push"],
        json.dumps({"command": "git push"}),
        {"command": None, "cmd": "git push"},
        {"command": ["timeout", 5, "git", "push"], "workdir": 3},
    ],
)
def test_a_push_is_seen_in_any_shape(root, given):
    assert "does not push" in ruling(root, "Bash", given)[1]


def test_a_field_that_holds_no_text_is_named(root):
    assert "`file_path`" in ruling(root, "Write", {"file_path": {"name": "CONTEXT.md"}})[1]


def test_with_no_folder_stated_the_usual_commands_are_judged_alike(root):
    assert [command for command in HARMLESS if on_bash(root, command, **CODEX)[0] != "allow"] == []
    assert [command for command in EVASIVE if on_bash(root, command, **CODEX)[0] != "deny"] == []


@pytest.mark.parametrize(
    ("role", "command"),
    [
        (
            "developer",
            "echo x > cart.py; sed -i s/a/b/ ../cart.py; rm -rf build *.pyc; cp /tmp/a .; prettier --write .",
        ),
        ("architect", "echo x > design.md; sed -i s/a/b/ design.md"),
        ("reviewer", 'pytest > /dev/null; sed -n 1p cart.py; cd "$(mktemp -d)" && echo x > t.py'),
    ],
)
def test_a_write_that_is_harmless_in_every_folder_passes(root, role, command):
    assert on_bash(root, command, agent_type=role, **CODEX) == ("allow", "")


@pytest.mark.parametrize(
    ("role", "folder", "command"),
    [
        ("developer", "docs", "echo x > ../CONTEXT.md"),
        ("developer", "docs", "cd .. && sed -i s/a/b/ *.md"),
        ("developer", ".codex", "rm hooks.json"),
        ("developer", ".codex", "rm *.json"),
        ("developer", ".worktree", "rm -rf cart"),
        ("developer", ".git/thin-kernel", "echo > $PWD/drivers.json"),
        ("architect", ".worktree/cart", "echo x > ../../cart.py"),
        ("reviewer", "docs", "sed -i s/a/b/ a.md"),
    ],
)
def test_a_write_that_some_folder_would_forbid_must_say_its_folder(root, tmp_path, role, folder, command):
    def ruled(text):
        return on_bash(root, text, agent_type=role, **CODEX)

    (tmp_path / "scratch/inner/most").mkdir(parents=True)
    assert "after a `cd` to the absolute path" in ruled(command)[1]
    assert ruled(f"cd {tmp_path}/scratch/inner/most && {command}") == ("allow", "")
    decision, why = ruled(f"cd {root}/{folder} && {command}")
    assert (decision, "absolute path" in why) == ("deny", False)


def test_a_folder_that_the_host_does_state_is_believed(root):
    given = {"cmd": "echo x > CONTEXT.md", "workdir": "docs"}
    assert ruling(root, "exec_command", given, **CODEX) == ("allow", "")
