"""The record for Codex."""

import json

from thin_kernel.hosts.command_hooks import with_hooks
from thin_kernel.hosts.model import TOOL_SECONDS, Host, Prompt, SettingsFile
from thin_kernel.hosts.stream import Event, Stream, describe_call

_SERVER = f"""
[mcp_servers.kernel]
command = "kernel"
args = ["mcp"]
tool_timeout_sec = {TOOL_SECONDS}
env_vars = ["GH_TOKEN", "GITHUB_TOKEN"]
"""


class CodexStream(Stream):
    def read(self, event: Event) -> None:
        """Update the state from one event. An item of the type `error` is only a warning."""
        item = event.get("item") or {}
        if item.get("type") == "agent_message":
            self.text = item["text"]
        elif item and item["type"] not in ("error", "reasoning"):
            self.activity = describe_call(item["type"], item)
        elif event["type"] == "turn.completed":
            self.error = None
        elif event["type"] == "turn.failed":
            self.error = event.get("error", {}).get("message", "error")


def _role_file(role: Prompt, only_reads: bool) -> tuple[str, str]:
    values = {"name": role.name, "description": role.description, "developer_instructions": role.body}
    return f"{role.name}.toml", "".join(f"{key} = {json.dumps(value)}\n" for key, value in values.items())


def _with_server(data: bytes) -> bytes:
    import tomllib

    if "kernel" in tomllib.loads(data.decode("utf-8-sig")).get("mcp_servers", {}):
        return data
    table = _SERVER if data else _SERVER.lstrip()
    if b"\r\n" in data:
        table = table.replace("\n", "\r\n")
    merged = data + table.encode()
    try:
        tomllib.loads(merged.decode("utf-8-sig"))
    except ValueError:
        raise ValueError("`mcp_servers` is an inline table; write each server as `[mcp_servers.NAME]`") from None
    return merged


HOST = Host(
    name="codex",
    folder=".codex",
    skills_folder=".agents/skills",
    commands_folder=None,
    role_file=_role_file,
    settings=(SettingsFile((".codex/hooks.json",), with_hooks), SettingsFile((".codex/config.toml",), _with_server)),
    hook_files=(".codex/hooks.json",),
    how_to_trust="Codex skips a hook until it is trusted. Have a person trust it under /hooks.",
    headless_command=("codex", "exec", "--json", "-s", "workspace-write"),
    trailing_arguments=("-",),
    stream=CodexStream,
)
