"""Findings of `kernel toolchain`."""

from thin_kernel.findings import Outcome
from thin_kernel.findings.declaration import Area

TOOLCHAIN_AREA = Area(
    "Toolchain",
    "`kernel toolchain` [chooses the version](toolchain.md) of each language for CI.",
    summary="The language versions that CI sets up",
)

TOOLCHAIN_UNREAD = TOOLCHAIN_AREA.declare(
    "toolchain-unread",
    (Outcome.NOTE,),
    explanation="A file names a language version in a way that CI cannot install, such as by the name of a pyenv "
    "virtual environment. The kernel skipped that file, and took the version from the next place it looks.",
    remedy="Write a version number there, or give the workflow an input such as `python-version`.",
)
TOOLCHAIN_TOO_OLD = TOOLCHAIN_AREA.declare(
    "toolchain-too-old",
    (Outcome.NOTE,),
    explanation="The project asks for a language version that is too old for the code that the kernel adds to test "
    "runs. The oldest supported version is set up instead.",
    remedy="Move the project to a later version, or give the workflow an input such as `python-version`.",
)
