"""`kernel hook`, called as a host calls it."""

import json
import subprocess

from tests.support.repo import COMMAND
from thin_kernel.agents.hook import answer


def event(name, folder, **more):
    return {"session_id": "s1", "cwd": str(folder), "hook_event_name": name, **more}


def ruling(folder, tool, given, **more):
    """The decision and its reason."""
    reply = answer(event("PreToolUse", folder, tool_name=tool, tool_input=given, **more)) or {"hookSpecificOutput": {}}
    output = reply["hookSpecificOutput"]
    return output.get("permissionDecision", "allow"), output.get("permissionDecisionReason", "")


def on_bash(folder, command, **more):
    return ruling(folder, "Bash", {"command": command}, **more)


def as_process(payload, *options):
    text = payload if isinstance(payload, str) else json.dumps(payload)
    return subprocess.run([COMMAND[0], *options, *COMMAND[1:], "hook"], input=text, capture_output=True, text=True)
