"""A reason to call a change high risk."""

from typing import NamedTuple

from thin_kernel.results.gate import RiskCategory


class Hazard(NamedTuple):
    """`is_exemptible` is False where no standing consent will do, though the category may have some.

    `is_minor` marks an edit under `.github/` that moves a version, or that sets up a service and runs no code.
    """

    category: RiskCategory
    seen: str
    path: str | None = None
    line: int | None = None
    is_exemptible: bool = True
    is_minor: bool = False

    @property
    def is_often_needless(self) -> bool:
        """Say whether a replay suggests an exemption: for a minor edit, or where a path or an export is all it has."""
        return self.is_exemptible and (self.is_minor or self.category in ("auth", "permissions", "public-api"))
