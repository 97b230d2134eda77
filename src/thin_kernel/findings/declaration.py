"""How a finding is declared: its id, the outcomes that it may have, what it means, and what to do about it."""

from textwrap import dedent
from typing import NamedTuple

from thin_kernel.findings import FindingId, Outcome

AN_APPROVAL = """
    # A person with write access approves, and the finding becomes a note.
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
    indented_example: Example | None

    @property
    def example(self) -> Example | None:
        """Give the example without the source's indentation. Every command loads the catalogue, so this is lazy."""
        return self.indented_example and Example(*(dedent(text).strip("\n") for text in self.indented_example))


class Area:
    """The findings of one part of the product.

    In docs/findings.md, `summary` is its row of the index, and `introduction` is the Markdown above the findings.
    """

    def __init__(self, title: str, introduction: str = "", *, summary: str) -> None:
        self.title = title
        self.summary = summary
        self.introduction = introduction
        self.declarations: list[Declaration] = []

    def declare(
        self, id: str, outcomes: tuple[Outcome, ...], *, explanation: str, remedy: str, example: Example | None = None
    ) -> FindingId:
        """Add a finding to this area, and return the id by which code raises it."""
        self.declarations.append(Declaration(FindingId(id), outcomes, explanation, remedy, example))
        return FindingId(id)

    def __contains__(self, id: str) -> bool:
        return any(declaration.id == id for declaration in self.declarations)
