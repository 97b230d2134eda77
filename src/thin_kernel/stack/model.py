"""What detection finds."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Stack:
    """How a tree is tested.

    `install_command` is for when no installed dependencies can be reused. `build_command` runs in every tree.
    """

    test_command: str
    install_command: str | None = None
    build_command: str | None = None

    @property
    def setup_command(self) -> str | None:
        return " && ".join(filter(None, (self.install_command, self.build_command))) or None
