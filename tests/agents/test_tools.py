"""The tools, through a real MCP client and a real `kernel mcp`."""

import asyncio
import inspect
import json
import os
import typing

from mcp import Client, StdioServerParameters

from tests.support.flows import Flows
from tests.support.hooks import ruling
from tests.support.repo import COMMAND, Repo
from tests.support.shop import HONEST
from thin_kernel.agents.tool_definitions import TOOLS
from thin_kernel.agents.tools import command_line
from thin_kernel.cli.main import kernel


def test_each_tool_does_what_its_command_does_and_a_refusal_brings_its_next_step(hosted, github, repo):
    flows = Flows(hosted)
    env = os.environ | {"GH_TOKEN": github.token("author")}

    async def story(client):
        async def passes(tool, **given):
            result = await client.call_tool(tool, given)
            assert not result.is_error, result
            return json.loads(result.content[0].text)

        async def refusal(tool, **given):
            result = await client.call_tool(tool, given)
            assert result.is_error
            return result.content[0].text

        assert [tool.name for tool in (await client.list_tools()).tools] == [tool.__name__ for tool in TOOLS]
        assert "pytest" in (await passes("setup_control", action="profile"))["profile"]["test command"]["value"]
        assert (await passes("release_control", action="plan"))["version"] == "0.1.0"
        assert (await passes("cleave_assess", directive="Fix a typo"))["decision"] == "execute"
        repo.write({"tasks.md": "## Coupons\n- [ ] Add them\n"})
        assert "This needs one agent program" in await refusal("cleave_run", directive="tasks.md")

        create = {"action": "create", "title": "--help with large orders", "goal": "-g", "criteria": ["--less"]}
        ruling(repo.path, "mcp__kernel__flow_control", create)
        assert (await passes("flow_control", **create))["criteria"] == ["--less"]
        assert flows.run("flow plan start", agent="another").finding_ids == ["flow-taken"]
        assert "Next: Stop and tell a person" in await refusal("flow_control", action="confirm")
        flows.says(1, "/kernel confirm")
        (repo.path / ".git/thin-kernel/drivers.json").unlink()
        flows.plan(1)
        flows.must("flow plan merge")

        drafts = json.dumps([{"title": "Discount totals", "criteria": ["Less"], "serves": [1]}])
        task = (await passes("task_control", action="create", tasks=drafts))["task"]
        assert "role-denied" in await refusal("task_control", action="start", number=task, role="developer")
        assert "No such option" in await refusal("task_control", action="start", number=task, notes="x")
        Repo((await passes("task_control", action="start", number=task))["worktree"]).write(HONEST)
        assert "Next: Write a test of each" in await refusal("tdd_checkpoint", action="green", task=task, kept=[1])
        red = await passes("tdd_checkpoint", action="red", task=task, criteria=[1], role="developer")
        assert red["kind"] == "assertion"

    async def connected():
        async with Client(
            StdioServerParameters(command=COMMAND[0], args=[*COMMAND[1:], "mcp"], env=env, cwd=repo.path)
        ) as client:
            await story(client)

    asyncio.run(connected())


def test_each_action_is_a_command_and_each_argument_is_taken_by_one():
    for tool in TOOLS:
        taken = {"action", "role"}
        for action in typing.get_args(tool.__annotations__.get("action")) or [None]:
            command = kernel
            for word in command_line(tool.__name__, {"action": action})[:-1]:
                command = command.commands[word]
            taken |= {
                name.strip("-").replace("-", "_") for param in command.params for name in (param.name, *param.opts)
            }
        assert {name.replace("criteria", "criterion") for name in inspect.signature(tool).parameters} <= taken
