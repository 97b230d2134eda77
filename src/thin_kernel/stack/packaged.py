"""Files that a project ships as data beside its code."""

import posixpath
from collections.abc import Callable, Iterator

from wcmatch import glob

from thin_kernel.git.trees import Tree
from thin_kernel.stack import layout
from thin_kernel.stack.manifests import pyproject, table


def package_data_matcher(tree: Tree) -> Callable[[str], bool]:
    """Whether a document or a setting is shipped: it lies in a package or its resources, or a manifest declares it."""
    declared = list(_declared(tree))
    is_declared = glob.compile(declared, flags=glob.GLOBSTAR | glob.DOTGLOB).match if declared else lambda _: False

    def in_package(path: str) -> bool:
        while path := posixpath.dirname(path):
            if f"{path}/__init__.py" in tree:
                return not layout.is_test(f"{path}/") and not layout.is_setting(f"{path}/")
        return False

    def is_shipped(path: str) -> bool:
        if layout.is_about_the_project(path) or layout.is_manifest(path) or layout.is_test(path):
            return False
        if "src/main/resources/" in path:
            return True
        return layout.is_document(path) and (in_package(path) or is_declared(path))

    return is_shipped


def _declared(tree: Tree) -> Iterator[str]:
    tools = table(pyproject(tree), "tool")
    for package, patterns in table(tools, "setuptools", "package-data").items():
        if package not in ("", "*") and isinstance(patterns, list):
            yield from (f"**/{package.replace('.', '/')}/{pattern}" for pattern in patterns)
    for source in table(tools, "hatch", "build", "targets", "wheel", "force-include"):
        yield from (source, f"{source}/**")
