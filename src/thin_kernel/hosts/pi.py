"""The record for pi."""

import json

from thin_kernel.hosts.model import Host, Prompt
from thin_kernel.hosts.stream import Event, Stream, describe_call


class PiStream(Stream):
    def begin(self, prompt: str) -> None:
        self.stays_open, self._will_continue = True, False
        self._send(id="prompt", type="prompt", message=prompt)

    def read(self, event: Event) -> None:
        kind = event["type"]
        if kind == "tool_execution_start":
            self.activity = describe_call(event["toolName"], event.get("args"))
        elif kind == "message_end" and event["message"]["role"] == "assistant":
            message = event["message"]
            self.text = "\n".join(block["text"] for block in message["content"] if block["type"] == "text") or self.text
            self.error = message.get("errorMessage", "error") if message.get("stopReason") == "error" else None
        elif kind == "extension_ui_request" and event["method"] in ("select", "confirm", "input", "editor"):
            self._send(id=event["id"], type="extension_ui_response", cancelled=True)
        else:
            self._detect_end(kind, event)

    def _detect_end(self, kind: str, event: Event) -> None:
        """Close stdin once pi has finished.

        Before 1.0 there is no `agent_settled`, so pi is asked for its state: it announces a retry before it answers.
        """
        if kind == "agent_end":
            self._will_continue = bool(event.get("willRetry"))
            self._send(id="settled", type="get_state")
        elif kind in ("auto_retry_start", "agent_start") or (kind == "compaction_start" and self.error):
            self._will_continue = True
        elif kind == "agent_settled" or (event.get("id") == "settled" and not self._will_continue):
            self.stays_open = False
        elif event.get("id") == "prompt" and not event["success"]:
            self.error, self.stays_open = event.get("error", "error"), False

    def _send(self, **command: object) -> None:
        self.unsent += json.dumps(command).encode() + b"\n"


def _role_file(role: Prompt, only_reads: bool) -> tuple[str, str]:
    return f"{role.name}.md", role.as_markdown(name=role.name)


HOST = Host(
    name="pi",
    folder=".pi",
    skills_folder=".agents/skills",
    commands_folder=".pi/prompts",
    role_file=_role_file,
    plugin=".pi/extensions/thin-kernel.ts",
    uses_mcp=False,
    how_to_trust="pi loads the extension once the project is trusted. Have a person trust it.",
    headless_command=("pi", "--mode", "rpc", "--no-session"),
    stream=PiStream,
)
