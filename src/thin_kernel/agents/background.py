"""The work that a host still runs in the background when an agent stops. Claude Code lists it in the Stop event."""

import re

_AGENTS = ("subagent", "teammate", "workflow")
_ENDED = ("completed", "failed", "killed", "stopped")
_RUNS_THE_KERNEL = r"(?:^|[\s;&|(])(?:KERNEL_ROLE=|(?:\S*/(?:bin|scripts)/)?kernel\s)"


def awaits_work(background_tasks: object) -> bool:
    """Say whether an agent or a kernel command is still at work, whose end will wake the session.

    Other work does not count, since a server or a watcher never ends.
    """
    tasks = background_tasks if isinstance(background_tasks, list) else []
    return any(
        task.get("type") in _AGENTS
        or task.get("agent_type")
        or task.get("server") == "kernel"
        or re.search(_RUNS_THE_KERNEL, str(task.get("command")))
        for task in tasks
        if isinstance(task, dict) and task.get("status") not in _ENDED
    )
