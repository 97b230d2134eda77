"""What each command returns: a frozen subclass of `Verdict`, from which its JSON, text and schema are made.

Every field of a result has a default, because a command that is refused early knows nothing but its finding.
The modules load only when a command needs them, so that `kernel --help` builds none of their classes.
"""

from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from thin_kernel.results import agents, cleave, explain, flow, gate, pulls, release, review, setup, toolchain

__all__ = ["agents", "cleave", "explain", "flow", "gate", "pulls", "release", "review", "setup", "toolchain"]
