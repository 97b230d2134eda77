"""The checks whose expected answer a change edited."""

from collections.abc import Sequence

from thin_kernel.pulls.comment.layout import MOST_ITEMS, Section, indented, shortened
from thin_kernel.pulls.comment.links import Links
from thin_kernel.render.text import block
from thin_kernel.tdd.tampering.expected import EditedExpectation

_LONGEST_LINE = 200
_CONTEXT = 60


def expectations_section(expectations: Sequence[EditedExpectation], links: Links) -> Section:
    return Section(
        [f"- {links.to_place(each.path, each.line)}\n{indented(_diff(each))}" for each in expectations[:MOST_ITEMS]],
        title="Edited expectations",
        lead="These tests now want another answer. Confirm that the new one is right.",
        shown=5,
        unlisted=len(expectations[MOST_ITEMS:]),
    )


def _diff(expectation: EditedExpectation) -> str:
    """Show each side on one line. A long one starts shortly before the first difference, so that it can be seen."""
    old, new = (" ".join(side.split()) for side in (expectation.old, expectation.new))
    same = next(
        (at for at, (was, now) in enumerate(zip(old, new, strict=False)) if was != now), min(len(old), len(new))
    )
    if same > _LONGEST_LINE - _CONTEXT:
        old, new = (f"…{side[same - _CONTEXT :]}" for side in (old, new))
    return block(f"- {shortened(old, _LONGEST_LINE)}\n+ {shortened(new, _LONGEST_LINE)}", "diff")
