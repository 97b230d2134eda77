"""A ruling on a tool call, and who it is for."""

from typing import Literal, NamedTuple


class Ruling(NamedTuple):
    """`ask` leaves it to a person."""

    decision: Literal["deny", "ask"]
    reason: str


class Agent(NamedTuple):
    """`role` comes from the host, and not from anything that the agent says."""

    role: str
    session: str


def deny(seen: str, next: str) -> Ruling:
    return Ruling("deny", f"Thin Kernel: {seen} Next: {next}")


def ask(seen: str) -> Ruling:
    return Ruling("ask", f"Thin Kernel: {seen} That needs a person's consent.")


def unseen(what: str) -> Ruling:
    return deny(f"The guard cannot see {what}.", "Write the command out in plain words.")


def operands(words: list[str], valued: str) -> list[str]:
    """From the first word that is no option. `valued` names the options that take the next word."""
    at = 0
    while at < len(words) and words[at].startswith("-"):
        at += 2 if words[at] in valued.split() else 1
    return words[at:]
