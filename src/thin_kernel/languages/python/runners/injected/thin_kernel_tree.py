"""Runs at the start of each Python in a fresh tree, and makes sure that the project's code comes from that tree.

An editable install, an installed copy or a PYTHONPATH would otherwise serve head's code to the base's run.
"""

from __future__ import annotations

import importlib.machinery
import importlib.util
import json
import os
import site
import sys
from typing import Any

with open(os.path.join(os.path.dirname(__file__), "tree.json"), encoding="utf-8") as _file:
    _CONFIG = json.load(_file)
_TREE: str = _CONFIG["tree"]
_ADDED = frozenset(_CONFIG["added"])
_INSTALLATIONS = [os.path.realpath(prefix) for prefix in (sys.prefix, sys.base_prefix)]
_realpath = os.path.realpath


def _under(path: str, folder: str) -> bool:
    return path == folder or path.startswith(folder + os.sep)


def _is_installed(path: str) -> bool:
    return f"{os.sep}site-packages" in path or f"{os.sep}dist-packages" in path


def _moved(path: str) -> str:
    """Translate a path in the user's checkout to the same place in this tree."""
    if not os.path.isabs(path) or _is_installed(path) or _under(path, _CONFIG["scratch"]):
        return path
    real = _realpath(path)
    for checkout in _CONFIG["checkouts"]:
        own_python = any(_under(real, prefix) and _under(prefix, checkout) for prefix in _INSTALLATIONS)
        if _under(real, checkout) and not own_python:
            return _TREE + real[len(checkout) :]
    return path


class TreeFinder:
    """This lets the other finders look, then corrects an answer that lies in the checkout."""

    @classmethod
    def find_spec(cls, name: str, path: Any = None, target: Any = None) -> importlib.machinery.ModuleSpec | None:
        if name in ("tox", "nox") and "THIN_KERNEL_SESSION" in os.environ:
            import thin_kernel_variables

            thin_kernel_variables.pass_on()
        others = [finder for finder in sys.meta_path[sys.meta_path.index(cls) + 1 :] if hasattr(finder, "find_spec")]
        spec = next(filter(None, (finder.find_spec(name, path, target) for finder in others)), None)
        if spec is None or not spec.has_location or not spec.origin:
            return spec
        origin = _moved(spec.origin)
        installed_copy = name in _ADDED and _is_installed(origin) and not _under(origin, _CONFIG["scratch"])
        if installed_copy or (origin != spec.origin and not os.path.exists(origin)):
            raise ModuleNotFoundError(f"No module named {name!r}", name=name)
        return spec if origin == spec.origin else importlib.util.spec_from_file_location(name, origin)


def borrow_packages() -> None:
    """Let a tree's own virtual environment see the packages that are installed in the project's."""
    for folder in _CONFIG["packages"]:
        if folder not in sys.path:
            site.addsitedir(folder)


def install() -> None:
    if TreeFinder in sys.meta_path:
        return
    sys.path[:] = map(_moved, sys.path)
    # What set-up installed in this tree comes first, then the tree's source, then everything that is borrowed.
    borrowed = (i for i, entry in enumerate(sys.path) if _is_installed(entry) and not _under(entry, _CONFIG["scratch"]))
    position = next(borrowed, len(sys.path))
    sys.path[position:position] = [root for root in _CONFIG["roots"] if root not in sys.path[:position]]
    sys.meta_path.insert(0, TreeFinder)
    if "THIN_KERNEL_SESSION" in os.environ:
        import thin_kernel_unittest

        thin_kernel_unittest.install()
