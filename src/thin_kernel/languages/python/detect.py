"""Python projects: pytest or unittest, how dependencies are installed, and where imports start."""

import posixpath
import re
import shlex

from thin_kernel.git.trees import Tree
from thin_kernel.languages import layout
from thin_kernel.languages.python.conventions import PythonPaths
from thin_kernel.languages.python.dependencies import Dependencies, dependencies_of, tox_variables
from thin_kernel.languages.python.manifests import pyproject
from thin_kernel.languages.shared.detection import TestCommands, WithoutManifest
from thin_kernel.languages.shared.manifests import files_named, table

_PROJECT_FILES = ("pyproject.toml", "setup.py", "setup.cfg")
_PYTEST_FILES = ("pytest.ini", ".pytest.ini", "pytest.toml", ".pytest.toml", "conftest.py")
_NEEDS_PYTEST = re.compile(rb"^(?:import pytest|from pytest|(?:async )?def test|class Test\w*(?:\(\))?:)", re.MULTILINE)
_SAMPLED_FILES = 200

MANIFESTS: tuple[str, ...] = (*_PROJECT_FILES, *_PYTEST_FILES, "manage.py", "requirements.txt")
IN_FOLDERS = False
WITHOUT_MANIFEST: WithoutManifest = "beside-others"


def detect(tree: Tree, folder: str) -> TestCommands | None:
    """Find the commands for the root folder, from which one run finds the tests of every Python project."""
    tests = [path for path in tree.entries if "test" in path and path.endswith(".py") and layout.is_named_as_test(path)]
    dependencies = dependencies_of(tree)
    configured = any(name in tree for name in _PYTEST_FILES) or any(
        "pytest" in tree.text(path)
        for path in (*_PROJECT_FILES, "tox.ini", "tox.toml", "noxfile.py", *dependencies.files)
    )
    if not tests and not (configured and any(path.endswith(".py") and layout.is_test(path) for path in tree.entries)):
        return None
    setup, packages = _setup_command(dependencies), dependencies.declared
    if configured or any(_NEEDS_PYTEST.search(data) for _, data in tree.read_each(tests[:_SAMPLED_FILES])):
        command = "python -m pytest" + (" --import-mode=importlib" if _share_module_names(tree, tests) else "")
        if not any("pytest" in name for name in packages) and (setup or "pip").startswith("pip"):
            setup = f"{setup or 'pip install'} pytest"
        packages.add("pytest")
    else:
        command = _unittest_command(tree, tests)
    return TestCommands(" ".join([*tox_variables(tree), command]), setup, packages=frozenset(packages))


def _share_module_names(tree: Tree, tests: list[str]) -> bool:
    """Say whether two projects' tests would be imported under one name, which pytest refuses by default."""
    projects = sorted(_project_folders(tree), key=len, reverse=True)
    members = [f"{folder}/" for folder in projects if folder and not layout.is_test(f"{folder}/")]
    owners: dict[str, str] = {}
    for path in tests if members else ():
        top = path
        while (folder := posixpath.dirname(top)) and f"{folder}/__init__.py" in tree:
            top = folder
        member = next((each for each in members if path.startswith(each)), "")
        if owners.setdefault(posixpath.basename(top), member) != member:
            return True
    return False


def _project_folders(tree: Tree) -> set[str]:
    manifests = files_named(tree, *_PROJECT_FILES)
    return {posixpath.dirname(path) for path in manifests if not PythonPaths().is_mistaken_for_a_manifest(tree, path)}


def source_roots(tree: Tree) -> list[str]:
    """List the folders that an installation would put on `sys.path`. The repository's root is an empty string."""
    modules = [path for path in tree.entries if path.endswith(".py")]
    roots = []
    for project in sorted(_project_folders(tree) | {""}):
        if layout.is_test(f"{project}/") or layout.is_setting(f"{project}/"):
            continue
        nested = [posixpath.join(project, name) for name in ("src", "lib", "python")]
        roots += [
            root
            for root in nested
            if f"{root}/__init__.py" not in tree and any(path.startswith(f"{root}/") for path in modules)
        ]
        roots.append(project)
    return list(dict.fromkeys(roots))


def _unittest_command(tree: Tree, tests: list[str]) -> str:
    if "manage.py" in tree:
        return "python manage.py test"
    words = ["python", "-m", "unittest", "discover"]
    folders = {posixpath.dirname(path) for path in tests}
    # Discovery only descends into packages.
    start = posixpath.commonpath(list(folders))
    while start and not layout.is_test(f"{start}/") and f"{start}/__init__.py" in tree:
        start = posixpath.dirname(start)
    if "/" in start and layout.is_test(f"{start.partition('/')[0]}/") and f"{start}/__init__.py" in tree:
        start = start.partition("/")[0]
    top = start
    while top and f"{top}/__init__.py" in tree:
        top = posixpath.dirname(top)
    if top:
        words += ["-s", top]
    if not all(posixpath.basename(path).startswith("test") for path in tests):
        words += ["-p", "*test*.py"]
    return shlex.join(words)


def _setup_command(dependencies: Dependencies) -> str | None:
    tree, extra, group = dependencies.tree, dependencies.extra, dependencies.group
    project = pyproject(tree)
    if "uv.lock" in tree:
        words = ["--all-packages"] if "workspace" in table(project, "tool", "uv") else []
        words += ["--extra", extra] if extra else []
        words += ["--group", group] if group and group != "dev" else []
        loose = f" && {shlex.join(['uv', 'pip', 'install', *dependencies.loose])}" if dependencies.loose else ""
        return shlex.join(["uv", "sync", "--frozen", *words]) + loose
    if "poetry.lock" in tree:
        return "poetry install"
    words = [word for path in dependencies.files for word in ("-r", path)]
    if "project" in project or "setup.py" in tree:
        words += ["-e", f".[{extra}]" if extra else "."]
    words += ["--group", group] if group else []
    words += dependencies.loose
    # An older pip does not know `--group`, and Python 3.11 and 3.12 come with one.
    upgrade = "pip install 'pip>=25.1' && " if group else ""
    return upgrade + shlex.join(["pip", "install", *words]) if words else None
