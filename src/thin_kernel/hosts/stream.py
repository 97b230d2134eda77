"""What the events of a headless agent program mean. Each host's module has a subclass for its own protocol."""

from collections.abc import Mapping
from typing import Any

Event = Mapping[str, Any]


class Stream:
    """This class reads a plain command, which has no events.

    `activity` is what the program is doing, and `text` its answer. `error` is set when it says that it could not go
    on. `unsent` is still to be written to its stdin, which is closed after that unless `stays_open`.
    """

    def __init__(self) -> None:
        self.activity = self.text = ""
        self.error: str | None = None
        self.unsent, self.stays_open = b"", False

    def begin(self, prompt: str) -> None:
        self.unsent = prompt.encode(errors="replace")

    def read(self, event: Event) -> None:
        """Update the state from one event that the program printed."""


def describe_call(tool: str, arguments: object) -> str:
    """Give a tool's name, with the command or the path that it was called with."""
    if not isinstance(arguments, dict):
        return tool.strip()
    details = (arguments.get(key) for key in ("command", "path", "file_path", "filePath"))
    return f"{tool} {next(filter(None, details), '')}".strip()
