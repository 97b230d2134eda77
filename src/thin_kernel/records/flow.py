"""The records on a Flow's issue."""

from collections.abc import Sequence
from typing import Literal

from pydantic import Field

from thin_kernel.records.brief import Brief, as_sections
from thin_kernel.records.marker import Record

FLOW_LABEL = "kernel:flow"
_FOR_PEOPLE = """\
## For people

A person with write access decides with a new comment:

| Comment | Says |
|---|---|
| `/kernel confirm` | The goal and the criteria above are right |
| `/kernel verify` | Each criterion holds on the default branch, now that the Tasks are finished |
| `/kernel takeover` | Another agent may drive this Flow |
| `/kernel cancel` | Close it, with its Tasks and pull requests. Their branches are pushed and kept |"""


class FlowRecord(Record):
    """This record makes an issue a Flow.

    A Corrective Flow names the Flow, or the release's tag, that went wrong. `slug` outlives a change of title. `digest`
    is that of the requirements with which the issue was opened.

    Version 2 adds `corrects_commit`, at which the default branch's suite failed. Any other Flow is still version 1.
    """

    kind = "flow"
    version: Literal[1, 2] = 1
    slug: str | None = None
    digest: str | None = None
    corrects_flow: int | None = None
    corrects_release: str | None = None
    corrects_commit: str | None = Field(default=None, exclude_if=lambda commit: commit is None)

    def as_issue(self, goal: str, criteria: Sequence[str], *more: str) -> str:
        """Write the body of a Flow's issue. `more` are further sections, in Markdown."""
        sections = as_sections(goal, criteria)
        record = self.model_copy(update={"digest": Brief.read(sections).digest})
        link = [f"Corrects #{self.corrects_flow}."] if self.corrects_flow else []
        return "\n\n".join([record.as_comment(), *link, sections, *more, _FOR_PEOPLE])


class RequirementsRecord(Record):
    """This records the requirements as the kernel last saw them, which is what a later `/kernel confirm` is about."""

    kind = "requirements"
    version: Literal[1] = 1
    digest: str


class GraphRecord(Record):
    kind = "graph"
    version: Literal[1] = 1


class VerificationRecord(Record):
    """This records what was seen of each criterion at a commit of the default branch, after these Tasks.

    Version 2 adds `doubts`, the criteria that only a person can vouch for. A record with none is still version 1.
    """

    kind = "verification"
    version: Literal[1, 2] = 1
    digest: str
    commit: str
    tasks: list[int]
    holds: list[bool]
    doubts: list[int] = Field(default=[], exclude_if=lambda doubts: not doubts)
