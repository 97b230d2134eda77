"""Found first on PYTHONPATH, so that even a Python which the command names by its full path stays in the tree."""

import importlib.machinery
import importlib.util
import os
import sys

import thin_kernel_tree

thin_kernel_tree.install()

_later = [entry for entry in sys.path if not os.path.exists(os.path.join(entry, "thin_kernel_tree.py"))]
_shadowed = importlib.machinery.PathFinder.find_spec("sitecustomize", _later)
if _shadowed and _shadowed.loader:
    _shadowed.loader.exec_module(importlib.util.module_from_spec(_shadowed))
