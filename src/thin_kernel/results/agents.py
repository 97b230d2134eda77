"""The result of `context`."""

from collections.abc import Sequence
from dataclasses import dataclass

from thin_kernel.findings import Verdict


@dataclass(frozen=True)
class ActiveFlow:
    """The agent's Flow is at this stage, and `next` says how to move it on."""

    flow: int
    title: str
    url: str
    stage: str
    command: str | None
    next: str


@dataclass(frozen=True)
class OpenChange:
    """An OpenSpec change is open. Its counts are null when its task list cannot be read."""

    name: str
    total: int | None
    done: int | None


@dataclass(frozen=True)
class ContextResult(Verdict):
    """An agent is told this at its start. `digest` and `text` are null when there is no file at `path`."""

    path: str | None = None
    digest: str | None = None
    text: str | None = None
    flow: ActiveFlow | None = None
    changes: Sequence[OpenChange] | None = None
