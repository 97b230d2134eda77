"""Which Python a project is tested with."""

import posixpath
import re
from collections.abc import Iterator, Sequence

from thin_kernel.git.trees import Tree
from thin_kernel.languages.shared.manifests import files_named, table
from thin_kernel.languages.shared.toolchain.conventions import Request, Statement, ToolchainConventions
from thin_kernel.languages.shared.toolchain.files import stated, toml_of
from thin_kernel.languages.shared.toolchain.ranges import VersionRange, parse_range

# As pyenv, uv and setup-python write them: `pypy3.10-7.3.12`, `cpython@3.12`, `3.13t`, `3.12.4/envs/shop`.
_NAMED = re.compile(
    r"(?:(?P<pypy>pypy)|c?python)?[-@]?(?P<number>[23]\.\d+(?:\.\d+)?)"
    r"(?P<variant>t?(?:-dev)?|(?:a|b|rc)\d+)(?:-(?:v?\d|linux|macos)[\w.-]*|/envs/.*)?",
    re.ASCII,
)
_PYTHON_REQUIRES = {
    "setup.cfg": re.compile(r"^python_requires[ \t]*=[ \t]*([^#\r\n]+)", re.MULTILINE),
    "setup.py": re.compile(r"""^[^#\n]*\bpython_requires\s*=\s*["']([^"'\n]+)["']""", re.MULTILINE),
}
_MANAGERS = {"uv.lock": "uv", "poetry.lock": "poetry"}


class PythonToolchain(ToolchainConventions):
    name = "python"
    title = "Python"
    manifests = ("pyproject.toml", *_PYTHON_REQUIRES, "Pipfile")
    oldest = (3, 8, 0)
    default = "3.x"
    version_files = (".python-version",)
    version_manager_names = ("python",)
    lock_files = ("requirements.txt", "requirements-dev.txt", "requirements-test.txt", "tox.ini")

    def is_used(self, tree: Tree, folders: Sequence[str]) -> bool:
        return any(path.endswith(".py") for path in tree.entries)

    def pins(self, tree: Tree, folder: str) -> list[Statement]:
        path = posixpath.join(folder, "Pipfile")
        return stated(table(toml_of(tree, path), "requires").get("python_version"), path)

    def requirements(self, tree: Tree, folder: str) -> Iterator[Statement]:
        path = posixpath.join(folder, "pyproject.toml")
        project = toml_of(tree, path)
        yield from stated(table(project, "project").get("requires-python"), path)
        yield from stated(table(project, "tool", "poetry", "dependencies").get("python"), path)
        for name, pattern in _PYTHON_REQUIRES.items():
            if found := pattern.search(tree.text(path := posixpath.join(folder, name))):
                yield from stated(found[1], path)

    def read_version(self, text: str) -> Request | None:
        named = _NAMED.fullmatch(text)
        if not named or not (range := parse_range(named["number"])):
            # pyenv also takes the name of a virtual environment, which may be a number such as `311`.
            request = super().read_version(text)
            return request if request and request.range.lowest < (4, 0, 0) else None
        if named["pypy"]:
            return Request(f"pypy{'.'.join(named['number'].split('.')[:2])}", range, usual=False)
        return Request(named["number"] + named["variant"], range, usual=not named["variant"])

    def read_range(self, text: str) -> VersionRange | None:
        return parse_range(text, pads=True)

    def fallback(self, version: str) -> str | None:
        """Many patch releases were never built for the newer runner images."""
        exact = re.fullmatch(r"(\d+\.\d+)\.\d+(t?)", version)
        return exact[1] + exact[2] if exact else None

    def package_managers(self, tree: Tree) -> list[str]:
        return [manager for lock, manager in _MANAGERS.items() if files_named(tree, lock)]

    def download_caches(self, tree: Tree, folders: Sequence[str]) -> list[str]:
        """The caches of uv and Poetry mix downloads with what they have unpacked or built, so only pip's is kept."""
        if self.package_managers(tree) or not (folders or files_named(tree, *self.lock_files)):
            return []
        return ["~/.cache/pip/http*", "~/Library/Caches/pip/http*"]


TOOLCHAIN = PythonToolchain()
