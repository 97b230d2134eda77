"""One tool call of any host, to one ruling."""

import os
import re
from collections.abc import Iterator, Mapping
from typing import Any

from thin_kernel.agents.guard.files import judge_write
from thin_kernel.agents.guard.git import WORKTREE
from thin_kernel.agents.guard.github import judge_tool
from thin_kernel.agents.guard.kernel import judge_kernel
from thin_kernel.agents.guard.ruling import Agent, Ruling
from thin_kernel.agents.guard.shell import judge_script
from thin_kernel.agents.tools import command_line, kernel_tool
from thin_kernel.syntax.bash import Command

_SHELL_TOOLS = ("bash", "shell", "exec_command", "local_shell", "monitor", "powershell")
_EDIT_TOOLS = ("write", "edit", "multiedit", "notebookedit", "apply_patch", "patch")


def judge_call(tool: str, given: Mapping[str, Any], folder: str, agent: Agent) -> Ruling | None:
    """None lets it through. A denial comes before a question."""
    return max(_rulings(tool, given, folder, agent), key=lambda ruling: ruling.decision == "deny", default=None)


def _rulings(tool: str, given: Mapping[str, Any], folder: str, agent: Agent) -> Iterator[Ruling]:
    if tool.lower() in _SHELL_TOOLS:
        text = given["command"] if "command" in given else given["cmd"]
        if isinstance(text, list):
            import shlex

            text = shlex.join(text)
        known = {"SHELL": "sh", "GITHUB_API_URL": "https://api.github.com", "HOME": os.path.expanduser("~")}
        yield from judge_script(text, Command([], known, os.path.join(folder, given.get("workdir") or "")), agent)
    elif tool.lower() in _EDIT_TOOLS:
        named = [given[key] for key in ("file_path", "filePath", "path", "notebook_path") if key in given]
        patch = "\n".join(str(given.get(key, "")) for key in ("command", "patchText", "input"))
        for path in named + re.findall(r"(?m)^\*\*\* (?:(?:Add|Update|Delete) File|Move to): (.*\S)", patch):
            yield from judge_write(path, folder, agent)
    elif name := kernel_tool(tool):
        variables = {"KERNEL_ROLE": given.get("role") or ""}
        yield from judge_kernel(Command(["kernel", *command_line(name, given)], variables, folder), agent)
    elif tool == "EnterWorktree":
        yield WORKTREE
    else:
        yield from judge_tool(tool)
