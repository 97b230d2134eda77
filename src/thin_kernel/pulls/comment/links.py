"""Links to lines at the judged head, or at the merge base for what the change deleted."""

import re
from dataclasses import dataclass

from thin_kernel.findings import Finding, catalogue
from thin_kernel.languages import layout
from thin_kernel.pulls.comment.layout import shortened
from thin_kernel.render.text import code
from thin_kernel.tdd.change import Change

_LONGEST_PATH = 1000


@dataclass(frozen=True)
class Links:
    """`head` is a commit. A path that is in neither tree, as one from the evidence may be, is not linked."""

    repository_url: str
    head: str
    change: Change | None

    def to(self, label: str, path: str, line: int | None = None, *, at_base: bool = False) -> str:
        """Give a text as code, linked to a line."""
        shown, url = code(shortened(label)), self._url(path, line, at_base)
        return f"[{shown}]({url})" if url else shown

    def to_place(self, path: str, line: int | None = None, *, at_base: bool = False) -> str:
        label = path if len(path) <= 100 else f"…{path[-99:]}"
        return self.to(f"{label}:{line}" if line else label, path, line, at_base=at_base)

    def to_finding(self, finding: Finding) -> str:
        """Link a finding's place, if it has one. A deleted test's line is the base's, though its file may remain."""
        at_base = finding.id == catalogue.TAMPER_TEST_DELETED
        return self.to_place(finding.path, finding.line, at_base=at_base) if finding.path else ""

    def _url(self, path: str, line: int | None, at_base: bool) -> str | None:
        if self.change is None or len(path) > _LONGEST_PATH:
            return None
        sides = [(self.head, self.change.head), (self.change.base_commit, self.change.base)]
        commit = next((commit for commit, tree in (sides[::-1] if at_base else sides) if path in tree), None)
        # GitHub renders a document, and has no anchors for its lines unless it is asked for the source.
        anchor = f"{'?plain=1' if layout.is_document(path) else ''}#L{line}" if line else ""
        return commit and f"{self.repository_url}/blob/{commit}/{_percent_encoded(path)}{anchor}"


def _percent_encoded(path: str) -> str:
    data = path.encode(errors="surrogateescape")
    return re.sub(rb"[^\w./-]", lambda found: b"%%%02X" % found[0][0], data).decode()
