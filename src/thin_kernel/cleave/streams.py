"""Each agent program's headless protocol: how it is started, and what its events mean."""

import json
from collections.abc import Mapping
from typing import Any

Event = Mapping[str, Any]


class Stream:
    """Of a plain command, which has no events. `error` is set when the program says that it could not go on."""

    words: tuple[str, ...] = ()
    last_words: tuple[str, ...] = ()

    def __init__(self) -> None:
        self.activity = self.text = ""
        self.error: str | None = None
        self.unsent, self.stays_open = b"", False

    def begin(self, prompt: str) -> None:
        self.unsent = prompt.encode(errors="replace")

    def hear(self, event: Event) -> None:
        pass


class Pi(Stream):
    words = ("pi", "--mode", "rpc", "--no-session")

    def begin(self, prompt: str) -> None:
        self.stays_open, self._goes_on = True, False
        self._send(id="prompt", type="prompt", message=prompt)

    def hear(self, event: Event) -> None:
        kind = event["type"]
        if kind == "tool_execution_start":
            self.activity = _call(event["toolName"], event.get("args"))
        elif kind == "message_end" and event["message"]["role"] == "assistant":
            message = event["message"]
            self.text = _texts(message["content"]) or self.text
            self.error = message.get("errorMessage", "error") if message.get("stopReason") == "error" else None
        elif kind == "extension_ui_request" and event["method"] in ("select", "confirm", "input", "editor"):
            self._send(id=event["id"], type="extension_ui_response", cancelled=True)
        else:
            self._follow_to_its_end(kind, event)

    def _follow_to_its_end(self, kind: str, event: Event) -> None:
        """Before 1.0 there is no `agent_settled`. A retry is announced before a question is answered, so one is put."""
        if kind == "agent_end":
            self._goes_on = bool(event.get("willRetry"))
            self._send(id="settled", type="get_state")
        elif kind in ("auto_retry_start", "agent_start") or (kind == "compaction_start" and self.error):
            self._goes_on = True
        elif kind == "agent_settled" or (event.get("id") == "settled" and not self._goes_on):
            self.stays_open = False
        elif event.get("id") == "prompt" and not event["success"]:
            self.error, self.stays_open = event.get("error", "error"), False

    def _send(self, **command: object) -> None:
        self.unsent += json.dumps(command).encode() + b"\n"


class Claude(Stream):
    words = ("claude", "-p", "--output-format", "stream-json", "--verbose", "--permission-mode", "acceptEdits")

    def hear(self, event: Event) -> None:
        if event["type"] == "assistant":
            for block in event["message"]["content"]:
                self.activity = (
                    _call(block["name"], block.get("input")) if block["type"] == "tool_use" else self.activity
                )
        elif event["type"] == "result":
            self.text = event.get("result") or ""
            failed = event.get("is_error") or event["subtype"] != "success"
            self.error = self.text or event["subtype"] if failed else None


class Codex(Stream):
    words = ("codex", "exec", "--json", "-s", "workspace-write")
    last_words = ("-",)

    def hear(self, event: Event) -> None:
        """An item of the type `error` is only a warning."""
        item = event.get("item") or {}
        if item.get("type") == "agent_message":
            self.text = item["text"]
        elif item and item["type"] not in ("error", "reasoning"):
            self.activity = _call(item["type"], item)
        elif event["type"] in ("turn.completed", "turn.failed"):
            self.error = None if event["type"] == "turn.completed" else event.get("error", {}).get("message", "error")


class OpenCode(Stream):
    words = ("opencode", "run", "--format", "json")

    def hear(self, event: Event) -> None:
        part = event.get("part") or {}
        if event["type"] == "tool_use":
            self.activity = _call(part["tool"], part.get("state", {}).get("input"))
        elif event["type"] == "text":
            self.text = part["text"]
        elif event["type"] == "step_finish":
            self.error = None if part["reason"] == "stop" else "it stopped before its last step, as at a rule that asks"
        elif event["type"] == "error":
            self.error = json.dumps(event.get("error"))


STREAMS = {"pi": Pi, "claude": Claude, "codex": Codex, "opencode": OpenCode}


def _call(tool: str, given: object) -> str:
    details = (
        (given.get(key) for key in ("command", "path", "file_path", "filePath")) if isinstance(given, dict) else ()
    )
    return f"{tool} {next(filter(None, details), '')}".strip()


def _texts(blocks: list[Event]) -> str:
    return "\n".join(block["text"] for block in blocks if block["type"] == "text")
