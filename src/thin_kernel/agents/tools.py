"""The MCP tools as command lines. The server runs those, and the guard judges them."""

from collections.abc import Mapping
from typing import Any

_GROUPS = {
    "setup_control": "",
    "flow_control": "flow",
    "task_control": "task",
    "tdd_checkpoint": "tdd",
    "release_control": "release",
    "cleave_assess": "assess",
    "cleave_run": "cleave",
}
_OPERANDS = ("number", "title", "tag", "directive")
_FLAGS = {"criteria": "criterion"}


def kernel_tool(name: str) -> str | None:
    """Say which of the kernel's tools a host's name for a tool means. Each host adds a prefix in its own way."""
    return next((tool for tool in _GROUPS if name.endswith(tool) and "kernel" in name), None)


def command_line(tool: str, arguments: Mapping[str, Any]) -> list[str]:
    """Give the arguments of `kernel` for a call of a tool. Text stays a value, whatever it starts with."""
    words = [*_GROUPS[tool].split(), *str(arguments.get("action") or "").split("_")]
    stated = {name: value for name, value in arguments.items() if name not in ("action", "role") and value is not None}
    for name, value in stated.items():
        flag = f"--{_FLAGS.get(name, name).replace('_', '-')}"
        if value is True:
            words.append(flag)
        elif value is not False and name not in _OPERANDS:
            words += [f"{flag}={each}" for each in (value if isinstance(value, list) else [value])]
    return [*filter(None, words), "--", *(str(stated[name]) for name in _OPERANDS if name in stated)]
