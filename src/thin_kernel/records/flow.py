"""The record that makes an issue a Flow."""

from typing import Literal

from thin_kernel.records.marker import Record

FLOW_LABEL = "kernel:flow"


class FlowRecord(Record):
    """A Corrective Flow names the Flow, or the release's tag, that went wrong."""

    kind = "flow"
    version: Literal[1] = 1
    corrects_flow: int | None = None
    corrects_release: str | None = None
