"""The record for OpenCode."""

import json

from thin_kernel.hosts.model import TOOL_SECONDS, Host, Prompt, SettingsFile
from thin_kernel.hosts.stream import Event, Stream, describe_call

_SETTINGS = ("opencode.jsonc", "opencode.json")


class OpenCodeStream(Stream):
    def read(self, event: Event) -> None:
        part = event.get("part") or {}
        if event["type"] == "tool_use":
            self.activity = describe_call(part["tool"], part.get("state", {}).get("input"))
        elif event["type"] == "text":
            self.text = part["text"]
        elif event["type"] == "step_finish":
            self.error = None if part["reason"] == "stop" else "it stopped before its last step, as at a rule that asks"
        elif event["type"] == "error":
            self.error = json.dumps(event.get("error"))


def _role_file(role: Prompt, only_reads: bool) -> tuple[str, str]:
    mode = "primary" if role.name == "orchestrator" else "subagent"
    permission = {"permission": {"edit": "deny"}} if only_reads else {}
    return f"{role.name}.md", role.as_markdown(mode=mode, **permission)


def _with_kernel(data: bytes) -> bytes:
    """Add the context, the tools, and a question before each edit of the context."""
    from thin_kernel.syntax.settings import JsonSettings

    file = JsonSettings(data)
    file.add(("$schema",), "https://opencode.ai/config.json")
    file.append(("instructions",), "CONTEXT.md")
    file.add(("mcp", "kernel"), {"type": "local", "command": ["kernel", "mcp"], "timeout": TOOL_SECONDS * 1000})
    for path in (("permission",), ("permission", "edit")):
        if isinstance(rule := file.get(*path), str):
            if rule != "allow":
                return file.data  # every edit is asked about, or denied, already
            file.replace(path, {"*": rule})
    # The last rule that matches decides, so these would loosen a denial.
    if "deny" not in (file.get("permission", "edit", "*"), file.get("permission", "*")):
        for pattern in ("CONTEXT.md", ".worktree/*/CONTEXT.md"):
            file.add(("permission", "edit", pattern), "ask")
    return file.data


HOST = Host(
    name="opencode",
    folder=".opencode",
    skills_folder=".agents/skills",
    commands_folder=".opencode/commands",
    role_file=_role_file,
    settings=(SettingsFile(_SETTINGS, _with_kernel),),
    hook_files=_SETTINGS,
    plugin=".opencode/plugins/thin-kernel.js",
    headless_command=("opencode", "run", "--format", "json"),
    stream=OpenCodeStream,
)
