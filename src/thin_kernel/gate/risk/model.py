"""A reason to call a change high risk."""

from typing import Literal, NamedTuple

Category = Literal[
    "migrations", "auth", "permissions", "workflows", "public-api", "secrets", "policy", "custom", "declared"
]


class Hazard(NamedTuple):
    category: Category
    seen: str
    path: str | None = None
    line: int | None = None
