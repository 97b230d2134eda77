"""Running every trial side by side. A trial is a generator that yields whenever it has to wait for GitHub."""

import time
from collections.abc import Callable, Generator, Mapping
from dataclasses import dataclass, field
from typing import Literal, NamedTuple, TypeVar

from thin_kernel.findings import Refusal

POLL_SECONDS = 8
Value = TypeVar("Value")
Waiting = Generator[None, None, Value]
Trial = Waiting[str]  # it returns what it saw


class Failed(Exception):
    """The point does not hold. The message says what was seen."""


class NotTried(Exception):
    """The point cannot be tried here. The message says what it needs."""


class Row(NamedTuple):
    result: Literal["ok", "failed", "not tried"]
    seen: str


def expect(holds: object, otherwise: str) -> None:
    if not holds:
        raise Failed(otherwise)


@dataclass
class Trials:
    """`deadline` is a time of `time.monotonic`. `rows` has a row for each point whose trial has ended."""

    deadline: float
    rows: dict[str, Row] = field(default_factory=dict)

    def run(self, trials: Mapping[str, Trial], on_end: Callable[[str, Row], None]) -> None:
        while True:
            for point, trial in trials.items():
                if point not in self.rows and (row := _advance(trial)):
                    self.rows[point] = row
                    on_end(point, row)
            if len(self.rows) == len(trials):
                return
            self.pause()

    def pause(self) -> None:
        time.sleep(max(0, min(POLL_SECONDS, self.deadline - time.monotonic())))

    def until(self, awaited: str, look: Callable[[], Value | None]) -> Waiting[Value]:
        while not (found := look()):
            expect(time.monotonic() < self.deadline, f"The deadline passed while waiting for {awaited}.")
            yield
        return found

    def after(self, point: str, *, must_hold: bool = True) -> Waiting[None]:
        while point not in self.rows:
            yield
        if must_hold and self.rows[point].result != "ok":
            raise NotTried(f"Needs the row {point} to be ok.")


def _advance(trial: Trial) -> Row | None:
    try:
        next(trial)
    except StopIteration as end:
        return Row("ok", end.value)
    except NotTried as lack:
        return Row("not tried", str(lack))
    except Failed as failure:
        return Row("failed", str(failure))
    except Refusal as refusal:
        return Row("failed", f"{refusal} {refusal.finding.output or ''}")
    except Exception as fault:  # The repository cannot be used twice, so one fault must not cost the other rows.
        return Row("failed", f"The check itself broke: {fault!r}")
    return None
