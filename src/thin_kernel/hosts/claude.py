"""The record for Claude Code."""

from collections.abc import Iterator

from thin_kernel.hosts.command_hooks import with_hooks
from thin_kernel.hosts.model import Host, Prompt, SettingsFile
from thin_kernel.hosts.stream import Event, Stream, describe_call


class ClaudeStream(Stream):
    def read(self, event: Event) -> None:
        if event["type"] == "assistant":
            for block in event["message"]["content"]:
                if block["type"] == "tool_use":
                    self.activity = describe_call(block["name"], block.get("input"))
        elif event["type"] == "result":
            self.text = event.get("result") or ""
            has_failed = event.get("is_error") or event["subtype"] != "success"
            self.error = (self.text or event["subtype"]) if has_failed else None


def _role_file(role: Prompt, only_reads: bool) -> tuple[str, str]:
    tools = {"tools": "Read, Grep, Glob, Bash, mcp__kernel"} if only_reads else {}
    return f"{role.name}.md", role.as_markdown(name=role.name, **tools)


def _with_server(data: bytes) -> bytes:
    from thin_kernel.syntax.settings import JsonSettings

    file = JsonSettings(data)
    file.add(("mcpServers", "kernel"), {"command": "kernel", "args": ["mcp"]})
    return file.data


def _disabled_hooks(data: bytes) -> Iterator[tuple[str, str]]:
    from thin_kernel.syntax.settings import JsonSettings

    if JsonSettings(data).get("disableAllHooks"):
        yield "`disableAllHooks` keeps the guard off.", "Take it out."


def _other_server(data: bytes) -> Iterator[tuple[str, str]]:
    from thin_kernel.syntax.settings import JsonSettings

    file = JsonSettings(data)
    server = file.get("mcpServers", "kernel")
    if server and "mcp" not in (file.get("mcpServers", "kernel", "args") or ()):
        message = f"Another server is called kernel in .mcp.json, so the tools are missing: {str(server)[:100]}"
        yield message, "Rename it, and run this again."


HOST = Host(
    name="claude",
    folder=".claude",
    skills_folder=".claude/skills",
    commands_folder=".claude/commands",
    role_file=_role_file,
    settings=(
        SettingsFile((".claude/settings.json",), with_hooks, _disabled_hooks),
        SettingsFile((".mcp.json",), _with_server, _other_server),
    ),
    hook_files=(".claude/settings.json", ".claude/settings.local.json"),
    headless_command=(
        "claude",
        "-p",
        "--output-format",
        "stream-json",
        "--verbose",
        "--permission-mode",
        "acceptEdits",
    ),
    stream=ClaudeStream,
)
