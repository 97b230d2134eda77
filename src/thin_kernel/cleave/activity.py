"""What the children of a run are doing, for whoever watches it. None of this is stored."""

import time
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from typing import Protocol

from thin_kernel.render.cleave import ChildStatus


class RunProgress(Protocol):
    """This is told of a run's progress. A call gives a message about the run as a whole."""

    def __call__(self, message: str) -> None: ...

    def of_child(self, id: str, message: str) -> None:
        """Take a message about one child."""

    def watch(self, children: Callable[[], Sequence[ChildStatus]]) -> None:
        """Take a function that says how the children stand, which any thread may call."""


@dataclass
class Activity:
    """This is what a running child is doing. `tool` is its agent's latest call."""

    stage: str = "starting"
    tool: str = ""
    review_round: int = 0
    started: float = field(default_factory=time.monotonic)
