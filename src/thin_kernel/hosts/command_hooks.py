"""The format in which Claude Code and Codex are both told to run a command on each event."""

import json

_EVENTS = ("PreToolUse", "SessionStart", "SubagentStart", "UserPromptSubmit", "Stop")
HOOK = "kernel hook"


def with_hooks(data: bytes) -> bytes:
    """Add `kernel hook` to each event that does not run it yet."""
    from thin_kernel.syntax.settings import JsonSettings

    file = JsonSettings(data)
    for event in _EVENTS:
        # A person may have given the command a path. One behind a matcher does not see every call.
        groups = [group for group in file.get("hooks", event) or () if isinstance(group, dict)]
        if not any(HOOK in json.dumps(group) and group.get("matcher", "") in ("", "*") for group in groups):
            file.append(("hooks", event), {"hooks": [{"type": "command", "command": HOOK}]})
    return file.data
