"""`kernel hook`: a host's event on stdin, and the answer on stdout. Allowing a call loads little and asks no server."""

import json
import os
import sys
from typing import Any, NoReturn

from thin_kernel.agents.memory import CONTEXT, Memory, root_of
from thin_kernel.roles import PRIMARY, ROLES, Caller

Reply = dict[str, Any] | None
_TOOL_USE = "PreToolUse"


def main() -> NoReturn:
    """A host lets the call through when a hook crashes, so each fault is turned into a denial."""
    name = _TOOL_USE
    try:
        event = json.load(sys.stdin.buffer)
        name = event["hook_event_name"]
        reply = answer(event)
    except BaseException as error:
        fault = f"Thin Kernel: the hook failed ({type(error).__name__}: {error})."
        print(fault, file=sys.stderr)
        reply = _ruled("deny", f"{fault} Next: Try it another way, or tell a person.") if name == _TOOL_USE else None
    if reply:
        print(json.dumps(reply))
    sys.exit(0)


def answer(event: dict[str, Any]) -> Reply:
    name, folder = event["hook_event_name"], os.path.abspath(event.get("cwd") or ".")
    # A host with no subagents gives a role to the whole process.
    role = event.get("agent_type") if event.get("agent_type") in ROLES else Caller.from_environment().role
    caller, root = Caller(role, os.environ.get("KERNEL_AGENT") or str(event.get("session_id") or "")), root_of(folder)
    if name == _TOOL_USE and (reply := _guard(event, folder, caller, root)):
        return reply
    if root is None:
        return None
    if name == "Stop" and role == PRIMARY:
        from thin_kernel.agents.continuation import on_stop

        return on_stop(root, caller)
    if name == "SessionStart" and (variables := os.environ.get("CLAUDE_ENV_FILE")):
        import shlex

        with open(variables, "a", encoding="utf-8") as file:
            file.write(f"export KERNEL_AGENT={shlex.quote(caller.agent)}\n")
    text = _context(event, root, caller)
    return {"hookSpecificOutput": {"hookEventName": name, "additionalContext": text}} if text else None


def _guard(event: dict[str, Any], folder: str, caller: Caller, root: str | None) -> Reply:
    from thin_kernel.agents.guard.calls import judge_call
    from thin_kernel.agents.guard.ruling import Agent
    from thin_kernel.agents.tools import kernel_tool

    ruling = judge_call(event["tool_name"], event["tool_input"], folder, Agent(*caller))
    if root and (tool := kernel_tool(event["tool_name"])) and not (ruling and ruling.decision == "deny"):
        Memory(root).put(f"caller-{tool}", caller.agent)  # MCP does not tell the server which session calls
    if ruling and ruling.decision == "ask" and "turn_id" in event:  # Codex's, which is not known to ask
        return _ruled("deny", f"{ruling.reason} Next: Stop and tell a person, who does it themselves.")
    return _ruled(*ruling) if ruling else None


def _context(event: dict[str, Any], root: str, caller: Caller) -> str | None:
    """At a start, and then whenever the digest is not the one that this agent was given."""
    memory, key = Memory(root), f"context-{caller.agent}-{event.get('agent_id') or ''}"
    is_start = event["hook_event_name"] in ("SessionStart", "SubagentStart")
    known_stamp, _, known_digest = memory.get(key).partition(" ")
    path = os.path.join(root, CONTEXT)
    stamp = f"{(found := os.stat(path)).st_mtime_ns}-{found.st_size}" if os.path.exists(path) else "none"
    if not is_start and (known_stamp in ("", stamp) or event["hook_event_name"] not in (_TOOL_USE, "UserPromptSubmit")):
        return None
    from thin_kernel.agents.context import briefing

    is_primary = event["hook_event_name"] == "SessionStart" and caller.role == PRIMARY
    digest, text = briefing(
        root, caller, is_start=is_start, is_primary=is_primary, has_text=bool(event.get("has_context"))
    )
    memory.put(key, f"{stamp} {digest}")
    return text if is_start or digest != known_digest else None


def _ruled(decision: str, reason: str) -> Reply:
    ruling = {"hookEventName": _TOOL_USE, "permissionDecision": decision, "permissionDecisionReason": reason}
    return {"hookSpecificOutput": ruling}
