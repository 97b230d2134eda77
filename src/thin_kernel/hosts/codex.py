"""The record for Codex."""

import json

from thin_kernel.hosts.codex_server import server_obstacles, with_server
from thin_kernel.hosts.command_hooks import with_hooks
from thin_kernel.hosts.model import Host, Prompt, SettingsFile
from thin_kernel.hosts.stream import Event, Stream, describe_call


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


HOST = Host(
    name="codex",
    folder=".codex",
    skills_folder=".agents/skills",
    commands_folder=None,
    role_file=_role_file,
    settings=(
        SettingsFile((".codex/hooks.json",), with_hooks),
        SettingsFile((".codex/config.toml",), with_server, server_obstacles),
    ),
    hook_files=(".codex/hooks.json",),
    how_to_trust="Codex skips a hook until it is trusted. Have a person trust it under /hooks.",
    headless_command=("codex", "exec", "--json", "-s", "workspace-write"),
    trailing_arguments=("-",),
    stream=CodexStream,
)
