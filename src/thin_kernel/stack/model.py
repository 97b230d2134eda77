"""What detection finds."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Stack:
    """How a tree is tested. `setup_command` installs its dependencies, for when no installed ones can be reused."""

    test_command: str
    setup_command: str | None = None
