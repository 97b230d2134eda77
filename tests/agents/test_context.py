import json
import shlex

import pytest

from tests.support.flows import PASSES, Flows
from tests.support.hooks import event, on_bash
from tests.support.repo import kernel
from thin_kernel.agents.hook import answer

WORDS = "# Words\n\nA basket is what a shopper has chosen.\n"
READ = {"tool_name": "Read", "tool_input": {}}


def told(name, folder, **more):
    reply = answer(event(name, folder, **more))
    return reply and reply["hookSpecificOutput"]["additionalContext"]


def test_only_the_root_file_counts_however_it_is_saved(repo):
    repo.write({"docs/CONTEXT.md": "Other.\n"})
    assert kernel("context", repo.path / "docs")["text"] is None
    repo.write({"CONTEXT.md": WORDS})
    clean = kernel("context", repo.path / "docs")
    assert (clean["text"], clean["flow"], clean.finding_ids) == (WORDS, None, [])
    repo.write({"CONTEXT.md": WORDS.replace("\n", "\r\n").encode("utf-8-sig")})
    assert kernel("context", repo).json == clean.json
    repo.write({"CONTEXT.md": WORDS.encode("utf-16")})
    assert kernel("context", repo).finding_ids == ["context-invalid"]
    repo.write({"CONTEXT.md": WORDS + "\n- [ ] Build the basket\n"})
    assert kernel("context", repo).finding("context-not-terms")["line"] == 5


def test_each_agent_is_told_at_its_start_and_once_more_when_the_digest_changes(repo, tmp_path, monkeypatch):
    repo.write({"CONTEXT.md": WORDS})
    monkeypatch.setenv("CLAUDE_ENV_FILE", str(tmp_path / "env"))
    primary, subagent = told("SessionStart", repo.path), told("SubagentStart", repo.path, agent_id="a")
    assert [("A basket" in text, "kernel flow status" in text) for text in (primary, subagent)] == [
        (True, True),
        (True, False),
    ]
    assert (tmp_path / "env").read_text() == "export KERNEL_AGENT=s1\n"
    repo.write({"CONTEXT.md": WORDS})
    assert told("PreToolUse", repo.path, **READ) is None
    repo.write({"CONTEXT.md": WORDS + "A till takes payment.\n"})
    for who in ({}, {"agent_id": "a"}):
        assert "A till" in told("PreToolUse", repo.path, **READ, **who)
        assert told("UserPromptSubmit", repo.path, **who) is None


def test_a_long_context_leads_with_its_digest_and_path(repo):
    repo.write({"CONTEXT.md": WORDS * 1000})
    text = told("SessionStart", repo.path)
    assert len(text) <= 9000
    assert text.startswith(f"Digest {kernel('context', repo)['digest']} of {repo.path}/CONTEXT.md")


@pytest.fixture
def flows(hosted, github, monkeypatch):
    monkeypatch.setenv("GH_TOKEN", github.token("author"))
    return Flows(hosted)


def test_a_stopping_agent_is_told_the_next_step_until_three_change_nothing(flows, repo):
    def stop(session="s1"):
        return answer(event("Stop", repo.path) | {"session_id": session})

    flow = flows.draft(agent="s1")
    assert stop() is None, "it waits for a person"
    flows.says(flow, "/kernel confirm")
    assert f"Active Flow: #{flow} Discounts for large orders" in told("SessionStart", repo.path)
    assert stop("another") is None
    assert [stop()["reason"] for _ in range(3)] == [f"Flow #1 can go on. Run `kernel flow plan start {flow}`."] * 3
    assert ("paused" in stop()["systemMessage"], stop()) == (True, None)
    flows.must("flow plan start", agent="s1")
    assert "kernel flow plan submit" in stop()["reason"]
    assert json.loads((repo.path / ".git/thin-kernel/sessions/continuation-1").read_text()).keys() == {
        "flow",
        "status",
        "count",
    }


def test_an_agent_that_stops_to_wait_for_background_work_is_left_to_wait(flows, repo):
    def is_sent_on(*tasks):
        listed = [{"id": "b1", "status": "running", "description": "Work", **task} for task in tasks]
        return "reason" in (answer(event("Stop", repo.path, background_tasks=listed)) or {})

    flows.says(flows.draft(agent="s1"), "/kernel confirm")
    developer = {"type": "subagent", "agent_type": "developer"}
    server = {"type": "shell", "command": "cd ~/thin-kernel && npm run dev"}
    awaited = [developer, {"type": "workflow"}, {"type": "shell", "command": "cd a && kernel task submit 3"}]
    assert [is_sent_on(server, task) for task in awaited * 2] == [False] * 6
    # The waits have used up none of the three continuations.
    assert [is_sent_on(server), is_sent_on(developer | {"status": "completed"}), is_sent_on()] == [True] * 3


def test_a_flow_closes_with_the_guard_on(flows, repo, github, monkeypatch):
    unguarded, judged = flows.run, []

    def guarded(command, *args, role="", **options):
        line = f"KERNEL_ROLE={role} " * bool(role) + f"kernel {command} {shlex.join(map(str, args))}"
        judged.append(on_bash(repo.path, line, agent_type=role))
        return unguarded(command, *args, role=role, agent="s1")

    monkeypatch.setattr(flows, "run", guarded)
    flow = flows.planned()
    task = flows.task("Accept coupons")
    worktree = flows.develop(task, "coupons")
    judged.append(on_bash(worktree.path, "echo x > coupons.py; git add -A; git commit -m x", agent_type="developer"))
    flows.review(task, flows.submit(task, proven=True), PASSES)
    flows.must("task merge", task)
    judged.append(on_bash(repo.path, "git pull --ff-only"))
    flows.catch_up()
    flows.must("flow complete", "--holds", "1: seen", role="goal-verify")
    assert (set(judged), github.issues[flow].state) == ({("allow", "")}, "closed")
    assert answer(event("Stop", repo.path)) is None


def test_a_context_that_cannot_be_read_is_named_and_stops_no_call(repo):
    repo.write({"CONTEXT.md": WORDS})
    told("SessionStart", repo.path)
    repo.write({"CONTEXT.md": b"Caf\xe9\n"})
    assert "not UTF-8" in told("PreToolUse", repo.path, **READ)
    assert told("PreToolUse", repo.path, **READ) is None


def test_open_changes_come_with_their_progress(repo):
    repo.write({f"openspec/changes/{name}/tasks.md": "- [x] a\n- [ ] b\n" for name in ("add-tax", "archive/old")})
    assert kernel("context", repo)["changes"] == [{"name": "add-tax", "total": 2, "done": 1}]
    assert "add-tax (1 of 2 tasks)" in told("SessionStart", repo.path)
