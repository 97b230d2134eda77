"""The gate: slug, risk and TDD in one verdict. It never calls GitHub."""

PARTS = ("slug", "risk", "tdd")
