"""The guard's entry point, which turns one tool call of any host into one ruling."""

import os
import re
from collections.abc import Iterator, Mapping
from typing import Any

from thin_kernel.agents.guard.files import judge_writes
from thin_kernel.agents.guard.git import WORKTREE
from thin_kernel.agents.guard.github import judge_tool
from thin_kernel.agents.guard.kernel import judge_kernel
from thin_kernel.agents.guard.ruling import Ruling, deny
from thin_kernel.agents.guard.shell import TOO_DEEP, judge_script
from thin_kernel.agents.tools import command_line, kernel_tool
from thin_kernel.roles import Caller
from thin_kernel.syntax.shell import Budget, Command, OverBudgetError

_SHELL_TOOLS = ("bash", "shell", "exec_command", "local_shell", "monitor", "powershell")
_EDIT_TOOLS = ("write", "edit", "multiedit", "notebookedit", "apply_patch", "patch")
_TOO_MUCH = deny(
    "This expands to more commands, words or files than the guard reads in one call.",
    "Split it up, or name a folder in place of its files.",
)


def judge_call(tool: str, arguments: Mapping[str, Any], folder: str, caller: Caller) -> Ruling | None:
    """Give the first denial, or else the first question. None lets the call through.

    The caller's role comes from the host, and not from anything that the agent says.
    """
    question = None
    try:
        for ruling in _rulings(tool, arguments, folder, caller):
            if ruling.decision == "deny":
                return ruling
            question = question or ruling
    except OverBudgetError:
        return _TOO_MUCH
    except RecursionError:
        return TOO_DEEP
    return question


def _rulings(tool: str, arguments: Mapping[str, Any], folder: str, caller: Caller) -> Iterator[Ruling]:
    if tool.lower() in _SHELL_TOOLS:
        text = arguments["command"] if "command" in arguments else arguments["cmd"]
        if isinstance(text, list):
            import shlex

            text = shlex.join(text)
        variables = {"SHELL": "sh", "GITHUB_API_URL": "https://api.github.com", "HOME": os.path.expanduser("~")}
        shell = Command([], variables, os.path.join(folder, _encodable(arguments.get("workdir") or "")))
        yield from judge_script(text, shell, caller, Budget())
    elif tool.lower() in _EDIT_TOOLS:
        paths = [arguments[key] for key in ("file_path", "filePath", "path", "notebook_path") if key in arguments]
        patch = "\n".join(str(arguments.get(key, "")) for key in ("command", "patchText", "input"))
        paths += re.findall(r"(?m)^\*\*\* (?:(?:Add|Update|Delete) File|Move to): (.*\S)", patch)
        yield from judge_writes(map(_encodable, paths), folder, caller, Budget())
    elif name := kernel_tool(tool):
        variables = {"KERNEL_ROLE": arguments.get("role") or ""}
        yield from judge_kernel(Command(["kernel", *command_line(name, arguments)], variables, folder), caller)
    elif tool == "EnterWorktree":
        yield WORKTREE
    else:
        yield from judge_tool(tool)


def _encodable(path: str) -> str:
    """Replace half a surrogate pair, which JSON can hold and a file's name cannot."""
    return path.encode(errors="replace").decode()
