"""The guard's entry point, which turns one tool call of any host into one ruling."""

import os
from collections.abc import Iterator, Mapping
from typing import Any

from thin_kernel.agents.arguments import OddFieldError, as_fields, paths_in, scripts_in, text_in
from thin_kernel.agents.guard.files import judge_writes
from thin_kernel.agents.guard.folders import unstated
from thin_kernel.agents.guard.git import NEW_WORKTREE
from thin_kernel.agents.guard.github import judge_tool
from thin_kernel.agents.guard.kernel import judge_kernel
from thin_kernel.agents.guard.ruling import Ruling, deny
from thin_kernel.agents.guard.shell import TOO_DEEP, judge_script
from thin_kernel.agents.tools import command_line, kernel_tool
from thin_kernel.roles import Caller
from thin_kernel.syntax.shell import Budget, Command, OverBudgetError

_SHELL_TOOLS = ("bash", "shell", "shell_command", "exec_command", "local_shell", "monitor", "powershell")
_EDIT_TOOLS = ("write", "edit", "multiedit", "notebookedit", "apply_patch", "patch")
_USUAL_VARIABLES = {
    "SHELL": "sh",
    "GITHUB_API_URL": "https://api.github.com",
    "GITHUB_GRAPHQL_URL": "https://api.github.com/graphql",
}
_TOO_MUCH = deny(
    "This expands to more commands, words or files than the guard reads in one call.",
    "Split it up, or name a folder in place of its files.",
)


def judge_call(tool: str, given: object, folder: str, caller: Caller, hides_workdir: bool) -> Ruling | None:
    """Give the first denial, or else the first question. None lets the call through.

    The caller's role comes from the host, and not from anything that the agent says. `hides_workdir` says that the
    host may run a shell command in another folder than `folder`, and not tell.
    """
    question = None
    try:
        for ruling in _rulings(tool, as_fields(given), folder, caller, hides_workdir):
            if ruling.decision == "deny":
                return ruling
            question = question or ruling
    except OddFieldError as error:
        return deny(f"The field `{error}` of this call holds no text.", "Send the call again, with a string there.")
    except OverBudgetError:
        return _TOO_MUCH
    except RecursionError:
        return TOO_DEEP
    return question


def _rulings(
    tool: str, arguments: Mapping[str, Any], folder: str, caller: Caller, hides_workdir: bool
) -> Iterator[Ruling]:
    if tool.lower() in _SHELL_TOOLS:
        variables = {**_USUAL_VARIABLES, "HOME": os.path.expanduser("~")}
        workdir = text_in(arguments, "workdir")
        start = unstated(folder) if hides_workdir and not workdir else os.path.join(folder, workdir)
        budget = Budget()
        for script in scripts_in(arguments):
            yield from judge_script(script, Command([], variables, start), caller, budget)
    elif tool.lower() in _EDIT_TOOLS:
        yield from judge_writes(paths_in(arguments), folder, caller, Budget())
    elif name := kernel_tool(tool):
        variables = {"KERNEL_ROLE": str(arguments.get("role") or "")}
        yield from judge_kernel(Command(["kernel", *command_line(name, arguments)], variables, folder), caller)
    elif tool == "EnterWorktree":
        yield NEW_WORKTREE
    else:
        yield from judge_tool(tool)
