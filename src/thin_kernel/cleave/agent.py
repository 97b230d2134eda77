"""The user's agent program, given one prompt and heard to its end. The kernel calls no model itself."""

import json
import os
import shlex
import shutil
import time
from collections import deque
from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from pydantic import BaseModel

from thin_kernel.findings import cannot_judge, catalogue
from thin_kernel.hosts import HOSTS
from thin_kernel.hosts.stream import Stream
from thin_kernel.process.dialogue import Dialogue
from thin_kernel.process.scratch import scratch_folder
from thin_kernel.process.supervisor import Supervisor
from thin_kernel.records.brief import short_digest
from thin_kernel.tdd.progress import Progress
from thin_kernel.tdd.variables import for_project

_KEPT_LINES, _QUIET_SECONDS = 2000, 1.0


@dataclass(frozen=True)
class AgentReply:
    """This is what an agent said.

    `fault` says why it did not run to its end. A plain command's exit code is no fault: the proof decides.
    """

    text: str
    fault: str | None
    exit_code: int | None

    def json_with(self, key: str) -> dict[str, Any] | None:
        """Find the last JSON object that has this key, wherever it stands in the text."""
        decoder, text = json.JSONDecoder(), self.text[-200_000:]
        for at in reversed([at for at, character in enumerate(text) if character == "{"][-2000:]):
            try:
                value = decoder.raw_decode(text, at)[0]
            except (ValueError, RecursionError):
                continue
            if key in value:
                return dict(value)
        return None


class Agent(BaseModel):
    """This is the user's agent program.

    `host` names a known program. Without one, `command` is run by the shell, with the prompt on stdin.
    """

    host: str | None = None
    command: str | None = None
    arguments: list[str] = []
    timeout: float = 1800
    idle_timeout: float = 600

    def require(self) -> None:
        if bool(self.host) == bool(self.command):
            remedy = f"Give either `--agent {'|'.join(HOSTS)}` or `--command CMD`."
            raise cannot_judge(catalogue.USAGE, "This needs one agent program.", remedy)
        if self.host and not shutil.which(self.host):
            raise cannot_judge(
                catalogue.AGENT_MISSING, f"{self.host} is not on PATH.", "Install it, or name another agent."
            )

    def ask(
        self, prompt: str, folder: Path, model: str | None, progress: Progress, variables: Mapping[str, str]
    ) -> AgentReply:
        """Give the agent one prompt. The agent gets no GitHub token, and whatever it leaves running is ended."""
        stream = HOSTS[self.host].stream() if self.host else Stream()
        stream.begin(prompt)
        listener = _Listener(stream, progress, self)
        with (
            scratch_folder() as scratch,
            _supervisor_in(folder) as runs,
        ):
            env = {**for_project(os.environ, folder, scratch), "KERNEL_MODEL": model or "", **variables}
            ended = runs.converse(self._command_line(model), listener.talk, cwd=folder, env=env)
        fault = stream.error
        if ended.limit:
            limit = f"silent for {self.idle_timeout:g}" if listener.talk.fell_silent else f"past {self.timeout:g}"
            fault = f"it was {limit} seconds, and was killed"
        return AgentReply(stream.text or "\n".join(listener.lines), fault, ended.exit_code)

    def _command_line(self, model: str | None) -> str:
        if not self.host:
            return self.command or ""
        host, model_option = HOSTS[self.host], ["--model", model] if model else []
        return shlex.join([*host.headless_command, *model_option, *self.arguments, *host.trailing_arguments])


def end_orphans(folder: Path) -> None:
    """End any agent that a killed run left at work in this folder."""
    _supervisor_in(folder).close()


def _supervisor_in(folder: Path) -> Supervisor:
    return Supervisor.succeeding(short_digest(str(folder), 16))


class _Listener:
    """This reads an agent's stream.

    A line that is no event of the stream is shown as it is, so a broken stream degrades to its last line.
    """

    def __init__(self, stream: Stream, progress: Progress, agent: Agent) -> None:
        self._stream, self._progress, self._is_plain = stream, progress, not agent.host
        self._shown, self._shown_at = "", -_QUIET_SECONDS
        self.lines: deque[str] = deque(maxlen=_KEPT_LINES)
        self.talk = Dialogue(self._hear, agent.timeout, agent.idle_timeout, stream.unsent, stream.stays_open)

    def _hear(self, data: bytes) -> None:
        stream, line = self._stream, data.decode(errors="replace").rstrip()
        stream.unsent, is_event = b"", not self._is_plain
        try:
            stream.read(json.loads(line) if is_event else {})
        except (ValueError, LookupError, TypeError, AttributeError):
            is_event = False
        if line and not is_event:
            self.lines.append(line[-200_000:])
            stream.activity = line
        self.talk.unsent, self.talk.stays_open = self.talk.unsent + stream.unsent, stream.stays_open
        if stream.activity != self._shown and (is_event or time.monotonic() > self._shown_at + _QUIET_SECONDS):
            self._shown, self._shown_at = stream.activity, time.monotonic()
            self._progress(stream.activity[:120])
