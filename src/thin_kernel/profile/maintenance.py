"""Maintenance branches, and the versions that each may release."""

import re
from dataclasses import dataclass

from semver import Version

from thin_kernel.git.trees import Tree
from thin_kernel.profile import values
from thin_kernel.profile.globs import name_matcher
from thin_kernel.profile.stated import stated

USUAL_BRANCHES = ("+([0-9]).x", "+([0-9]).+([0-9]).x")


@dataclass(frozen=True)
class MaintenanceBranch:
    """`numbers` are those of its name: 2 for `2.x`, and 2 and 1 for `maint/2.1`."""

    name: str
    numbers: tuple[int, ...]

    def line(self, last: Version | None, *, of_a_package: bool) -> tuple[int, ...]:
        """Give the numbers with which its versions begin.

        A name such as `stable` keeps the minor version of its last release. A package has numbers of its own, so the
        name says only how many of them stay.
        """
        if self.numbers and not of_a_package:
            return self.numbers
        return last.to_tuple()[:2][: len(self.numbers) or 2] if last else ()


def maintenance_branch(name: str, default_tip: Tree) -> MaintenanceBranch | None:
    """Recognise a branch by the `release branches` of the default branch, since any writer can push another."""
    globs = stated(default_tip, "release branches", values.globs)
    if not name_matcher(USUAL_BRANCHES if globs is None else globs)(name):
        return None
    found = re.findall(r"(\d+)(?:\.(\d+))?(?:\.\d+)*", name)
    return MaintenanceBranch(name, tuple(int(number) for number in found[-1] if number) if found else ())
