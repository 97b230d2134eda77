"""How a finding is declared: its id, the outcomes that it may have, what it means, and what to do about it."""

from typing import NamedTuple

from thin_kernel.findings import FindingId, Outcome


class Declaration(NamedTuple):
    id: FindingId
    outcomes: tuple[Outcome, ...]
    explanation: str
    remedy: str


class Area:
    """The findings of one part of the product, in the order in which they are declared."""

    def __init__(self, title: str) -> None:
        self.title = title
        self.declarations: list[Declaration] = []

    def declare(self, id: str, *outcomes: Outcome, explanation: str, remedy: str) -> FindingId:
        """Add a finding to this area, and return the id by which code raises it."""
        self.declarations.append(Declaration(FindingId(id), outcomes, explanation, remedy))
        return FindingId(id)

    def __contains__(self, id: str) -> bool:
        return any(declaration.id == id for declaration in self.declarations)
