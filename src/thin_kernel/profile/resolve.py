"""The Profile in force: what the block states, then what the tree suggests, then the defaults."""

from dataclasses import dataclass

from thin_kernel.git.trees import Tree
from thin_kernel.profile.block import ProfileBlock
from thin_kernel.profile.keys import Profile
from thin_kernel.results.gate import SettingSource
from thin_kernel.stack.detect import detect


@dataclass(frozen=True)
class Settings:
    profile: Profile
    block: ProfileBlock
    detected: frozenset[str]
    build_command: str | None = (
        None  # the part of a detected set-up that is needed even with every dependency installed
    )

    def origin(self, key: str) -> SettingSource:
        if key in self.detected:
            return "detected"
        return "profile" if key.replace(" ", "_") in self.block.profile.model_fields_set else "default"

    def value(self, key: str) -> object:
        return self.whole_suite if key == "regression command" else getattr(self.profile, key.replace(" ", "_"))

    @property
    def whole_suite(self) -> str | None:
        command = self.profile.regression_command or self.profile.test_command
        return command and command.replace("{testPaths}", "").strip()


def resolve(block: ProfileBlock, *trees: Tree) -> Settings:
    """Work out the Profile in force. Detection uses the first of the trees that has tests."""
    stated = block.profile.model_fields_set
    found: dict[str, str] = {}
    build = None
    if stack := next(filter(None, map(detect, trees)), None):
        if stated.isdisjoint({"test_command", "regression_command"}):
            found["test_command"] = stack.test_command
        if stack.setup_command and "setup_command" not in stated:
            found["setup_command"], build = stack.setup_command, stack.build_command
    detected = frozenset(name.replace("_", " ") for name in found)
    return Settings(block.profile.model_copy(update=found), block, detected, build)
