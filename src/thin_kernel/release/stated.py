"""The Profile keys that hold a plan against the code, read alone so that the plan does not wait for pydantic."""

from functools import lru_cache
from typing import NamedTuple

from thin_kernel.git.trees import Tree
from thin_kernel.profile import values
from thin_kernel.profile.stated import stated


class StatedFiles(NamedTuple):
    """These are the Profile's values for the keys of the same names."""

    test_file_patterns: tuple[str, ...] = ()
    implementation_file_patterns: tuple[str, ...] = ()
    version_file: tuple[str, ...] = ()


@lru_cache(maxsize=4)
def stated_files(tree: Tree) -> StatedFiles:
    return StatedFiles(
        stated(tree, "test file patterns", values.globs) or (),
        stated(tree, "implementation file patterns", values.globs) or (),
        stated(tree, "version file", values.version_files) or (),
    )
