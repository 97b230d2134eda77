"""Claude Code, Codex and OpenCode, as programs that print streams written from each one's description."""

import json
import os

import pytest

from thin_kernel.cleave.agent import Agent

SAID = "Done\u2028now."
CLAUDE = [
    {"type": "assistant", "message": {"content": [{"type": "tool_use", "name": "Bash", "input": {"command": "ls"}}]}}
]
CODEX = [
    {"type": "item.completed", "item": {"type": "error", "message": "A warning"}},
    {"type": "item.started", "item": {"type": "Bash", "command": "ls"}},
    {"type": "item.completed", "item": {"type": "agent_message", "text": SAID}},
]
OPENCODE = [
    {"type": "tool_use", "part": {"tool": "Bash", "state": {"input": {"command": "ls"}}}},
    {"type": "step_finish", "part": {"reason": "tool-calls"}},
]
PI = [{"type": "tool_execution_start", "toolName": "Bash", "args": {"command": "ls"}}]


def pi_says(reason):
    message = {"role": "assistant", "content": [{"type": "text", "text": SAID}], "stopReason": reason}
    return [{"type": "message_end", "message": message}, {"type": "agent_end"}]


def ask(host, events, folder, monkeypatch, prompt="Build it."):
    lines = (each if isinstance(each, str) else json.dumps(each, ensure_ascii=False) for each in events)
    (folder / "stream").write_text("\n".join(lines) + "\n")
    (folder / host).write_text('#!/bin/sh\necho "$@" > arguments; cat stream; cat > prompt\n')
    (folder / host).chmod(0o755)
    monkeypatch.setenv("PATH", f"{folder}:{os.environ['PATH']}")
    shown = []
    return Agent(host=host, idle_timeout=20).ask(prompt, folder, "m", shown.append, {}), shown


@pytest.mark.parametrize(
    ("host", "events", "fails"),
    [
        ("claude", [*CLAUDE, {"type": "result", "subtype": "success", "is_error": False, "result": SAID}], False),
        ("claude", [*CLAUDE, {"type": "result", "subtype": "success", "is_error": True, "result": "API"}], True),
        ("codex", [*CODEX, {"type": "turn.completed"}], False),
        ("codex", [*CODEX, {"type": "turn.failed", "error": {"message": "API"}}], True),
        (
            "opencode",
            [*OPENCODE, {"type": "text", "part": {"text": SAID}}, {"type": "step_finish", "part": {"reason": "stop"}}],
            False,
        ),
        ("opencode", OPENCODE, True),
        (
            "pi",
            [*PI, *pi_says("error"), {"type": "auto_retry_start"}, *pi_says("stop"), {"type": "agent_settled"}],
            False,
        ),
        ("pi", [*PI, *pi_says("error"), {"type": "agent_settled"}], True),
    ],
)
def test_the_end_event_decides_and_not_the_exit_code(host, events, fails, tmp_path, monkeypatch):
    answer, shown = ask(host, events, tmp_path, monkeypatch, "Build it. " * 50_000)
    assert (answer.exit_code, bool(answer.fault), shown) == (0, fails, ["Bash ls"])
    assert fails or answer.text == SAID
    assert "--model m" in (tmp_path / "arguments").read_text()
    assert (tmp_path / "prompt").read_text().count("Build it.") == 50_000


def test_a_broken_stream_degrades_to_its_last_line(tmp_path, monkeypatch):
    answer, shown = ask("claude", ['{"type": "assist', "[]", '{"type": "assistant"}', "Killed"], tmp_path, monkeypatch)
    assert (answer.fault, answer.text.splitlines()[-1], shown[0]) == (None, "Killed", '{"type": "assist')
