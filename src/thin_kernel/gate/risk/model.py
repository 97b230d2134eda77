"""A reason to call a change high risk."""

from typing import NamedTuple

from thin_kernel.results.gate import RiskCategory


class Hazard(NamedTuple):
    category: RiskCategory
    seen: str
    path: str | None = None
    line: int | None = None
