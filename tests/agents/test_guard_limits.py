"""The guard rules on every call, however costly or odd, and denies what it cannot judge."""

import json
import os
import subprocess
import sys

import pytest

from tests.agents.large_commands import EXTREME, HONEST
from tests.support.hooks import as_process, event, on_bash, ruling
from tests.support.repo import SOURCE
from tests.support.tools import PROJECT, need
from thin_kernel.agents.hook import MAX_EVENT_BYTES

LONG_LINE = "$HOME, " * 300


def denial(done):
    output = json.loads(done.stdout)["hookSpecificOutput"]
    assert (done.returncode, output["permissionDecision"]) == (0, "deny")
    return output["permissionDecisionReason"]


@pytest.mark.parametrize("name", HONEST)
def test_a_large_honest_command_is_allowed(tmp_path, name):
    assert on_bash(tmp_path, HONEST[name](10)) == ("allow", "")


@pytest.mark.parametrize("name", HONEST)
def test_a_push_after_a_large_command_is_seen(tmp_path, name):
    assert "does not push" in on_bash(tmp_path, f"{HONEST[name](2)}\ngit push")[1]


@pytest.mark.parametrize(
    "command",
    [
        f"cat <<EOF\n{LONG_LINE}$(git push){LONG_LINE}\nEOF",
        f"cat <<EOF\n$(git -c a={'b' * 300} $EMPTY push)\nEOF",
        f"sh <<EOF\ngit -c a={'b' * 300}$HOME push\nEOF",
        f"echo '<<EOF'\ngit -c a={'b' * 300}$HOME push\nEOF",
        f"{HONEST['nested loops'](5)}; for c in ls 'git push'; do $c; done",
        f'f() {{ git "$V"; }}; V=status; f; {HONEST["nested loops"](5)}; V=push; f',
        f"f() {{ git push; }}; {'ls; ' * 1001}f",
        f"x='git push '; {'x=$x$x; ' * 40}$x",
        f"x='ls; git push; '; {'x=$x$x; ' * 40}eval \"$x\"",
    ],
    ids=lambda command: f"{command[:20]}...{command[-20:]}",
)
def test_no_saving_of_work_hides_a_push(tmp_path, command):
    assert on_bash(tmp_path, f"EMPTY=\n{command}")[0] == "deny"


@pytest.mark.parametrize(
    ("name", "reason"),
    [
        ("too long", "1,000,000 characters"),
        ("nested subshells", "nested too deeply"),
        ("shells that fan out", "nested too deeply"),
        ("loops over new values", "expands to more"),
        ("doubled arguments", "expands to more"),
        ("multiplied variable", "expands to more"),
        ("multiplied by braces", "expands to more"),
        ("multiplied by xargs", "expands to more"),
    ],
)
def test_a_command_past_a_limit_is_denied_with_the_reason(tmp_path, name, reason):
    decision, why = on_bash(tmp_path, EXTREME[name](10))
    assert (decision, reason in why) == ("deny", True)


@pytest.mark.parametrize(
    "path",
    ["~$USER/b", "~nosuchuser/b", "~a\0b", "a\0b", "$'~\\ud800'", "$'\\ud800'/*", "a" * 50_000, "a/" * 50_000 + "*"],
    ids=lambda path: ascii(path[:20]),
)
def test_an_odd_path_is_judged_like_any_other(repo, path):
    command = f"cp a {path}; echo > {path}; git -C {path} rm {path}; (cd {path} && rm a *)"
    assert on_bash(repo.path, command) == ("allow", "")


@pytest.mark.parametrize("path", ["~a\0b", "a\0b", "\ud800", "~\ud800/a", "a/" * 50_000], ids=lambda p: ascii(p[:9]))
def test_an_edit_tool_may_write_to_an_odd_path(repo, path):
    assert ruling(repo.path, "Write", {"file_path": path}) == ("allow", "")


def test_a_long_way_round_to_the_context_needs_consent(repo):
    assert ruling(repo.path, "Write", {"file_path": "a/../" * 5000 + "CONTEXT.md"})[0] == "ask"


def write(folder, size):
    return event("PreToolUse", folder, tool_name="Write", tool_input={"file_path": "a", "content": "a" * size})


def test_a_large_write_is_allowed(tmp_path):
    done = as_process(write(tmp_path, MAX_EVENT_BYTES - 1000))
    assert (done.returncode, done.stdout) == (0, "")


def test_a_call_past_the_size_limit_is_denied(tmp_path):
    assert "limit of 10 MB" in denial(as_process(write(tmp_path, MAX_EVENT_BYTES)))


@pytest.mark.parametrize(
    ("fault", "limit"),
    [
        ("os.abort()", ""),
        ("sum(itertools.repeat(1))", "watchdog.MAX_CPU_SECONDS = 0.1"),
        ("time.sleep(600)", "watchdog.MAX_WAITING_SECONDS = 0.2"),
        pytest.param(
            "bytes(10**9) and None", "", marks=pytest.mark.skipif(sys.platform != "linux", reason="Linux only")
        ),
    ],
)
def test_a_guard_that_crashes_or_runs_away_denies(tmp_path, fault, limit):
    program = f"""
import itertools, os, time
from thin_kernel.agents import hook, watchdog
from thin_kernel.agents.guard import calls
{limit}
calls.judge_call = lambda *_: {fault}
hook.main()
"""
    request = json.dumps(write(tmp_path, 1))
    done = subprocess.run([sys.executable, "-c", program], cwd=SOURCE, input=request, capture_output=True, text=True)
    assert "could not judge this call" in denial(done)


def test_a_plugin_denies_when_the_hook_never_answers(tmp_path):
    need("node")
    (tmp_path / "kernel").write_text("#!/bin/sh\nexec sleep 600\n")
    (tmp_path / "kernel").chmod(0o755)
    plugin = (PROJECT / "src/thin_kernel/agents/plugins/call.js").read_text().replace("_SECONDS = 20", "_SECONDS = 0.2")
    (tmp_path / "plugin.mjs").write_text(
        f'{plugin}console.log(JSON.stringify(hook({{hook_event_name: "PreToolUse"}})))'
    )
    env = os.environ | {"PATH": f"{tmp_path}:{os.environ['PATH']}"}
    reply = json.loads(subprocess.check_output(["node", "plugin.mjs"], cwd=tmp_path, env=env, timeout=60))
    assert reply["permissionDecision"] == "deny"
    assert "gave no answer" in reply["permissionDecisionReason"]
