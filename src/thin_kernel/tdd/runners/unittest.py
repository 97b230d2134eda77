"""unittest, and what builds on its text runner, such as Django's: a hook at Python's start wraps that runner."""

from thin_kernel.tdd.runners.events import read_events
from thin_kernel.tdd.runners.interface import Report, Session
from thin_kernel.tdd.runners.pytest import applies

__all__ = ["applies", "listen", "read"]


def listen(session: Session, env: dict[str, str]) -> None:
    """The tree's Python environment has installed the hook."""


def read(session: Session, output: str) -> Report | None:
    return read_events(session, session.folder.glob("unittest-*.jsonl"))
