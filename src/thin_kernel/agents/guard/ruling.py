"""The guard's ruling on a tool call."""

from typing import Literal, NamedTuple


class Ruling(NamedTuple):
    """A ruling stops a tool call. `ask` leaves the decision to a person."""

    decision: Literal["deny", "ask"]
    reason: str


def deny(seen: str, remedy: str) -> Ruling:
    return Ruling("deny", f"Thin Kernel: {seen} Next: {remedy}")


def ask(seen: str) -> Ruling:
    return Ruling("ask", f"Thin Kernel: {seen} That needs a person's consent.")


def cannot_see(what: str) -> Ruling:
    return deny(f"The guard cannot see {what}.", "Write the command out in plain words.")


def operands(words: list[str], options_with_values: str) -> list[str]:
    """Give the words from the first that is neither an option nor an option's value."""
    at = 0
    while at < len(words) and words[at].startswith("-"):
        at += 2 if words[at] in options_with_values.split() else 1
    return words[at:]
