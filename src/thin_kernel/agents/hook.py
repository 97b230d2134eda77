"""`kernel hook`: a host's event on stdin, and the answer on stdout. Allowing a call loads little and asks no server."""

import json
import os
import sys
from collections.abc import Callable
from contextlib import AbstractContextManager, nullcontext
from typing import Any, NoReturn

from thin_kernel.agents.arguments import encodable, text_in
from thin_kernel.agents.sessions import CONTEXT, SessionStore, root_of
from thin_kernel.agents.watchdog import MAX_CPU_SECONDS, MAX_MEGABYTES, hard_limits, run_in_fork
from thin_kernel.roles import PRIMARY, ROLES, Caller

Reply = dict[str, Any] | None
MAX_EVENT_BYTES = 10_000_000
_TOOL_USE = "PreToolUse"
_TOO_COSTLY = (
    f"Thin Kernel: The guard could not judge this call within {MAX_CPU_SECONDS} s and {MAX_MEGABYTES} MB. "
    "Next: Split it up, or put long text in a file with the host's own tool."
)
_NAMELESS = "Thin Kernel: The host did not say which tool this call is for. Next: Stop and tell a person."
_TOO_LARGE = (
    f"Thin Kernel: The call is over the guard's limit of {MAX_EVENT_BYTES // 10**6} MB. Next: Send it in smaller parts."
)


def main() -> NoReturn:
    """Answer the event on stdin. A host lets the call through when a hook fails, so each fault becomes a denial."""
    try:
        request = sys.stdin.buffer.read(MAX_EVENT_BYTES + 1)
        while sys.stdin.buffer.read(2**16):  # a host may take a broken pipe for a failed hook
            pass
        if len(request) > MAX_EVENT_BYTES:
            _print(_permission("deny", _TOO_LARGE))
        elif run_in_fork(lambda: _print(_answer_or_deny(request))) != 0:
            _print(_permission("deny", _TOO_COSTLY))
    except BaseException as error:
        _print(_fault(_TOOL_USE, error))
    sys.exit(0)


def answer(event: dict[str, Any], limits: Callable[[], AbstractContextManager[None]] = nullcontext) -> Reply:
    """Give the reply to an event, or None for no reply. The guard rules on a tool call inside `limits`."""
    name, folder = event["hook_event_name"], os.path.abspath(text_in(event, "cwd").replace("\0", "") or ".")
    # A host with no subagents gives a role to the whole process.
    role = stated if (stated := text_in(event, "agent_type")) in ROLES else Caller.from_environment().role
    session = os.environ.get("KERNEL_AGENT") or encodable(str(event.get("session_id") or ""))
    caller, root = Caller(role, session), root_of(folder)
    if name == _TOOL_USE:
        with limits():
            if reply := _guard(event, folder, caller, root):
                return reply
    if root is None:
        return None
    if name == "Stop" and role == PRIMARY:
        from thin_kernel.agents.background import awaits_work

        if awaits_work(event.get("background_tasks")):
            return None
        from thin_kernel.agents.continuation import on_stop

        return on_stop(root, caller)
    if name == "SessionStart" and (variables := os.environ.get("CLAUDE_ENV_FILE")):
        import shlex

        with open(variables, "a", encoding="utf-8") as file:
            file.write(f"export KERNEL_AGENT={shlex.quote(caller.agent)}\n")
    text = _context(event, root, caller)
    return {"hookSpecificOutput": {"hookEventName": name, "additionalContext": text}} if text else None


def _answer_or_deny(request: bytes) -> Reply:
    name = _TOOL_USE
    try:
        with hard_limits():
            event = json.loads(request)
        name = event["hook_event_name"] = text_in(event, "hook_event_name") or _TOOL_USE
        return answer(event, hard_limits)
    except BaseException as error:
        return _fault(name, error)


def _fault(event_name: str, error: BaseException) -> Reply:
    """Report a fault of the hook. It denies a tool call, and leaves any other event unanswered."""
    fault = f"Thin Kernel: the hook failed ({type(error).__name__}: {str(error)[:500]})."
    print(fault, file=sys.stderr)
    if event_name != _TOOL_USE:
        return None
    if isinstance(error, MemoryError):
        return _permission("deny", _TOO_COSTLY)
    return _permission("deny", f"{fault} Next: Try it another way, or tell a person.")


def _guard(event: dict[str, Any], folder: str, caller: Caller, root: str | None) -> Reply:
    from thin_kernel.agents.guard.calls import judge_call
    from thin_kernel.agents.tools import kernel_tool

    name = text_in(event, "tool_name")
    if not name:
        return _permission("deny", _NAMELESS)
    is_codex = "turn_id" in event  # no other host sends it. Codex is not known to ask, and drops a command's `workdir`
    ruling = judge_call(name, event.get("tool_input"), folder, caller, is_codex)
    if root and (tool := kernel_tool(name)) and not (ruling and ruling.decision == "deny"):
        SessionStore(root).put(f"caller-{tool}", caller.agent)  # MCP does not tell the server which session calls
    if ruling is None:
        return None
    reason = ruling.reason_for(caller.role)
    if ruling.decision == "ask" and is_codex:
        return _permission("deny", f"{reason} Next: Stop and tell a person, who does it themselves.")
    return _permission(ruling.decision, reason)


def _context(event: dict[str, Any], root: str, caller: Caller) -> str | None:
    """Give the briefing at an agent's start, and again whenever the digest is not the one that it was given."""
    store, key = SessionStore(root), f"context-{caller.agent}-{event.get('agent_id') or ''}"
    is_start = event["hook_event_name"] in ("SessionStart", "SubagentStart")
    known_stamp, _, known_digest = store.get(key).partition(" ")
    path = os.path.join(root, CONTEXT)
    stamp = f"{(found := os.stat(path)).st_mtime_ns}-{found.st_size}" if os.path.exists(path) else "none"
    if not is_start and (known_stamp in ("", stamp) or event["hook_event_name"] not in (_TOOL_USE, "UserPromptSubmit")):
        return None
    from thin_kernel.agents.context import briefing

    is_primary = event["hook_event_name"] == "SessionStart" and caller.role == PRIMARY
    digest, text = briefing(
        root, caller, is_start=is_start, is_primary=is_primary, has_text=bool(event.get("has_context"))
    )
    store.put(key, f"{stamp} {digest}")
    return text if is_start or digest != known_digest else None


def _permission(decision: str, reason: str) -> Reply:
    ruling = {"hookEventName": _TOOL_USE, "permissionDecision": decision, "permissionDecisionReason": reason}
    return {"hookSpecificOutput": ruling}


def _print(reply: Reply) -> None:
    if reply:
        print(json.dumps(reply))
