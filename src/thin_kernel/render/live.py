"""Progress that is redrawn in place. This loads rich, so it is imported only at a terminal."""

import time
from collections.abc import Callable, Sequence
from contextlib import suppress

from rich.console import Console, Group, RenderableType
from rich.live import Live
from rich.spinner import Spinner
from rich.table import Column, Table
from rich.text import Text

from thin_kernel.render.cleave import ChildStatus
from thin_kernel.render.text import one_line

_STYLES = {"joined": "green", "done": "green", "escalated": "yellow", "failed": "red", "conflict": "red"}
_REDRAWS_A_SECOND = 5


class LiveDisplay:
    """This shows the latest message beside a spinner, under a table of any children. It leaves nothing behind."""

    def __init__(self, started: float, children: Callable[[], Sequence[ChildStatus]]) -> None:
        self.message, self._started, self._children = "", started, children
        console = Console(stderr=True, force_terminal=True)
        self._spinner = Spinner("line" if console.options.ascii_only else "dots")
        self._live = Live(
            console=console,
            get_renderable=self._frame,
            refresh_per_second=_REDRAWS_A_SECOND,
            transient=True,
            redirect_stdout=False,
            redirect_stderr=False,
        )

    def show(self, message: str) -> None:
        self.message = message
        self._live.start(refresh=True)

    def close(self) -> None:
        with suppress(OSError):  # the terminal may have hung up
            self._live.stop()

    def _frame(self) -> RenderableType:
        line = Table.grid(Column(width=1), Column(no_wrap=True), Column(ratio=1), padding=(0, 1), expand=True)
        line.add_row(self._spinner, _text(_clock(time.monotonic() - self._started), "dim"), _text(self.message))
        children = self._children()
        return Group(_table(children), line) if children else line


def _table(children: Sequence[ChildStatus]) -> Table:
    columns = (Column(title, no_wrap=True) for title in ("Child", "State", "Time", "Review"))
    table = Table(*columns, Column("Tool", ratio=1), box=None, pad_edge=False, expand=True)
    for child in children:
        table.add_row(
            _text(child.id),
            _text(child.state, _STYLES.get(child.state, "")),
            _text(_clock(child.seconds) if child.seconds else ""),
            _text(f"round {child.review_round}" if child.review_round else ""),
            _text(child.tool, "dim"),
        )
    return table


def _text(text: str, style: str = "") -> Text:
    """Make a cell of one line. rich reads no markup in a `Text`, and control characters are spelled out."""
    return Text(one_line(text), style, no_wrap=True, overflow="ellipsis")


def _clock(seconds: float) -> str:
    return f"{int(seconds) // 60}:{int(seconds) % 60:02}"
