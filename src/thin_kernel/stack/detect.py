"""Which commands test a tree that has no Profile."""

from collections.abc import Callable
from functools import lru_cache

from thin_kernel.git.trees import Tree
from thin_kernel.stack import python
from thin_kernel.stack.model import Stack

_DETECTORS: tuple[Callable[[Tree], Stack | None], ...] = (python.detect,)


@lru_cache(maxsize=4)
def detect(tree: Tree) -> Stack | None:
    """None when the tree has no tests that the kernel knows how to run."""
    return next(filter(None, (detector(tree) for detector in _DETECTORS)), None)
