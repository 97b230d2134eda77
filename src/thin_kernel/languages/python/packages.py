"""What a Python package ships as data, and which names its `__init__.py` offers."""

import posixpath
import re
from collections.abc import Callable, Iterator
from functools import lru_cache

from wcmatch import glob

from thin_kernel.git.trees import Tree
from thin_kernel.languages import layout
from thin_kernel.languages.python.manifests import pyproject
from thin_kernel.languages.shared.manifests import table


def package_data_matcher(tree: Tree) -> Callable[[str], bool]:
    """Give a test for the documents that lie in a package, or that pyproject.toml declares as package data."""
    declared = list(_declared(tree))
    is_declared = glob.compile(declared, flags=glob.GLOBSTAR | glob.DOTGLOB).match if declared else lambda _: False

    def in_package(path: str) -> bool:
        while path := posixpath.dirname(path):
            if f"{path}/__init__.py" in tree:
                return not layout.is_test(f"{path}/") and not layout.is_setting(f"{path}/")
        return False

    return lambda path: layout.is_document(path) and (in_package(path) or is_declared(path))


def _declared(tree: Tree) -> Iterator[str]:
    tools = table(pyproject(tree), "tool")
    for package, patterns in table(tools, "setuptools", "package-data").items():
        if package not in ("", "*") and isinstance(patterns, list):
            yield from (f"**/{package.replace('.', '/')}/{pattern}" for pattern in patterns)
    for source in table(tools, "hatch", "build", "targets", "wheel", "force-include"):
        yield from (source, f"{source}/**")


@lru_cache(maxsize=32)
def words_and_star_imports(tree: Tree, path: str) -> frozenset[str]:
    return frozenset(re.findall(r"\w+(?: import \*)?", tree.text(path)))


@lru_cache(maxsize=32)
def offered_from(tree: Tree, module: str) -> list[tuple[str, frozenset[str]]]:
    """List the files that name a module, each with the names in its `__all__`."""
    texts = ((path, data.decode(errors="replace")) for path, data in tree.read_each(tree.may_hold([module], [".py"])))
    lists = ((path, re.findall(r"(?m)^__all__\b[^=]*=\s*[\[(]([^\])]*)", text)) for path, text in texts)
    return [(path, frozenset(re.findall(r"\w+", " ".join(found)))) for path, found in lists]
