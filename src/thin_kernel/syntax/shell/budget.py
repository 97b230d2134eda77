"""A bound on the work of following a script, since a short text can expand without end."""

MAX_STEPS = 100_000
_CHARACTERS_PER_STEP = 200


class OverBudgetError(Exception):
    """Following the script would take more than `MAX_STEPS` steps."""


class Budget:
    """A script shares one budget with every script that it runs. A step is about the work of reading one word."""

    def __init__(self) -> None:
        self.spent = 0.0

    def spend(self, steps: float = 0, *, characters: int = 0) -> None:
        """Count work that is about to be done, and raise OverBudgetError if it is too much."""
        self.spent += steps + characters / _CHARACTERS_PER_STEP
        if self.spent > MAX_STEPS:
            raise OverBudgetError
