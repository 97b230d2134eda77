"""Tell the user which phase of the proof is under way, and for how long."""

import threading
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager

Progress = Callable[[str], None]

FIRST_REMINDER_SECONDS = 3.0
_LONGEST_SILENCE_SECONDS = 30.0


@contextmanager
def phase(progress: Progress, description: str, *, announce: bool = True) -> Iterator[None]:
    """Report a phase as it begins, while it lasts and as it ends. A short phase gets only its first line.

    Without `announce`, a short phase gets no line at all.
    """
    started, is_over = time.monotonic(), threading.Event()

    def remind() -> None:
        silence = FIRST_REMINDER_SECONDS
        while not is_over.wait(silence):
            progress(f"{description} ({time.monotonic() - started:.0f} s so far)")
            silence = min(2 * silence, _LONGEST_SILENCE_SECONDS)

    if announce:
        progress(description)
    reminders = threading.Thread(target=remind, daemon=True)
    reminders.start()
    try:
        yield
    finally:
        is_over.set()
        reminders.join()
    if (elapsed := time.monotonic() - started) >= FIRST_REMINDER_SECONDS:
        progress(f"{description} (took {elapsed:.0f} s)")
