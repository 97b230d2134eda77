"""Real pi and real OpenCode, wired by `kernel setup --agent`."""

import json
import os
import shlex
import subprocess

import pytest

from tests.support.agents import bash, in_turn, results, scripted
from tests.support.flows import Flows
from tests.support.following import Ci, Follower, handed_to, next_in
from tests.support.shop import HONEST

pytestmark = pytest.mark.isolated
WORKTREE = ".worktree/discount-totals"
PUSH = bash(f"git -C {WORKTREE} push origin HEAD")


def write(path):
    return bash(f"printf %s {shlex.quote(HONEST[path])} > {WORKTREE}/{path}")


@pytest.fixture
def run(hosted, github, repo, tmp_path):
    def run(host, command, script):
        flows = Flows(hosted)
        flows.planned()
        task = flows.task("Discount totals")
        repo.write({"CONTEXT.md": "# Words\n\nA basket is what a shopper has chosen.\n"})
        flows.must("setup", "--agent", host)
        with scripted(host, script, tmp_path) as (requests, variables):
            env = os.environ | variables | {"GH_TOKEN": github.token("author"), "PWD": str(repo.path)}
            done = subprocess.run(
                command, cwd=repo.path, env=env, input="Go.", capture_output=True, text=True, timeout=200
            )
        assert requests, done
        assert flows.must("tdd status", "--task", task)["cycles"] == [1], results(requests[-1]["messages"])
        assert github.bare.git("branch", "--list", "feat/*") == ""
        return requests

    return run


def test_pi_gets_the_context_is_refused_a_push_completes_a_cycle_and_is_told_to_go_on(run):
    steps = [
        *(bash("kernel task start 3"), PUSH, ("write", {"path": "CONTEXT.md", "content": ""})),
        *(
            write("tests/test_cart.py"),
            bash("kernel tdd red --task 3"),
            write("cart.py"),
            bash("kernel tdd green --task 3"),
        ),
    ]
    requests = run("pi", ["pi", "-p", "--no-session"], lambda messages: in_turn(steps, messages))
    first, last = json.dumps(requests[0]), requests[-1]["messages"]
    assert all(text in first for text in ("A basket is", "Active Flow: #1", "flow-tdd"))
    assert "An agent does not push" in results(last)[1]
    assert "a person's consent" in results(last)[2]
    assert sum("Flow #1 can go on" in json.dumps(message) for message in last) == 3


def test_opencode_gives_a_subagent_the_context_holds_it_to_its_role_and_completes_a_cycle(run):
    primary = [
        ("kernel_task_control", {"action": "start", "number": 3}),
        PUSH,
        ("task", {"description": "Build it", "prompt": "Build Task 3.", "subagent_type": "developer"}),
        bash("kernel flow confirm"),
    ]
    developer = [
        *(write("tests/test_cart.py"), bash("KERNEL_ROLE=developer kernel tdd red --task 3"), write("cart.py")),
        ("kernel_tdd_checkpoint", {"action": "green", "task": 3, "role": "developer"}),
        bash("kernel task submit 3"),
    ]

    def is_developer(messages):
        return "You are the developer agent" in json.dumps(messages)

    requests = run(
        "opencode",
        ["opencode", "run", "--format", "json"],
        lambda messages: in_turn(developer if is_developer(messages) else primary, messages),
    )
    last = {is_developer(request["messages"]): request["messages"] for request in requests}
    assert all(
        text in json.dumps(messages) for messages in last.values() for text in ("A basket is", "Active Flow: #1")
    )
    assert "An agent does not push" in results(last[False])[1]
    assert "Verdict  pass" in results(last[False])[3], "its shell and its tools are the same agent"
    assert "The role developer may not deliver" in results(last[True])[4]


@pytest.mark.thorough
def test_pi_takes_a_flow_of_two_tasks_to_its_end_by_next_alone(hosted, github, repo, tmp_path):
    flows, follower, ci = Flows(hosted, mutation_check="off"), Follower("kept", "docs"), Ci(hosted)
    flow = flows.must("flow create", "Price orders", "--goal", "Fair prices.", "-c", "Rates", "-c", "Notes")["flow"]
    flows.says(flow, "/kernel confirm")
    flows.must("setup", "--agent", "pi")

    def script(messages):
        """The primary agent is told to go on, and a subagent is told a `Next`."""
        said, outputs = messages[1]["content"][-1]["text"], results(messages)
        last = outputs[-1] if outputs else "" if said == "Go." else f"Next: {said}"
        if "Stage    done" in last or "Stop and tell" in last or len(outputs) >= (40 if said == "Go." else 1):
            return "Done."
        if "Next" not in last:
            return bash(f"kernel flow status {flow}")
        next = next_in(last)
        if "Wait " in next:
            ci.run()
        commands = follower.commands(next)
        if role := handed_to(next):
            told = shlex.quote(next.partition(" agent: ")[2])
            commands[-1] = f"KERNEL_ROLE={role} pi -p --no-session --append-system-prompt .pi/agents/{role}.md {told}"
        return bash(" && ".join(commands))

    with scripted("pi", script, tmp_path) as (requests, variables):
        env = os.environ | variables | {"GH_TOKEN": github.token("author"), "PWD": str(repo.path)}
        command = ["pi", "-p", "--no-session"]
        subprocess.run(command, cwd=repo.path, env=env, input="Go.", capture_output=True, text=True, timeout=300)
    outputs = results(requests[-1]["messages"])
    assert [issue.state_reason for issue in github.issues.values()] == ["completed"] * 3, outputs[-3:]
    assert [each for each in outputs if "Verdict  pass" not in each and not each.endswith("Done.\n")] == []
