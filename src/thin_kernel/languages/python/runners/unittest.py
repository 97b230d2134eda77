"""unittest, and what builds on its text runner, such as Django's: a hook at Python's start wraps that runner."""

from thin_kernel.languages.python.runners.pytest import applies
from thin_kernel.languages.shared.events import read_events
from thin_kernel.languages.shared.runner import RunnerReport, Session

__all__ = ["IS_GENERIC", "applies", "listen", "read"]

IS_GENERIC = False


def listen(session: Session, env: dict[str, str]) -> None:
    """The tree's Python environment has installed the hook."""


def read(session: Session, output: str) -> list[RunnerReport]:
    return read_events(session, session.folder.glob("unittest-*.jsonl"))
