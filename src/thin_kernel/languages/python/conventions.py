"""The names of Python's files and tools."""

from __future__ import annotations

import posixpath
from collections.abc import Callable, Collection, Iterator
from typing import TYPE_CHECKING

from thin_kernel.languages.shared.paths import PathConventions
from thin_kernel.languages.shared.tools import FailureMessages, Skill, ToolConventions

if TYPE_CHECKING:
    from thin_kernel.git.trees import Tree

_SET_UP_PYTHON = """\
- uses: actions/setup-python@5fda3b95a4ea91299a34e894583c3862153e4b97 # v7.0.0
  with:
    python-version: $version
"""
_READ_BY = {"tox": ("tox.ini", "tox.toml"), "nox": ("noxfile.py",)}

REQUIREMENTS_FILE = r"(?:[^/]*[-_.])?(?:requirements|constraints)(?:[-_.][^/]*|/[^/]+)?\.(?:txt|in)"


class PythonPaths(PathConventions):
    source_suffixes = (".py", ".pyi")
    test_names = (r"test_[^/]*\.py", r"tests?\.py", r"[^/]*_tests?\.py")
    harness_names = (r"conftest\.py",)
    manifests = (
        r"pyproject\.toml|setup\.(?:py|cfg)|MANIFEST\.in|Pipfile|environment\.ya?ml|pylock(?:\.[^/]+)?\.toml",
        REQUIREMENTS_FILE,
    )
    dependency_lists = (r"pylock(?:\.[^/]+)?\.toml", REQUIREMENTS_FILE)
    ci_settings = (r"tox\.ini|noxfile\.py",)
    tool_settings = (
        r"py\.typed|(?:tox|pytest|mypy)\.ini|noxfile\.py|pylintrc|pyrightconfig\.json",
        r"(?:pytest|ruff|uv|hatch|poetry)\.toml",
    )
    leftovers = (
        r"__pycache__|\.venv|\.tox|\.nox|\.hypothesis|htmlcov|\.coverage(?:\.[^/]+)?|[^/]*\.egg-info|[^/]*\.py[co]",
    )
    root_leftovers = ("venv",)
    disposable_markers = ("pyvenv.cfg",)

    def is_imported_by_folder(self, path: str) -> bool:
        return posixpath.basename(path).startswith("__init__.")

    def is_package(self, tree: Tree, folder: str) -> bool:
        return f"{folder}/__init__.py" in tree

    def is_mistaken_for_a_manifest(self, tree: Tree, path: str) -> bool:
        """A `setup.py` in a package, such as `app/commands/setup.py`, is a module unless it uses a build tool."""
        folder, name = posixpath.split(path)
        if name != "setup.py" or not folder or not self.is_package(tree, folder):
            return False
        text = tree.text(path)
        return "setuptools" not in text and "distutils" not in text

    def shipped_data(self, tree: Tree) -> Callable[[str], bool]:
        from thin_kernel.languages.python.packages import package_data_matcher

        return package_data_matcher(tree)

    def is_importable(self, tree: Tree, path: str, name: str) -> bool:
        """A name in a module such as `_util.py` is private, unless a public `__init__.py` or `__all__` offers it."""
        from thin_kernel.languages.python.packages import offered_from, words_and_star_imports

        if not _is_private_module(path):
            return True
        module = posixpath.splitext(posixpath.basename(path))[0]
        offers = {name.partition(".")[0], f"{module} import *"}
        if any(
            name.partition(".")[0] in names for by, names in offered_from(tree, module) if not _is_private_module(by)
        ):
            return True
        while path := posixpath.dirname(path):
            init = f"{path}/__init__.py"
            if not _is_private_module(init) and not offers.isdisjoint(words_and_star_imports(tree, init)):
                return True
        return False


def _is_private_module(path: str) -> bool:
    parts = path.removesuffix("i").removesuffix(".py").split("/")
    return any(part.startswith("_") and part != "__init__" for part in parts)


class PythonTools(ToolConventions):
    runtimes = ("python",)
    failures = FailureMessages(
        network=(
            r"\[Errno -?\d+\] (?:Temporary failure in name resolution|Name or service not known|nodename nor servname"
            r"|Network is unreachable|No route to host|Connection refused|No address associated)",
        ),
        module=("No module named '",),
        name=(r"ImportError: cannot import name '|AttributeError: module '",),
        runner_missing=(r"No module named '?(?:pytest|nose2|tox|nox)\b", "Failed to spawn: "),
    )
    skills = (Skill("python", r"\.pyi?|pyproject\.toml"),)
    search_paths = ("PYTHONPATH",)
    run_variables = ("PYTEST_CURRENT_TEST",)

    def files_run_by(self, previous: str, word: str) -> Iterator[str]:
        yield from _READ_BY.get(word, ())
        if previous == "-m":
            yield f"{word.replace('.', '/')}.py"

    def is_script(self, word: str) -> bool:
        return word.endswith(".py")

    def ci_steps(self, tree: Tree, words: Collection[str]) -> Iterator[str]:
        from thin_kernel.languages.python.toolchain import TOOLCHAIN
        from thin_kernel.languages.shared.toolchain.steps import set_up_step

        if any(path.endswith(".py") for path in tree.entries):
            yield from set_up_step(tree, TOOLCHAIN, _SET_UP_PYTHON)
        if managers := [name for name in ("poetry", "uv") if name in words]:
            yield f"- run: pipx install {' '.join(managers)}\n"
