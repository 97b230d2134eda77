"""How a finding is declared: its id, the outcomes that it may have, what it means, and what to do about it."""

from textwrap import dedent
from typing import NamedTuple

from thin_kernel.findings import FindingId, Outcome

AN_APPROVAL = """
    # A person with write access approves the pull request, and the finding becomes a note.
    gh pr review 12 --approve
"""


class Example(NamedTuple):
    """A few lines that draw a finding, and the lines that settle it."""

    before: str
    after: str


class Declaration(NamedTuple):
    """All that is fixed about one finding. The first of `outcomes` is the usual one."""

    id: FindingId
    outcomes: tuple[Outcome, ...]
    explanation: str
    remedy: str
    example: Example | None


class Area:
    """The findings of one part of the product. `introduction` is the Markdown above them in docs/findings.md."""

    def __init__(self, title: str, introduction: str = "") -> None:
        self.title = title
        self.introduction = introduction
        self.declarations: list[Declaration] = []

    def declare(
        self, id: str, outcomes: tuple[Outcome, ...], *, explanation: str, remedy: str, example: Example | None = None
    ) -> FindingId:
        """Add a finding to this area, and return the id by which code raises it."""
        if example:
            example = Example(*(dedent(text).strip("\n") for text in example))
        self.declarations.append(Declaration(FindingId(id), outcomes, explanation, remedy, example))
        return FindingId(id)

    def __contains__(self, id: str) -> bool:
        return any(declaration.id == id for declaration in self.declarations)
