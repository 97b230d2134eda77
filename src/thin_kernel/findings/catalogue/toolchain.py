"""Findings of `kernel toolchain`."""

from thin_kernel.findings import Outcome
from thin_kernel.findings.declaration import Area

TOOLCHAIN_AREA = Area("Toolchain", "`kernel toolchain` [chooses the version](toolchain.md) of each language for CI.")

TOOLCHAIN_UNREAD = TOOLCHAIN_AREA.declare(
    "toolchain-unread",
    (Outcome.NOTE,),
    explanation="A file names a toolchain in a way that cannot be set up, such as by the name of a pyenv virtual "
    "environment. The next source decided instead.",
    remedy="Write a version number there, or give the workflow an input such as `python-version`.",
)
TOOLCHAIN_TOO_OLD = TOOLCHAIN_AREA.declare(
    "toolchain-too-old",
    (Outcome.NOTE,),
    explanation="The project asks for a version that the kernel's hooks cannot run on, so the oldest that they can run "
    "on is set up.",
    remedy="Move the project to a later version, or give the workflow an input such as `python-version`.",
)
