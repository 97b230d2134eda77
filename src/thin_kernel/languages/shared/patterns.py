"""Regular expressions that a language may leave out, or that several languages add to."""

import re
from collections.abc import Iterable

Pattern = re.Pattern[str]
NOTHING = re.compile("(?!)")


def any_of(patterns: Iterable[str]) -> str:
    """Join patterns into one group, which matches nothing when there is none."""
    return f"(?:{'|'.join(patterns) or NOTHING.pattern})"
