"""Each host's files: those that are generated whole, and the additions to its settings."""

import json
import tomllib
from collections.abc import Callable, Iterator
from pathlib import Path

from thin_kernel.agents.guard.files import READ_ONLY_ROLES
from thin_kernel.agents.library import Text, texts
from thin_kernel.agents.memory import CONTEXT
from thin_kernel.syntax.settings import JsonSettings

Merge = Callable[[bytes], bytes]
"""Adds to a settings file, or raises ValueError with why it cannot."""

_EVENTS = ("PreToolUse", "SessionStart", "SubagentStart", "UserPromptSubmit", "Stop")
_HOOK = "kernel hook"
_COMMANDS = {"claude": ".claude/commands", "opencode": ".opencode/commands", "pi": ".pi/prompts"}
_PLUGINS = {"opencode": ".opencode/plugins/thin-kernel.js", "pi": ".pi/extensions/thin-kernel.ts"}
_TOOL_SECONDS = 3600  # a checkpoint runs a test suite


def generated(host: str) -> Iterator[tuple[str, str]]:
    for skill in texts("skills"):
        folder = ".claude" if host == "claude" else ".agents"
        yield f"{folder}/skills/{skill.name}/SKILL.md", _markdown(skill, name=skill.name)
    for command in texts("commands"):
        if host in _COMMANDS:
            yield f"{_COMMANDS[host]}/{command.name}.md", _markdown(command)
        else:  # Codex has no commands of a project's own, and calls a skill as `$name`
            body = command.body.replace("$ARGUMENTS", "see their message.")
            yield (
                f".agents/skills/kernel-{command.name}/SKILL.md",
                _markdown(command._replace(body=body), name=f"kernel-{command.name}"),
            )
    for role in texts("roles"):
        yield f".{host}/agents/{role.name}.{'toml' if host == 'codex' else 'md'}", _role(host, role)
    if host in _PLUGINS:
        parts = (Path(__file__).parent / "plugins" / f"{name}.js" for name in ("call", host))
        yield _PLUGINS[host], "\n".join(part.read_text(encoding="utf-8") for part in parts)


def settings(host: str, root: Path) -> dict[str, Merge]:
    opencode = "opencode.jsonc" if (root / "opencode.jsonc").exists() else "opencode.json"
    merges: dict[str, dict[str, Merge]] = {
        "claude": {".claude/settings.json": _with_hooks, ".mcp.json": _with_server},
        "codex": {".codex/hooks.json": _with_hooks, ".codex/config.toml": _with_codex_server},
        "opencode": {opencode: _with_opencode},
    }
    return merges.get(host, {})


def _markdown(text: Text, **more: object) -> str:
    front = "".join(f"{key}: {json.dumps(value)}\n" for key, value in {**more, "description": text.description}.items())
    return f"---\n{front}---\n\n{text.body}\n"


def _role(host: str, role: Text) -> str:
    only_reads = role.name in READ_ONLY_ROLES
    if host == "codex":
        values = {"name": role.name, "description": role.description, "developer_instructions": role.body}
        return "".join(f"{key} = {json.dumps(value)}\n" for key, value in values.items())
    if host == "opencode":
        mode = "primary" if role.name == "orchestrator" else "subagent"
        return _markdown(role, mode=mode, **({"permission": {"edit": "deny"}} if only_reads else {}))
    tools = {"tools": "Read, Grep, Glob, Bash, mcp__kernel"} if only_reads and host == "claude" else {}
    return _markdown(role, name=role.name, **tools)


def _with_hooks(data: bytes) -> bytes:
    file = JsonSettings(data)
    for event in _EVENTS:
        # A person may have given the command a path. One behind a matcher does not see every call.
        groups = [group for group in file.get("hooks", event) or () if isinstance(group, dict)]
        if not any(_HOOK in json.dumps(group) and group.get("matcher", "") in ("", "*") for group in groups):
            file.append(("hooks", event), {"hooks": [{"type": "command", "command": _HOOK}]})
    return file.data


def _with_server(data: bytes) -> bytes:
    file = JsonSettings(data)
    file.add(("mcpServers", "kernel"), {"command": "kernel", "args": ["mcp"]})
    return file.data


def _with_codex_server(data: bytes) -> bytes:
    if "kernel" in tomllib.loads(data.decode("utf-8-sig")).get("mcp_servers", {}):
        return data
    table = f'\n[mcp_servers.kernel]\ncommand = "kernel"\nargs = ["mcp"]\ntool_timeout_sec = {_TOOL_SECONDS}\n'
    table += 'env_vars = ["GH_TOKEN", "GITHUB_TOKEN"]\n'
    merged = data + (table.replace("\n", "\r\n") if b"\r\n" in data else table if data else table.lstrip()).encode()
    try:
        tomllib.loads(merged.decode("utf-8-sig"))
    except ValueError:
        raise ValueError("`mcp_servers` is an inline table; write each server as `[mcp_servers.NAME]`") from None
    return merged


def _with_opencode(data: bytes) -> bytes:
    file = JsonSettings(data)
    file.add(("$schema",), "https://opencode.ai/config.json")
    file.append(("instructions",), CONTEXT)
    file.add(("mcp", "kernel"), {"type": "local", "command": ["kernel", "mcp"], "timeout": _TOOL_SECONDS * 1000})
    for path in (("permission",), ("permission", "edit")):
        if isinstance(rule := file.get(*path), str):
            if rule != "allow":
                return file.data  # every edit is asked about, or denied, already
            file.replace(path, {"*": rule})
    # The last rule that matches decides, so these would loosen a denial.
    if "deny" not in (file.get("permission", "edit", "*"), file.get("permission", "*")):
        for pattern in (CONTEXT, f".worktree/*/{CONTEXT}"):
            file.add(("permission", "edit", pattern), "ask")
    return file.data
